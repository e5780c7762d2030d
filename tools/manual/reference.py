"""The reference of the commands and of the Python interface, from help texts and docstrings."""

import functools
import importlib
import inspect
import re
from collections.abc import Iterator
from typing import Any

from rich.text import Text

from tools.manual.interface import PACKAGES, commands, exports, is_called, members
from tools.manual.markdown import ROW, definition, escaped, fenced, from_docstring


def command_reference() -> str:
    summaries = [
        f"[`melbot {name}`](#melbot-{name})\n: {escaped(_plain(command.help).splitlines()[0])}\n"
        for name, command in commands().items()
    ]
    sections = [_command(name, command) for name, command in commands().items()]
    return "\n".join(["", *summaries, *sections])


def _command(name: str, command: Any) -> str:
    _heading, *examples = _plain(command.epilog).split("\n\n")
    shown = [parameter for parameter in command.params if not parameter.hidden]
    shown.sort(key=lambda parameter: parameter.param_type_name != "argument")
    return "\n".join(
        [
            f"## melbot {name}",
            from_docstring(_plain(command.help)),
            fenced("sh", "\n".join(examples)),
            fenced(f"{{program}} melbot {name}", ""),
            *map(_parameter, shown),
        ]
    )


def _parameter(parameter: Any) -> str:
    meaning = _plain(parameter.help or "")
    if parameter.required:
        meaning += " Required."
    elif parameter.show_default and parameter.default not in (None, False):
        meaning += f" By default {parameter.default}."
    if parameter.param_type_name == "argument":
        return definition(parameter.metavar, meaning)
    flags = ", ".join(parameter.opts + parameter.secondary_opts)
    # As an option, and no plain definition, it has an entry in the index and in the search.
    return fenced(f"{{option}} {flags} {parameter.metavar or ''}".strip(), escaped(meaning))


def _plain(help_text: str) -> str:
    return Text.from_markup(inspect.cleandoc(help_text), emoji=False).plain


def python_reference() -> str:
    return "\n".join(["", *_packages()])


def _packages() -> Iterator[str]:
    """What several packages offer is described under the first."""
    homes: dict[int, str] = {}
    for package in PACKAGES:
        yield f"## {package}"
        yield fenced(f"{{py:module}} {package}", "")
        yield from_docstring(inspect.getdoc(importlib.import_module(package)) or "") + "\n"
        for name, value in sorted(exports(package).items(), key=_functions_first):
            home = homes.setdefault(id(value), package)
            if home == package:
                yield f"### {escaped(name)}\n{_export(name, value)}"
            else:
                yield f"### {escaped(name)}\nThe same as {{py:obj}}`{home}.{name}`.\n"


def _functions_first(export: tuple[str, Any]) -> tuple[bool, str]:
    name, value = export
    return not inspect.isfunction(value), name


def _export(name: str, value: Any) -> str:
    if inspect.isclass(value):
        return _entry("class", name, value, *_members(value))
    if inspect.isfunction(value):
        return _entry("function", name, value)
    return fenced(f"{{py:data}} {name}", f":value: {value!r}")


def _members(kind: type) -> Iterator[str]:
    """An entry for each member that has something to say. The others are listed at the end."""
    in_columns = re.findall(r"\w+", " ".join(ROW.findall(inspect.getdoc(kind) or "")))
    bare = []
    for name, value in members(kind).items():
        # scikit-learn puts methods of its own into an estimator's class.
        if is_called(name, value) and value.__module__.startswith("melbot"):
            yield _entry("classmethod" if inspect.ismethod(value) else "method", name, value)
        elif isinstance(value, property | functools.cached_property) and inspect.getdoc(value):
            yield _entry("attribute", name, value)
        elif name not in in_columns:
            bare.append(f"`{name}`")
    if bare:
        yield f"It also has {', '.join(bare)}."


def _entry(kind: str, name: str, value: Any, *inside: str) -> str:
    signature = _signature(value) if is_called(name, value) else ""
    body = "\n".join(["", from_docstring(inspect.getdoc(value) or ""), *inside])
    return fenced(f"{{py:{kind}}} {name}{signature}", body)


def _signature(function: Any) -> str:
    """The arguments with their defaults. Docstrings say what each may be, better than its type."""
    signature = inspect.signature(function)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    # A function as a default would print its address.
    arguments = re.sub(r"<function .*? at \w+>", "...", str(inspect.Signature(parameters)))
    if inspect.isclass(function) or signature.return_annotation is signature.empty:
        return arguments
    returned = inspect.formatannotation(signature.return_annotation).replace("'", "")
    without_modules = re.sub(r"(\w+\.)+(?=\w)", "", returned)
    return f"{arguments} -> {without_modules}"
