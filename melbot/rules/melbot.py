"""The Melbot game. Its fast form stands apart, in `masks`."""

from melbot.core.masks import mask
from melbot.rules.base import Rules


class Melbot(Rules):
    """Any word may be asked; the response shows the letters equal in position.

    The words have 1 to 64 letters, in mixed lengths. The extra letters of a longer query are
    ignored.

    Some graders also count a mask without an underscore as a win, so that `abler` wins for `able`.
    A learnt tree scores the same either way, because it never asks a word that extends a secret. It
    asks that secret, which gets the same responses. So with `first="abler"`, the four-letter words
    open with `able`.

    >>> Melbot().respond("violation", "villager")
    'v i _ l a _ _ _'
    """

    name = "melbot"
    swap_invariant = True

    def respond(self, query: str, secret: str) -> str:
        return mask(query, secret)
