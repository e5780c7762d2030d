"""Reading a strategy that was made elsewhere, and holding it to the rules."""

import re
import reprlib
import warnings
from collections.abc import Iterable
from functools import cache, partial

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, source_name
from melbot.model.exports import numbered
from melbot.model.model import Model
from melbot.model.replay import check_paths, tree_from_paths
from melbot.model.stated import FORMATS, Row, StrategyFile
from melbot.problem import Problem, make_problem
from melbot.rules import Rules
from melbot.rules.built_in import as_rules
from melbot.rules.own_game import checked_response
from melbot.text import located
from melbot.words.clusters import in_letters
from melbot.words.decoding import read_text
from melbot.words.letters import Alphabet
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
    text, notices = read_text(path, MAX_BYTES, encoding)
    if re.search(r'"format"\s*:\s*"melbot-model"', text):
        raise MelbotError(f"{name} is a model already, which the other commands take as it is")
    file = StrategyFile(text)
    try:
        rounds = _by_secret(file.rounds(), rules, alphabet)
        asked = {query for row in rounds.values() for query in row.cells}
        problem = make_problem(
            rounds,
            rules=rules,
            queries=asked if queries is None else queries,
            max_queries=max_queries,
            **alphabet.options(),
        )
        model = _model(problem, rounds)
    except MelbotError as error:
        advice = f"\nIt was read as {file.assumed}. {FORMATS}" if file.assumed else ""
        raise MelbotError(f"{name}: {error}{advice}") from None
    for notice in notices + [f"{name}, {notice}" for notice in file.notices]:
        warnings.warn(notice, stacklevel=2)
    return model


def _by_secret(rows: list[Row], rules: Rules, alphabet: Alphabet) -> dict[str, Row]:
    """[secret] Its row, with only the queries for cells, as the alphabet spells them."""
    rounds: dict[str, Row] = {}
    spelt = cache(partial(_word, alphabet))
    for line, cells, responses in rows:
        if not any(cells):
            continue
        with located(line):
            secret, *asked = words = list(map(spelt, filter(None, cells)))
            if secret in rounds:
                raise MelbotError(f"{secret} already has {rounds[secret].line}")
            if not asked:
                raise MelbotError(f"no query follows the secret {secret}")
            rounds[secret] = Row(line, asked, responses)
            first = next(iter(rounds))
            for word in words:
                if rules.one_length and len(word) != len(first):
                    raise MelbotError(f"{word} is not as long as {first}")
    if not rounds:
        raise MelbotError("it holds no strategy")
    return rounds


def _word(alphabet: Alphabet, text: str) -> str:
    if alphabet.is_word(word := alphabet.spell(text)):
        return in_letters(word)
    raise MelbotError(f"{reprlib.repr(text)} is not a word: {alphabet.fault(word)}".rstrip(": "))


def _model(problem: Problem, rounds: dict[str, Row]) -> Model:
    needed = max(len(row.cells) for row in rounds.values())
    paths = {}
    for secret, row in rounds.items():
        with located(row.line):
            if len(row.cells) == needed > problem.max_queries:
                raise MelbotError(
                    f"{secret} takes {needed} queries, but the limit is {problem.max_queries}: "
                    f"give --max-queries {needed} (in Python, max_queries={needed})"
                )
            _check_responses(problem, secret, row)
            paths[problem.indices[secret]] = _path(problem, secret, row.cells)
    check_paths(problem, paths, name=lambda secret: rounds[secret].line)
    return Model(problem, tree_from_paths(problem, paths), {"method": "import"})


def _check_responses(problem: Problem, secret: str, row: Row) -> None:
    rules, spell = problem.rules, problem.alphabet.spell
    for turn, (query, stated) in enumerate(zip(row.cells, row.responses, strict=False), 1):
        response = numbered(checked_response(rules.respond(query, secret)), turn)
        if stated != response and spell(stated) != spell(response):
            raise MelbotError(
                f"under {rules.name}, {query} scores {response} against {secret}, not {stated}"
            )


def _path(problem: Problem, secret: str, asked: list[str]) -> list[int]:
    path = list(map(problem.query_index, asked))
    if secret in asked or len(asked) >= problem.max_queries:
        return path
    if asked[-2:-1] == asked[-1:]:  # The word of a leaf stands twice.
        return path[:-1]
    raise MelbotError(
        f"the round ends before {secret} is found or {problem.max_queries} queries are asked "
        "(--max-queries sets another limit)"
    )
