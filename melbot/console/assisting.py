"""The conversation of `melbot assist`."""

from collections import defaultdict
from collections.abc import Iterator

from melbot.console.board import Board
from melbot.console.terminal import whole_number
from melbot.core.errors import MelbotError
from melbot.evaluation.candidates import candidates_line, with_chances
from melbot.play import Assistant
from melbot.play.grid import HARD_MODE, grid_rows, tell_grid
from melbot.play.typed import other_forms, reject_all, split_turn, tell_turn, unlisted
from melbot.text import counted, first_of

HELP = """\
RESPONSE        you asked the suggestion, and got this
QUERY=RESPONSE  you asked another word; a space will do for the =
reject [WORD]   the game refuses the suggestion, or that word: strike it
undo            take back the last response or reject
fix [N]         when nothing fits, take the first correction, or the Nth
list            show all the candidates
new [LENGTH]    start another round
quit            leave; so do Ctrl-C and Ctrl-D"""
JSON_KEYS = "suggestion", "candidates", "queries_left", "solved", "widened", "follows_model"


class Assisting(Board[Assistant]):
    def run(self) -> None:
        self.followed_model = False
        # The words that each `reject` struck, under the number of turns before it.
        self.strikes: dict[int, list[frozenset[str]]] = defaultdict(list)
        self.say("Type the response to the suggestion, QUERY=RESPONSE, reject, undo, help or quit.")
        self.say(self.notation.typing)
        self.show()
        self.converse(self.answer)

    def answer(self, line: str) -> None:
        assistant = self.round
        match line.lower().split():
            case ["help"]:
                self.say(HELP)
                return self.say(assistant.notation.typing)
            case ["list"]:
                listed = with_chances(assistant.candidates, assistant.chances)
                return self.say(" ".join(listed) or "Nothing fits.")
            case ["undo"]:
                self.undo()
            case ["reject", *rest] if not "".join(rest).startswith("="):
                self.reject(line.split()[1:] or [self.offered()])
            case ["new"]:
                self.start(None)
            case ["new", length] if length.isdecimal():
                self.start(read_length(length))
            case ["fix"]:
                self.fix(1)
            case ["fix", number] if number.isdecimal() and assistant.corrections:
                self.fix(whole_number(number, "fix takes a correction's number: fix 2"))
            case _ if assistant.length is None and not split_turn(assistant, line):
                assistant.start(read_length(line))
            case _:
                self.tell(line)
        return self.show()

    def start(self, length: int | None) -> None:
        self.round.start(length)
        self.strikes.clear()

    def tell(self, line: str) -> None:
        """Take `line` for the response to the suggestion, or else for a query and its response."""
        assistant, turn = self.round, split_turn(self.round, line)
        suggestion = assistant.length and assistant.suggestion
        if assistant.solved:
            raise MelbotError("this round is over: type new, undo or quit")
        if not suggestion and not turn:
            raise MelbotError("nothing fits, so no word was suggested: type fix, undo or new")
        try:
            assistant.tell(suggestion or "", line)
        except MelbotError as error:
            if turn is None:
                advice = f". If you asked that word, type {line}=RESPONSE"
                raise MelbotError(f"{error}{advice * assistant.is_listed(line)}") from None
            assistant.tell(*turn)
        for message in unlisted(assistant):
            self.say(f"note: {message}")

    def offered(self) -> str:
        assistant = self.round
        if word := assistant.length and (assistant.suggestion or assistant.probe):
            return word
        raise MelbotError("no word was suggested: type reject WORD")

    def reject(self, words: list[str]) -> None:
        assistant, spaced = self.round, " ".join(words)
        before = assistant.rejected
        # A code may be spaced out, as in `r r g b`.
        warnings = reject_all(assistant, [spaced] if assistant.is_listed(spaced) else words)
        if struck := assistant.rejected - before:
            self.strikes[len(assistant.history)].append(struck)
        advice = ". If you asked reject, type reject=RESPONSE" * assistant.is_listed("reject")
        self.say(f"note: {'; '.join(warnings)}{advice}" if warnings else f"Struck {spaced}.")

    def undo(self) -> None:
        if strikes := self.strikes[len(self.round.history)]:
            words = sorted(strikes.pop())
            for word in words:
                self.round.restore(word)
            self.say(f"Took back reject {' '.join(words)}")
        else:
            self.say(f"Took back {'='.join(self.round.undo())}")

    def fix(self, number: int) -> None:
        corrections = dict(enumerate(self.round.corrections, 1))
        if number not in corrections:
            raise MelbotError(
                f"there is no correction {number}" if corrections else "nothing to fix"
            )
        self.round.correct(corrections[number])

    def show(self) -> None:
        assistant = self.round
        print("", *self.rows(assistant.history), sep="\n")
        if assistant.length is None:
            self.say("How many letters does the secret have?")
        elif assistant.solved:
            asked = counted(len(assistant.history), "query")
            self.say(f"Solved in {asked}: {assistant.candidates[0]}.\nType new, undo or quit.")
        elif not assistant.candidates:
            self.say(trouble(assistant))
            self.say("Type fix or undo." if assistant.corrections else "Type undo or new.")
        else:
            self.show_suggestion()

    def show_suggestion(self) -> None:
        assistant = self.round
        if assistant.widened:
            self.say(trouble(assistant))
        elif self.followed_model and not assistant.follows_model:
            self.say("The model's tree does not go this way, so the query is worked out afresh.")
        self.followed_model = assistant.follows_model
        if message := assistant.opening_notice:
            self.say(f"note: {message}")
        self.say(candidates_line(assistant.candidates, assistant.chances))
        with self.working("Thinking"):
            suggestion = self.paint(self.offered(), bold=True)
        print(f"Suggestion: {suggestion} ({'; '.join(remarks(assistant))})")


def remarks(assistant: Assistant) -> Iterator[str]:
    """What there is to say of the suggestion."""
    if assistant.follows_opening:
        yield "your opening"
    else:
        if assistant.exact:
            yield standing(assistant)
        if assistant.suggestion not in assistant.candidates:
            yield "not a candidate, but it tells them apart"
    yield (
        f"{counted(assistant.queries_left, 'query')} left"
        if assistant.queries_left
        else "past the limit"
    )


def standing(assistant: Assistant) -> str:
    """What the search can say of the suggestion."""
    if assistant.follows_model:
        return "the model's, not searched"
    if assistant.impossible:
        return "no query wins every round, proven"
    return "proven best" if assistant.proven else "not proven within the limits on time and memory"


def tell_round(assistant: Assistant, turns: list[str], secret: str | None, grid: str) -> list[str]:
    """Take a round to review, and return the warnings.

    With the `secret` or a `grid`, the `turns` are the queries alone. A grid may be one of them too.
    """
    # Squares may also be the response in QUERY=RESPONSE, but that has just one row.
    pasted = [turn for turn in turns if len(grid_rows(turn)) > ("=" in turn)]
    grid, turns = "\n".join([grid, *pasted]).strip(), [each for each in turns if each not in pasted]
    if not grid and secret is None:
        for turn in turns:
            if assistant.is_listed(turn):
                raise MelbotError(
                    "give each query as QUERY=RESPONSE, or name the secret: --secret WORD, "
                    "or give the shared squares: --grid FILE"
                )
            tell_turn(assistant, turn)
    elif "=" in "".join(turns) and not assistant.problem.alphabet.symbols:
        raise MelbotError(
            "with --secret or a grid, give the queries alone, without their responses"
        )
    elif grid:
        tell_grid(assistant, grid, turns)
    elif secret is not None:
        assistant.replay(turns, secret)
    warnings = [message for query, _ in assistant.history for message in unlisted(assistant, query)]
    if HARD_MODE.search(grid) and not assistant.rules.restricts:
        warnings.append("the * in the grid's title means hard mode, which is --rules wordle-hard")
    return warnings + list(proposals(assistant))[:1]


def advice(assistant: Assistant) -> dict[str, object]:
    """What `--json` prints."""
    applies = {
        "proven": assistant.exact,
        "impossible": assistant.exact,
        "follows_opening": assistant.opening,
        "probe": not assistant.candidates,
        "chances": assistant.chances,
    }
    answer = {key: getattr(assistant, key) for key in (*JSON_KEYS, *filter(applies.get, applies))}
    return answer | {"corrections": [each._asdict() for each in assistant.corrections]}


def read_length(line: str) -> int:
    """A number, or the blank mask that opens a round."""
    usage = "give the secret's length as a number, such as 8"
    return whole_number(line, usage) if line.strip("_ ") else line.count("_")


def trouble(assistant: Assistant) -> str:
    """What to say when no secret fits; nothing while one does."""
    if assistant.widened:
        return "No secret fits these responses. Going on with the wider list of queries."
    if assistant.candidates:
        return ""
    noun = assistant.notation.noun
    for cause in other_forms(assistant, dict(assistant.history)):
        return f"No {noun} fits these responses: {cause}."
    lines = [
        f"No {noun} fits these responses: one is mistyped, or the secret is unlisted.",
        *proposals(assistant),
        f"If all are right, --queries FILE adds the {noun}s of a fuller list.",
    ]
    if probe := assistant.probe:
        lines.append(f"Without one, ask {probe} for its untried letters: type {probe}=RESPONSE.")
    return "\n".join(lines)


def proposals(assistant: Assistant) -> Iterator[str]:
    for number, (_, query, typed, meant, words) in enumerate(assistant.corrections, 1):
        lead = "Most likely," if number == 1 else f"Or (fix {number}),"
        left = f"{counted(len(words), assistant.notation.noun)}: {first_of(words, 3)}"
        yield f"{lead} {query}={typed} should be {meant}, which leaves {left}"
