"""Reading a strategy that was made elsewhere, and holding it to the rules."""

import re
import warnings
from collections.abc import Iterable

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes, source_name
from melbot.model.exports import compact
from melbot.model.model import Model
from melbot.model.played import model_from_asked
from melbot.model.stated import FORMATS, LineError, StatedRound, StrategyFile
from melbot.problem import Position, Problem, make_problem
from melbot.problem.position import Place
from melbot.rules import Rules
from melbot.rules.built_in import as_rules
from melbot.rules.own_game import checked_response
from melbot.words.decoding import decode
from melbot.words.word_list import alphabet_of

MAX_BYTES = 256 * MIB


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
    if re.search(r'"format"\s*:\s*"melbot-model"', text):
        raise MelbotError(f"{name} is a model already, which the other commands take as it is")
    file = StrategyFile(text, alphabet)
    try:
        rows = file.rounds()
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
        model = model_from_asked(problem, {row.secret: row.queries for row in rows}, "import")
    except MelbotError as error:
        advice = f"\nIt was read as {file.assumed}. {FORMATS}" if file.assumed else ""
        joint = "," if isinstance(error, LineError) else ":"
        raise MelbotError(f"{name}{joint} {error}{advice}") from None
    for notice in notices + [f"{name}, {notice}" for notice in file.notices]:
        warnings.warn(notice, stacklevel=2)
    return model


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
    firsts: dict[Place, tuple[str, int]] = {}
    for row in rows:
        try:
            _check_ending(row, problem.max_queries)
            _follow(row, problem, firsts)
        except MelbotError as error:
            raise LineError(row.line, error) from None


def _follow(row: StatedRound, problem: Problem, firsts: dict[Place, tuple[str, int]]) -> None:
    """`firsts` has the query of each position so far, and the first line that asks it there."""
    history: tuple[tuple[str, str], ...] = ()
    for turn, query in enumerate(row.queries):
        other, line = firsts.setdefault((len(row.secret), history), (query, row.line))
        if other != query:
            raise MelbotError(
                f"asks {query} where line {line}, after the same responses, asks {other}"
            )
        if line == row.line:
            if query not in problem.indices:
                raise MelbotError(f"{query} is not in the list of queries")
            Position(problem, len(row.secret), history).check_legal(query)
        history += ((query, _response(row, turn, problem)),)


def _check_ending(row: StatedRound, max_queries: int) -> None:
    if row.secret in row.queries[:-1]:
        raise MelbotError(f"queries follow the win of {row.secret}")
    at_leaf = row.queries[-2:-1] == row.queries[-1:]
    if row.queries[-1] != row.secret and len(row.queries) < max_queries and not at_leaf:
        raise MelbotError(
            f"the round ends before {row.secret} is found or {max_queries} queries are asked "
            "(--max-queries sets another limit)",
        )


def _response(row: StatedRound, turn: int, problem: Problem) -> str:
    """The true response, which the file must state if it states one."""
    rules, spell = problem.rules, problem.alphabet.spell
    response = checked_response(rules.respond(row.queries[turn], row.secret))
    if row.responses and spell(row.responses[turn]) != spell(compact(response)):
        raise MelbotError(
            f"under {rules.name}, {row.queries[turn]} scores {compact(response)} against "
            f"{row.secret}, not {row.responses[turn]}",
        )
    return response
