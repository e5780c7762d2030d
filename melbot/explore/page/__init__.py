"""The report page: one HTML file with a model's figures, its charts and its tree.

`page.html` lays out what can be read without a script, and the `scripts` walk the tree.
"""

from melbot.evaluation import evaluate
from melbot.evaluation.models import claim_in_words
from melbot.explore.page.data import loss_note, other_words
from melbot.explore.page.rendering import render, tree_script, tree_section
from melbot.explore.tallies import average_by_length, average_sizes, rounds_by_queries
from melbot.model.claims import without_claim
from melbot.model.model import ModelLike, as_model, openings_of


def report_page(model: ModelLike, *, title: str | None = None) -> str:
    """A page that needs no network: the figures, charts, the tree, and each secret's path.

    Without a `title`, it is named after the game. It also lists the lost rounds, and the families
    of words that no strategy can win. With weights it adds the weighted figures, and its charts
    and lists go by the chances. The figures and charts need no JavaScript. The page
    follows the reader's light or dark setting, and prints its lists whole.

    Its address may end in one of these. A link that does not fit opens as far as it leads, under a
    message that names the fault.

    #start                            the start of a round
    #trace=YBBBB/foist=BBGBG          the position after those turns
    #8-letters/violation=vi_la___     the same, where secrets have several lengths
    #least=5/not-won                  where the response was that of a win but the round goes on,
                                      as after an anagram in Jotto
    #bear=_ear/dear=_ear/secret:gear  the path of one among several secrets that are lost there
    #node-12                          that node of this very tree

    Under your own rules the page has no tiles, and cannot tell that responses contradict each
    other, or which other words fit them. After the response of a win, it asks whether that won.
    Case and spaces in a typed response then count only where they tell two apart.

    The `melbot assist` command that it offers has the model's rules, length, limit, language and
    symbols, and is quoted for a POSIX shell. A model does not know its files, so the reader fills
    in `FILE.py` for your own rules, and `--words FILE` if the built-in lists lack the letters.

    >>> from melbot import fit
    >>> "<h1>Cats &amp; dogs</h1>" in report_page(fit(["cat", "cot", "dog"]), title="Cats & dogs")
    True
    """
    model = as_model(model)
    played, openings = evaluate(model), openings_of(model)
    return render(
        "page.html",
        script=tree_script(),
        title=title or f"A strategy for {model.rules.name}",
        model=model,
        played=played,
        claim=claim_in_words(model),
        settings=without_claim(model.settings),
        openings=openings,
        loss_note=loss_note(model, played),
        spread=rounds_by_queries(played),
        candidates_left=average_sizes(openings),
        averages=average_by_length(played),
        tree=tree_section(model, openings, played, other_words(model)),
    )
