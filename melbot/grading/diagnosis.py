"""Why a submission lost rounds, where the cause is one that a student can be told."""

from collections.abc import Sequence

from melbot.evaluation.grades import Remark
from melbot.evaluation.refereeing import Record, Terms
from melbot.grading.remote import RemoteNode, RemotePlayer, UnsteadyError
from melbot.grading.sandbox.processes import SubmissionError
from melbot.grading.sandbox.walkers import Answer, Turns
from melbot.rules.notation import Notation
from melbot.text import counted

# A model that picks any child for a response that it does not know may win one round by luck.
ROUNDS_TRIED = 5
ROOT_IS_LEAF = Remark(
    "model.root.is_leaf is true, so each round ends after one query. The root asks nothing: it "
    "needs is_leaf = False, and a child for each blank mask, such as '_ _ _ _'"
)
NO_SPACES = Remark(
    "it expects masks without spaces, such as '_ear', but they have a space between letters, "
    "as in '_ e a r'"
)


def beginners_mistakes(terms: Terms, player: RemotePlayer, failed: Sequence[str]) -> list[Remark]:
    """What may explain the `failed` secrets, whose rounds were lost or raised an error."""
    try:
        if failed and RemoteNode(player.answer).is_leaf:
            return [ROOT_IS_LEAF]
    except (SubmissionError, UnsteadyError):
        return []
    tried = failed[:ROUNDS_TRIED]
    # The root may have been written for the blank mask as it comes, and only the others not.
    if tried and any(_wins_without_spaces(terms, player, tried, kept) for kept in (0, 1)):
        return [NO_SPACES]
    return []


def _wins_without_spaces(
    terms: Terms, player: RemotePlayer, secrets: Sequence[str], kept: int
) -> bool:
    """Whether it wins these rounds once all responses but the first `kept` lose their spaces."""

    def answer(turns: Turns) -> Answer:
        closed_up = (response and response.replace(" ", "") for response in turns[kept:])
        return player.answer((*turns[:kept], *closed_up))

    try:
        return all(terms.record(RemoteNode(answer), secret).round.won for secret in secrets)
    except Exception:  # Whatever fails here, it only rules out a guess of ours.
        return False


def forfeits(terms: Terms, notation: Notation, records: Sequence[Record]) -> list[Remark]:
    """A remark on the indices outside the list, and one on the queries that the rules forbid."""
    outside, forbidden = [], []
    for played, _, forfeit in records:
        if forfeit and forfeit.earlier_turn:
            query, (earlier, response) = terms.queries[forfeit.answer], forfeit.earlier_turn
            refusal = notation.refusal(query, earlier, response, response)
            forbidden.append(f"For {played.secret!r} it asked {query!r}, but {refusal}")
        elif forfeit:
            outside.append(
                f"For {played.secret!r}, get_query() returned {forfeit.answer}, "
                f"but the indices run from 0 to {len(terms.queries) - 1:,}"
            )
    kinds = {"an index outside the list": outside, "a query that the rules forbid": forbidden}
    return [
        Remark(f"it lost {counted(len(cases), 'round')} by {kind}", f". {cases[0]}")
        for kind, cases in kinds.items()
        if cases
    ]
