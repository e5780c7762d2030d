"""The `tree` strategy, as Wordle solvers publish it.

Each line is one round: queries, each followed by its response and its number. Whatever a line
shares with the one above is left blank.

    salet BBBBB1 courd BBBBB2 nymph BBBBY3 whiff GGGGG4
                                    GGGGG3
"""

import re
import reprlib
from collections.abc import Iterator
from itertools import islice

from melbot.model.model import Model
from melbot.model.rows import LineError, StatedRound, is_remark, winning_path, word_on
from melbot.text import one_line
from melbot.words.letters import Alphabet, is_word

# A response that itself ends in a digit is set off from the number by a colon.
NUMBERED_RESPONSE = re.compile(r"(.*?):?([0-9]{1,9})")
FIGURE = re.compile(r"[0-9]+(\.[0-9]+)?")
LINES_SAMPLED = 25


def compact(response: str) -> str:
    """A response as the file spells it: without spaces, since those separate the fields."""
    return one_line("".join(response.split()))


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
    """A round may go on from the very end of the one above: an anagram can score like a win."""
    pairs = enumerate(zip(above, fields, strict=False))
    return next((count for count, (upper, own) in pairs if upper != own), len(above))


def _fields(model: Model, secret: str) -> list[str]:
    fields = []
    for number, query in enumerate(winning_path(model, secret, "tree"), 1):
        response = compact(model.rules.respond(query, secret))
        colon = ":" if response[-1:] in "0123456789:" else ""
        fields += [one_line(query), f"{response}{colon}{number}"]
    return fields


def is_tree(text: str) -> bool:
    """Whether most of the first lines end in a number. In a CSV of letters only the header does."""
    lines = [own for _, own in islice(_lines(text), LINES_SAMPLED)]
    if not lines or any("query_" in own[-1] for own in lines):
        return False
    ends = [own[-1] for own in lines if not FIGURE.fullmatch(own[-1])]
    numbered = sum(NUMBERED_RESPONSE.fullmatch(end) is not None for end in ends)
    # Words of symbols may end in numbers too, but those do not count the turns.
    return 2 * numbered > len(lines) and (is_word(lines[0][0]) or _opens_round(lines[0]))


def _opens_round(own: list[str]) -> bool:
    match = len(own) > 1 and NUMBERED_RESPONSE.fullmatch(own[1])
    return bool(match and match[1] and match[2] == "1")


def read_tree(text: str, alphabet: Alphabet) -> list[StatedRound]:
    rows: list[StatedRound] = []
    queries: list[str] = []
    responses: list[str] = []
    for line, own in _lines(text):
        blanks = _blank_count(line, own, len(queries) + len(responses))
        queries, responses = queries[: (blanks + 1) // 2], responses[: blanks // 2]
        for field in own:
            if len(queries) == len(responses):
                queries.append(word_on(line, field, alphabet))
            else:
                responses.append(_response(line, field, len(queries)))
        rows.append(StatedRound(line, queries[-1], queries, responses))
    return rows


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the fields of each line that holds a round."""
    for line, content in enumerate(text.split("\n"), 1):
        own = content.split()
        if own and (not is_remark(content) or _goes_on(own)):
            yield line, own


def _goes_on(own: list[str]) -> bool:
    """Whether a line that starts like a comment is the rest of a round: # may be a game's mark."""
    return len(own) % 2 == 1 and all(map(NUMBERED_RESPONSE.fullmatch, own[::2]))


def _blank_count(line: int, own: list[str], above: int) -> int:
    """The numbers tell how many fields are left blank, so the indentation need not survive."""
    count = 2 * _numbered(line, own[-1])[1] - len(own)
    if not 0 <= count <= above:
        raise LineError(line, f"{reprlib.repr(own[-1])} does not follow on from the line above")
    return count


def _response(line: int, field: str, expected: int) -> str:
    response, number = _numbered(line, field)
    if number != expected:
        raise LineError(line, "the responses are not numbered 1, 2, 3 and so on")
    return response


def _numbered(line: int, field: str) -> tuple[str, int]:
    match = NUMBERED_RESPONSE.fullmatch(field)
    if match is None:
        raise LineError(line, f"{reprlib.repr(field)} is not a response such as BYBBG2")
    return match[1], int(match[2])
