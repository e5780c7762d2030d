"""Bar charts. Each is a table, so it fits any width and a screen reader gets its numbers."""

from collections import Counter
from typing import NamedTuple

from melbot.evaluation import Score
from melbot.model.outline import Branch


class Bar(NamedTuple):
    label: str
    size: float
    shown: str
    look: str = ""


def charts(score: Score, openings: list[Branch]) -> str:
    drawn = [
        _chart("Spread of rounds", "Queries", "Rounds", _spread(score)),
        _chart("Candidates left", "Before query", "Average over the rounds", _left(openings)),
    ]
    if len(openings) > 1:
        drawn.append(_chart("Queries by word length", "Letters", "Average", _by_length(score)))
    return "\n".join(drawn)


def _spread(score: Score) -> list[Bar]:
    """The rounds won with each number of queries, and then the lost ones."""
    won = Counter(played.queries for played in score.rounds if played.won)
    bars = [Bar(str(n), won[n], f"{won[n]:,}") for n in range(1, max(won, default=0) + 1)]
    lost = len(score.lost)
    return [*bars, Bar("lost", lost, f"{lost:,}", "lost")] if lost else bars


def _left(openings: list[Branch]) -> list[Bar]:
    """How many candidates a round faces at each depth, on average over those that get there."""
    bars: list[Bar] = []
    level = openings
    while level:
        sizes = [len(branch.candidates) for branch in level]
        average = sum(size * size for size in sizes) / sum(sizes)
        bars.append(Bar(str(len(bars) + 1), average, f"{average:,.1f}"))
        level = [child for branch in level for child in branch.children.values()]
    return bars


def _by_length(score: Score) -> list[Bar]:
    secrets = Counter(len(played.secret) for played in score.rounds)
    averages = {length: total / secrets[length] for length, total in score.by_length.items()}
    return [Bar(str(length), average, f"{average:.2f}") for length, average in averages.items()]


def _chart(title: str, labels: str, sizes: str, bars: list[Bar]) -> str:
    longest = max(bar.size for bar in bars)
    rows = "".join(_row(bar, longest) for bar in bars)
    return (
        f'<div class="card"><table class="chart"><caption>{title}</caption>'
        f'<thead><tr><th scope="col">{labels}</th><th scope="col">{sizes}</th></tr></thead>'
        f"<tbody>{rows}</tbody></table></div>"
    )


def _row(bar: Bar, longest: float) -> str:
    drawn = f'<span class="bar {bar.look}" style="--share:{bar.size / longest:.4f}"></span>'
    return f'<tr><th scope="row">{bar.label}</th><td>{drawn * (bar.size > 0)}{bar.shown}</td></tr>'
