"""What the responses so far say about the secret, in words."""

from collections import Counter
from collections.abc import Sequence

from melbot.core.masks import mask_cells
from melbot.play.typed import gives_marks, gives_masks
from melbot.rules import Rules
from melbot.rules.wordle import GREEN, GREY

History = Sequence[tuple[str, str]]


def known(rules: Rules, history: History, candidates: Sequence[str]) -> str:
    """The letters in place, then the other facts. For the user's own rules, whose responses mean
    nothing to us, the letters that all `candidates` share.

    >>> from melbot.rules import Melbot, Wordle
    >>> known(Wordle(), [("geese", "BYBBG")], ["elope"])
    '_ _ _ _ e; has e twice (not at 2, 3); no g, s'
    >>> known(Melbot(), [("bear", "_ e _ _"), ("melon", "_ e l _")], ["help"])
    '_ e l _; 1 not b, m; 4 not o, r'
    """
    if gives_marks(rules):
        return "; ".join(_from_marks(history))
    if gives_masks(rules):
        return "; ".join(_from_masks(history))
    columns = zip(*candidates, strict=True)
    return " ".join(column[0] if len(set(column)) == 1 else "_" for column in columns)


def _from_masks(history: History) -> list[str]:
    columns = zip(*(mask_cells(response) for _, response in history), strict=True)
    placed = [next((cell for cell in column if cell != "_"), "_") for column in columns]
    facts = [" ".join(placed)]
    for at, cell in enumerate(placed):
        tried = sorted({query[at] for query, _ in history if at < len(query)})
        if cell == "_" and tried:
            facts.append(f"{at + 1} not {', '.join(tried)}")
    return facts


def _from_marks(history: History) -> list[str]:
    cells = [cell for turn in history for cell in enumerate(zip(*turn, strict=True))]
    greens = {at: letter for at, (letter, mark) in cells if mark == GREEN}
    placed = [greens.get(at, "_") for at in range(len(history[0][0]))]
    at_least: Counter[str] = Counter()
    for turn in history:
        at_least |= Counter(letter for letter, mark in zip(*turn, strict=True) if mark != GREY)
    # A grey letter has no more copies than were coloured.
    capped = {letter for _, (letter, mark) in cells if mark == GREY}
    facts = [" ".join(placed)]
    for letter, count in sorted(at_least.items()):
        missed = {at + 1 for at, (asked, _) in cells if asked == letter and at not in greens}
        if count > placed.count(letter) or (missed and letter not in capped):
            where = f" (not at {', '.join(map(str, sorted(missed)))})" if missed else ""
            facts.append(f"has {letter}{_times(count, letter in capped)}{where}")
    done = [letter for letter in sorted(capped) if at_least[letter] == placed.count(letter)]
    facts += [f"no other {letter}" for letter in done if letter in placed]
    absent = [letter for letter in done if letter not in placed]
    return facts + ([f"no {', '.join(absent)}"] if absent else [])


def _times(count: int, exactly: bool) -> str:
    if count == 1:
        return " once" if exactly else ""
    times = "twice" if count == 2 else f"{count} times"
    return f" {times}" if exactly else f" at least {times}"
