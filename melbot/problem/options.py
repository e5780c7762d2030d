"""The options of a game, and the problem that they make of a list of words."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_WORDS
from melbot.core.weights import weights_of
from melbot.problem.problem import Problem
from melbot.rules import Rules
from melbot.rules.built_in import as_rules
from melbot.text import counted
from melbot.words.clusters import Word, in_letters, is_simple
from melbot.words.letters import PLAIN, Alphabet
from melbot.words.word_list import WordList, alphabet_of, as_word_list

Weights = Iterable[float] | Mapping[str, float]
Function = TypeVar("Function", bound=Callable[..., Any])


class GameOptions(NamedTuple):
    """What all take who start from a list of words. `fit` says what each means.

    A public function takes them as `**game`, and `with_game_options` shows them to its readers.
    """

    rules: str | Rules = "melbot"
    queries: Iterable[str] | None = None
    length: int | None = None
    weights: Weights | None = None
    max_queries: int | None = None
    language: str | None = None
    symbols: bool = False

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "GameOptions":
        return cls._make(arguments[name] for name in cls._fields)

    def alphabet(self, words: object) -> Alphabet:
        """`language` and `symbols` add to the alphabet that a `WordList` brings along."""
        symbols = self.symbols or alphabet_of(self.queries).symbols
        return alphabet_of(words).given(self.language, symbols)

    def problem(self, words: Iterable[str]) -> Problem:
        """The problem of finding each of `words` that has `length` letters, or all of them.

        The words that `length` sets aside may still be asked, where the rules allow their length.
        """
        rules, alphabet = as_rules(self.rules), self.alphabet(words)
        words = _spelt(words, "words", alphabet)
        more = [] if self.queries is None else _spelt(self.queries, "queries", alphabet)
        if alphabet.clusters is not False and not is_simple("".join(words + more)):
            words, more = list(map(in_letters, words)), list(map(in_letters, more))
        if Word in {*map(type, words), *map(type, more)}:
            alphabet = replace(alphabet, clusters=True)
        allowed, secrets = {*words, *more}, _of_length(set(words), self.length)
        _check_lengths(secrets, rules)
        if rules.one_length:
            allowed = set(_of_length(allowed, len(secrets[0])))
        limit = rules.max_queries if self.max_queries is None else self.max_queries
        check_count("max_queries", limit)
        if len(allowed) > MAX_WORDS:
            raise MelbotError(f"the lists hold {len(allowed):,} words; the limit is {MAX_WORDS:,}")
        others, given = sorted(allowed.difference(secrets)), self.weights
        weights = None if given is None else weights_for(secrets, words, given, alphabet)
        return Problem(rules, tuple(secrets), (*secrets, *others), int(limit), weights, alphabet)


def with_game_options(function: Function) -> Function:
    """`function`, whose signature for `help` and notebooks spells out its `**game`."""
    signature, options = inspect.signature(function), inspect.signature(GameOptions).parameters
    *own, _ = signature.parameters.values()
    named = [option.replace(kind=option.KEYWORD_ONLY) for option in options.values()]
    spelt_out = sorted(named + own, key=lambda parameter: parameter.kind)
    function.__signature__ = signature.replace(parameters=spelt_out)  # type: ignore[attr-defined]
    return function


def make_problem(words: Iterable[str], **options: Any) -> Problem:
    return GameOptions(**options).problem(words)


def as_given(words: Iterable[str]) -> WordList:
    """`words`, for a problem that must not join their characters into longer letters."""
    listed = as_word_list(words)
    return replace(listed, alphabet=replace(listed.alphabet, clusters=False))


def in_characters(words: Iterable[str]) -> WordList:
    """`words` as the grader's protocol has them: each character is a letter."""
    listed = as_given(words)
    return replace(listed, words=tuple(map(str, listed)))


def weights_for(
    secrets: Sequence[str], words: list[str], weights: Weights, alphabet: Alphabet
) -> tuple[float, ...]:
    """The weights of the `secrets`. The keys of a mapping are spelt as the words were."""
    if alphabet != PLAIN and isinstance(weights, Mapping):
        words, weights = _spelt(weights, "weights", alphabet), list(weights.values())
    return tuple(weights_of(secrets, words, weights))


def _spelt(words: Iterable[str], name: str, alphabet: Alphabet) -> list[str]:
    """Without a language or symbols, a program's words are taken as they are."""
    checked = checked_words(words, name)
    if alphabet in (PLAIN, alphabet_of(words)):
        return checked
    return checked_words(map(alphabet.spell, checked), name)


def _of_length(words: set[str], length: int | None) -> list[str]:
    if length is None:
        return sorted(words)
    check_count("length", length)
    chosen = sorted(word for word in words if len(word) == length)
    if not chosen:
        raise MelbotError(f"no word in the list has {counted(length, 'letter')}")
    return chosen


def _check_lengths(secrets: list[str], rules: Rules) -> None:
    lengths = set(map(len, secrets))
    if rules.one_length and len(lengths) > 1:
        raise MelbotError(
            f"{rules.name} needs words of one length, but these have {min(lengths)} to "
            f"{max(lengths)} letters: choose one with --length N (in Python, length=N)"
        )
    if max(lengths) > rules.max_length:
        raise MelbotError(
            f"{rules.name} takes words of up to {rules.max_length} letters, not {max(lengths)}"
        )
