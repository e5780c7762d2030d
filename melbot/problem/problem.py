"""What a learner is asked to solve: rules, words and a limit, checked against each other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_WORDS
from melbot.core.weights import weights_of
from melbot.rules import Rules
from melbot.rules.built_in import as_rules, game_type, notation_of
from melbot.rules.full_game import FullGame
from melbot.rules.notation import Notation
from melbot.text import counted
from melbot.words.letters import PLAIN, Alphabet
from melbot.words.word_list import alphabet_of

Weights = Iterable[float] | Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Problem:
    """`queries` is the secrets, followed by the other allowed words. No word stands twice.

    The learner gives a tie to the earlier word, so `make_problem` sorts both parts, and a model
    never depends on the order of a file. A problem that is not kept may have any order.

    `weights` stand beside the secrets, as the user gave them. Without them all are equally likely.
    The `alphabet` is that of the list of secrets, and spells whatever is typed.
    """

    rules: Rules
    secrets: tuple[str, ...]
    queries: tuple[str, ...]
    max_queries: int
    weights: tuple[float, ...] | None = None
    alphabet: Alphabet = PLAIN

    @cached_property
    def game(self) -> FullGame:
        game = game_type(self.rules)(self.rules, list(self.queries), len(self.secrets))
        if self.weights is not None:
            game.weigh(self.weights)
        return game

    @cached_property
    def masses(self) -> tuple[float, ...]:
        """[secret] What it counts for in every sum. No weights means weights of one."""
        return self.weights or (1,) * len(self.secrets)

    @cached_property
    def notation(self) -> Notation:
        return notation_of(self.rules, self.alphabet)

    @cached_property
    def lengths(self) -> list[int]:
        """The lengths that the secrets have, ascending."""
        return sorted(set(map(len, self.secrets)))

    @cached_property
    def indices(self) -> dict[str, int]:
        """Each query's index, which for a secret is its index as a secret too."""
        return {word: index for index, word in enumerate(self.queries)}

    @property
    def forfeit_index(self) -> int:
        """What a tree stores for any index outside the list."""
        return len(self.queries)

    def spelt(self, word: str) -> str:
        """A word as someone typed it, in the spelling of the lists."""
        if not isinstance(word, str) or word in self.indices:
            return word
        return self.notation.spell(word)

    def query_index(self, word: str) -> int:
        if not isinstance(word, str) or word not in self.indices:
            allowed = counted(len(self.queries), f"allowed {self.notation.noun}")
            raise MelbotError(f"{word!r} is not among the {allowed}")
        return self.indices[word]

    def secret_index(self, word: str) -> int:
        count = len(self.secrets)
        if not isinstance(word, str) or self.indices.get(word, count) >= count:
            raise MelbotError(f"{word!r} is not among the {counted(count, 'secret')}")
        return self.indices[word]

    def weight_of(self, secrets: Iterable[str]) -> float:
        """What these secrets weigh together."""
        return sum(self.masses[self.indices[word]] for word in secrets)

    def chances(self, candidates: Sequence[str]) -> dict[str, float]:
        """How likely each is, if one of them is the secret. Equally, if they all weigh nothing."""
        mass = self.weight_of(candidates)
        return {
            word: self.weight_of([word]) / mass if mass else 1 / len(candidates)
            for word in candidates
        }

    def heaviest_first(self, secrets: Iterable[str]) -> list[str]:
        """Secrets of equal weight keep their order."""
        return sorted(secrets, key=lambda word: -self.masses[self.indices[word]])

    def play(self, node: Any, secret: str) -> list[int]:
        """The indices asked in a round, as the referee hears them, from the `node` that opens it.

        The node is a tree's, or any other with the grader's protocol. It sees only responses.
        Short of the win and the limit, a round ends at a leaf, which is asked once more, or in a
        forfeit.
        """
        ends = self.secret_index(secret), self.forfeit_index
        asked = [node.get_query()]
        while asked[-1] not in ends and len(asked) < self.max_queries:
            if node.is_leaf:
                return [*asked, asked[-1]]
            node = node.get_child(self.rules.respond(self.queries[asked[-1]], secret))
            asked.append(node.get_query())
        return asked

    def path(self, node: Any, secret: str) -> list[str]:
        """The words asked in that round."""
        asked = self.play(node, secret)
        return [self.queries[index] for index in asked if index != self.forfeit_index]

    def __reduce__(self) -> tuple[Any, ...]:
        # The cached values are large, and quick to make again.
        return Problem, tuple(getattr(self, field.name) for field in fields(self))


def make_problem(
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
    max_queries: int | None = None,
    weights: Weights | None = None,
    language: str | None = None,
    symbols: bool = False,
) -> Problem:
    """The problem of finding each of `words` that has `length` letters, or all of them.

    The words that `length` sets aside may still be asked, where the rules allow their length.
    `language` and `symbols` add to the alphabet that a `WordList` brings along.
    """
    rules, alphabet = as_rules(rules), alphabet_of(words).given(language, symbols)
    words = _spelt(words, "words", alphabet)
    listed = set(words)
    allowed = listed if queries is None else listed.union(_spelt(queries, "queries", alphabet))
    secrets = _of_length(listed, length)
    _check_lengths(secrets, rules)
    if rules.one_length:
        allowed = set(_of_length(allowed, len(secrets[0])))
    limit = rules.max_queries if max_queries is None else max_queries
    check_count("max_queries", limit)
    if len(allowed) > MAX_WORDS:
        raise MelbotError(f"the lists hold {len(allowed):,} words; the limit is {MAX_WORDS:,}")
    others = sorted(allowed.difference(secrets))
    weighed = None if weights is None else weights_for(secrets, words, weights, alphabet)
    return Problem(rules, tuple(secrets), (*secrets, *others), int(limit), weighed, alphabet)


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
