"""Reading a strategy that was made elsewhere, and holding it to the rules."""

import re
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.files import MIB, PathLike, read_bytes, source_name
from melbot.model.csv_format import is_csv, read_csv, read_records
from melbot.model.guesses_format import is_guesses, read_guesses
from melbot.model.model import Model
from melbot.model.played import model_from_rounds
from melbot.model.rows import LineError, StatedRound
from melbot.model.tree_format import compact, is_tree, read_tree
from melbot.problem import IllegalQuery, Position, Problem, make_problem
from melbot.rules import Rules
from melbot.rules.built_in import as_rules
from melbot.rules.own_game import checked_response
from melbot.words.decoding import decode
from melbot.words.json_lists import json_text
from melbot.words.letters import Alphabet
from melbot.words.word_list import alphabet_of

MAX_BYTES = 256 * MIB
FORMATS = """\
not in a format that can be imported. Each of those has a line for each secret:
  csv      the secret, then its queries    dog,cat,dog
  guesses  the queries, up to the secret   cat,dog
  tree     those with their responses      cat BBB1 dog GGG2"""


class _Choice(NamedTuple):
    """A query, the first line that asks it at this point, and what follows each response."""

    query: str
    line: int
    after: dict[str, "_Choice"]


def import_strategy(
    path: PathLike,
    *,
    rules: str | Rules,
    queries: Iterable[str] | None = None,
    max_queries: int | None = None,
    language: str | None = None,
    symbols: bool = False,
    encoding: str | None = None,
) -> Model:
    """The model of a `csv`, `guesses` or `tree` strategy, once it proves legal and consistent.

    With `queries`, it may ask only those and its secrets. What was skipped or guessed in reading
    the file comes as a warning. `language`, `symbols` and `encoding` are those of `read_words`.
    """
    name, rules = source_name(path), as_rules(rules)
    alphabet = alphabet_of(queries).given(language, symbols)
    text, notices = decode(read_bytes(path, MAX_BYTES), name, encoding)
    try:
        rows, skipped = _read(text, alphabet)
        _check_secrets(rows, rules)
        asked = {query for row in rows for query in row.queries}
        problem = make_problem(
            [row.secret for row in rows],
            rules=rules,
            queries=asked if queries is None else queries,
            max_queries=max_queries,
            **alphabet.options(),
        )
        _check_rounds(rows, problem)
        rounds = [
            [problem.indices[query] for query in row.queries]
            for row in sorted(rows, key=lambda row: row.secret)
        ]
        model = model_from_rounds(problem, rounds, "import")
    except LineError as error:
        raise MelbotError(f"{name}, {error}") from None
    except MelbotError as error:
        raise MelbotError(f"{name}: {error}") from None
    for notice in notices + [f"{name}, {notice}" for notice in skipped]:
        warnings.warn(notice, stacklevel=2)
    return model


def _read(text: str, alphabet: Alphabet) -> tuple[list[StatedRound], list[str]]:
    """The rounds, in whichever format they are, and a notice for all that was skipped."""
    if json_text(text):
        if re.search(r'"format"\s*:\s*"melbot-model"', text):
            raise MelbotError("it is a model already, which the other commands take as it is")
        raise MelbotError(f"it is JSON, and {FORMATS}")
    if is_tree(text):
        return read_tree(text, alphabet), []
    records = read_records(text)
    if is_guesses(records, alphabet):
        return read_guesses(records, alphabet), []
    if not records or is_csv(records, alphabet):
        return read_csv(records, alphabet)
    raise MelbotError(f"it is {FORMATS}")


def _check_secrets(rows: list[StatedRound], rules: Rules) -> None:
    if not rows:
        raise MelbotError("it holds no strategy")
    lines: dict[str, int] = {}
    for row in rows:
        if lines.setdefault(row.secret, row.line) != row.line:
            raise LineError(row.line, f"{row.secret} already has line {lines[row.secret]}")
        if not row.queries:
            raise LineError(row.line, f"no query follows the secret {row.secret}")
        for word in (row.secret, *row.queries) if rules.one_length else ():
            if len(word) != len(rows[0].secret):
                raise LineError(row.line, f"{word} is not as long as {rows[0].secret}")


def _check_rounds(rows: list[StatedRound], problem: Problem) -> None:
    """Play each row. Rounds that look the same so far must go on with the same query."""
    longest = max(rows, key=lambda row: len(row.queries))
    if (needed := len(longest.queries)) > problem.max_queries:
        raise LineError(
            longest.line,
            f"{longest.secret} takes {needed} queries, but the limit is {problem.max_queries}: "
            f"give --max-queries {needed} (in Python, max_queries={needed})",
        )
    openings: dict[str, _Choice] = {}
    for row in rows:
        _check_ending(row, problem.max_queries)
        choices, response = openings, mask("", row.secret)
        history: list[tuple[str, str]] = []
        for turn, query in enumerate(row.queries):
            if response not in choices:
                _check_query(row.line, query, Position(problem, len(row.secret), history))
                choices[response] = _Choice(query, row.line, {})
            other, line, choices = choices[response]
            if other != query:
                cause = f"asks {query} where line {line}, after the same responses, asks {other}"
                raise LineError(row.line, cause)
            response = _response(row, turn, problem)
            history.append((query, response))


def _check_query(line: int, query: str, position: Position) -> None:
    if query not in position.problem.indices:
        raise LineError(line, f"{query} is not in the list of queries")
    try:
        position.check_legal(query)
    except IllegalQuery as error:
        raise LineError(line, error) from None


def _check_ending(row: StatedRound, max_queries: int) -> None:
    if row.secret in row.queries[:-1]:
        raise LineError(row.line, f"queries follow the win of {row.secret}")
    at_leaf = row.queries[-2:-1] == row.queries[-1:]
    if row.queries[-1] != row.secret and len(row.queries) < max_queries and not at_leaf:
        raise LineError(
            row.line,
            f"the round ends before {row.secret} is found or {max_queries} queries are asked "
            "(--max-queries sets another limit)",
        )


def _response(row: StatedRound, turn: int, problem: Problem) -> str:
    """The true response, which the file must state if it states one."""
    rules, spell = problem.rules, problem.alphabet.spell
    response = checked_response(rules.respond(row.queries[turn], row.secret))
    if row.responses and spell(row.responses[turn]) != spell(compact(response)):
        raise LineError(
            row.line,
            f"under {rules.name}, {row.queries[turn]} scores {compact(response)} against "
            f"{row.secret}, not {row.responses[turn]}",
        )
    return response
