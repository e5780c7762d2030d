"""The parts of the page that are plain HTML, and can be read without its script."""

from melbot.evaluation import Evaluation, Figures
from melbot.evaluation.figures import format_win_rate, seconds
from melbot.explore.page.markup import text
from melbot.model import Model
from melbot.text import counted


def summary(model: Model) -> str:
    facts = [
        f"{model.rules.name} rules",
        counted(len(model.secrets), "secret"),
        counted(len(model.queries), "allowed word"),
        f"at most {counted(model.max_queries, 'query', 'queries')} a round",
    ]
    return "".join(f"<li>{text(fact)}</li>" for fact in facts)


def figures(played: Figures) -> str:
    """A card for each of the four figures."""
    rounds, size = len(played.rounds), played.pickle_bytes or 0
    percentage = format_win_rate(len(played.lost), rounds).partition(" ")[0]
    time = "not known" if played.fit_seconds is None else f"{seconds(played.fit_seconds)} s"
    spent = f"{played.total:,} in total, {played.worst} at worst"
    cards = [
        ("Average queries", f"{played.average:.4f}", spent),
        ("Win rate", percentage, f"{rounds - len(played.lost):,} of {counted(rounds, 'round')}"),
        ("Training time", time, "on the machine that made it"),
        ("Pickle size", counted(size, "byte"), f"{size / rounds:,.1f} bytes a secret"),
    ]
    return "".join(
        f'<div class="card"><dt>{label}</dt><dd class="value">{value}</dd><dd>{detail}</dd></div>'
        for label, value, detail in cards
    )


def losses(evaluation: Evaluation) -> str:
    """The section on lost rounds, if there are any. The script lists their secrets."""
    if not evaluation.lost:
        return ""
    return (
        '<section class="card" id="losses" aria-labelledby="losses-title">'
        f'<h2 id="losses-title">{counted(len(evaluation.lost), "lost round")}</h2>'
        f'<div id="lost"></div>{_families(evaluation)}</section>'
    )


def _families(evaluation: Evaluation) -> str:
    listed = " ".join(
        f'<span><bdi class="word">{text(pattern)}</bdi> ({len(words):,})</span>'
        for pattern, words in evaluation.families
    )
    reason = "These families have too many words for any strategy within the limit"
    return f'<p class="families">{reason}:<br>{listed}</p>' if listed else ""


def settings(model: Model) -> str:
    return "".join(
        f"<div><dt>{text(name)}</dt><dd>{text(value)}</dd></div>"
        for name, value in model.settings.items()
        if value is not None
    )
