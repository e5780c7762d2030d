"""How the rules reach a worker's process: by their name where they have one, or else pickled."""

import base64
import contextlib
import io
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.rules import Melbot, Rules
from melbot.rules.own_file import read_rules


def sent(rules: Rules, name: str = "") -> dict[str, Any]:
    """What `received` takes, as JSON can hold it. `name` is one that `--rules` takes."""
    from melbot.rules.built_in import BUILT_IN_RULES

    if type(rules) is type(BUILT_IN_RULES.get(rules.name)):
        return {"name": rules.name}
    # The user's code may import what stands beside it, or open a file there.
    surroundings = {"folder": str(Path.cwd()), "path": list(map(str, sys.path))}
    return surroundings | ({"name": name} if name else {"pickle": _pickled(rules)})


def received(message: dict[str, Any]) -> Rules:
    if message.get("name") == Melbot.name:
        return Melbot()  # The table of games would load numpy.
    folder, path = Path.cwd(), list(sys.path)
    unread = io.StringIO()  # What the rules print must not count as the submission's.
    try:
        os.chdir(message.get("folder", folder))
        sys.path[:] = message.get("path", path)
        with contextlib.redirect_stdout(unread), contextlib.redirect_stderr(unread):
            if "name" in message:
                return read_rules(message["name"])
            return pickle.loads(base64.b64decode(message["pickle"]))
    finally:
        os.chdir(folder)
        sys.path[:] = path


def _pickled(rules: Rules) -> str:
    """cloudpickle also takes a class that no other process can import, such as a notebook's."""
    import cloudpickle

    try:
        return base64.b64encode(cloudpickle.dumps(rules)).decode()
    except (pickle.PicklingError, TypeError) as error:
        raise MelbotError(
            f"the rules {rules.name!r} must be pickled to reach a submission's process: {error}"
        ) from error
