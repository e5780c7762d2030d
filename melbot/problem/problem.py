"""What a learner is asked to solve: rules, words and a limit, checked against each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from melbot.core.errors import MelbotError
from melbot.rules import Rules
from melbot.rules.built_in import game_type, notation_of
from melbot.rules.full_game import FullGame
from melbot.rules.notation import Notation
from melbot.text import counted
from melbot.words.letters import PLAIN, Alphabet


@dataclass(frozen=True, eq=False)
class Problem:
    """`queries` is the secrets, followed by the other allowed words. No word stands twice.

    The learner gives a tie to the earlier word, so `GameOptions` sorts both parts, and a model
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
    def _mass_of(self) -> dict[str, float]:
        return dict(zip(self.secrets, self.masses, strict=True))

    @cached_property
    def is_uniform(self) -> bool:
        """Whether all secrets are equally likely."""
        return len(set(self.masses)) == 1

    @cached_property
    def notation(self) -> Notation:
        return notation_of(self.rules, self.alphabet, self.queries)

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

    @cached_property
    def words(self) -> tuple[str, ...]:
        """[index] What a node with this index asks: a query, or "" for a forfeit."""
        return *self.queries, ""

    def spelt(self, word: str) -> str:
        """A word as someone typed it, in the spelling of the lists."""
        if not isinstance(word, str):
            return word
        return self.listed(word if word in self.indices else self.notation.spell(word))

    def listed(self, word: str) -> str:
        """The list's own copy of `word`, which knows its letters. Any other word as it is."""
        return self.queries[self.indices[word]] if word in self.indices else word

    def query_index(self, word: str) -> int:
        if not isinstance(word, str) or word not in self.indices:
            allowed = counted(len(self.queries), f"allowed {self.notation.noun}")
            raise MelbotError(f"{word!r} is not among the {allowed}")
        return self.indices[word]

    def stand_in(self, word: str, length: int) -> str:
        """For a word of an opening: a secret that gets its responses and can win, or itself."""
        return self.queries[self.game.stand_in(self.query_index(word), length)]

    def weight_of(self, secrets: Iterable[str]) -> float:
        """What these secrets weigh together."""
        return sum(map(self._mass_of.__getitem__, secrets))

    def chances(self, candidates: Sequence[str]) -> dict[str, float]:
        """How likely each is, if one of them is the secret. Equally, if they all weigh nothing."""
        mass = self.weight_of(candidates)
        return {
            word: self.weight_of([word]) / mass if mass else 1 / len(candidates)
            for word in candidates
        }

    def heaviest_first(self, secrets: Iterable[str]) -> list[str]:
        """Secrets of equal weight keep their order."""
        return sorted(secrets, key=lambda word: -self._mass_of[word])

    def __reduce__(self) -> tuple[Any, ...]:
        # The cached values are large, and quick to make again.
        return Problem, tuple(getattr(self, field.name) for field in fields(self))
