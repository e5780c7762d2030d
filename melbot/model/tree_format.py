"""The `tree` strategy, as Wordle solvers publish it.

Each line is one round: queries, each followed by its response and its number. Whatever a line
shares with the one above is left blank.

    salet BBBBB1 courd BBBBB2 nymph BBBBY3 whiff GGGGG4
                                    GGGGG3
"""

import re
import reprlib

from melbot.core.errors import MelbotError
from melbot.model.model import Model
from melbot.model.rows import Row, line_error, word_on
from melbot.text import one_line

# A response that itself ends in a digit is set off from the number by a colon.
NUMBERED_RESPONSE = re.compile(r"(.*?):?([0-9]{1,9})")


def compact(response: str) -> str:
    """A response without spaces, since those separate the fields."""
    return "".join(response.split())


def write_tree(model: Model) -> str:
    rounds = sorted((len(secret), _fields(model, secret)) for secret in model.secrets)
    lines, length_above = [], 0
    above: list[str] = []
    for length, fields in rounds:
        shared = _shared_count(above, fields) if length == length_above else 0
        indent = sum(len(field) + 1 for field in fields[:shared])
        lines.append(" " * indent + " ".join(fields[shared:]) + "\n")
        above, length_above = fields, length
    return "".join(lines)


def _shared_count(above: list[str], fields: list[str]) -> int:
    """Two rounds of one length always part, at the latest where one of them is won."""
    pairs = enumerate(zip(above, fields, strict=False))
    return next((count for count, (upper, own) in pairs if upper != own), len(fields) - 1)


def _fields(model: Model, secret: str) -> list[str]:
    path = model.path(secret)
    if path[-1] != secret:
        raise MelbotError(f"the tree format cannot hold a lost round ({secret!r}): export as csv")
    fields = []
    for number, query in enumerate(path, 1):
        response = one_line(compact(model.rules.respond(query, secret)))
        colon = ":" if response[-1:] in "0123456789:" else ""
        fields += [one_line(query), f"{response}{colon}{number}"]
    return fields


def is_tree(text: str) -> bool:
    """Whether one of the first lines opens a round in this format."""
    return bool(
        re.search(
            r"^[ \t]*[^\s,;]+[ \t]+[^\s,;]+1(?:[ \t]*$|[ \t]+[^\s\d_]+[ \t])", text[:4096], re.M
        )
    )


def read_tree(text: str) -> list[Row]:
    rows: list[Row] = []
    fields: list[str] = []
    for line, content in enumerate(text.split("\n"), 1):
        own = content.split()
        if own and not own[0].startswith("#"):
            fields = _inherited(line, own, fields) + own
            queries = [word_on(line, query) for query in fields[::2]]
            rows.append(Row(line, queries[-1], queries, _responses(line, fields[1::2])))
    return rows


def _inherited(line: int, own: list[str], above: list[str]) -> list[str]:
    """The fields left blank. The numbers tell how many, so the indentation need not survive."""
    count = 2 * _numbered(line, own[-1])[1] - len(own)
    if not 0 <= count <= len(above):
        raise line_error(line, f"{reprlib.repr(own[-1])} does not follow on from the line above")
    return above[:count]


def _responses(line: int, fields: list[str]) -> list[str]:
    numbered = [_numbered(line, field) for field in fields]
    if [number for _, number in numbered] != list(range(1, len(fields) + 1)):
        raise line_error(line, "the responses are not numbered 1, 2, 3 and so on")
    return [response for response, _ in numbered]


def _numbered(line: int, field: str) -> tuple[str, int]:
    match = NUMBERED_RESPONSE.fullmatch(field)
    if match is None:
        raise line_error(line, f"{reprlib.repr(field)} is not a response such as BYBBG2")
    return match[1], int(match[2])
