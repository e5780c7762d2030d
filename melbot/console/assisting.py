"""The conversation of `melbot assist`."""

from melbot.console.board import board, candidates_line, queries, with_chances
from melbot.console.terminal import Terminal, whole_number
from melbot.core.errors import MelbotError
from melbot.play import Assistant, Correction
from melbot.play.grid import HARD_MODE, grid_rows, grid_turns
from melbot.play.typed import other_forms, reject_all, split_turn, tell_turn, unlisted
from melbot.rules.built_in import notation_of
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
LENGTH_USAGE = "give the secret's length as a number, such as 8"


class AssistPrompt:
    def __init__(self, assistant: Assistant, terminal: Terminal) -> None:
        self.assistant = assistant
        self.terminal = terminal
        self.say = terminal.say
        self.notation = notation_of(assistant.rules)
        self.followed_model = False
        # For each `reject` of this round, the turns before it and the words that it struck.
        self.strikes: list[tuple[int, frozenset[str]]] = []

    def run(self) -> None:
        self.say("Type the response to the suggestion, QUERY=RESPONSE, reject, undo, help or quit.")
        self.show_notation()
        self.show()
        self.terminal.converse(self.answer)

    def answer(self, line: str) -> None:
        assistant = self.assistant
        match line.lower().split():
            case ["help"]:
                self.say(HELP)
                return self.show_notation()
            case ["list"]:
                listed = with_chances(assistant.candidates, assistant.chances)
                return self.say(" ".join(listed) or "Nothing fits.")
            case ["undo"]:
                self.undo()
            case ["reject", *rest] if not "".join(rest).startswith("="):
                self.reject(line.split()[1:])
            case ["new"]:
                assistant.start()
                self.strikes.clear()
            case ["new", length] if length.isdecimal():
                assistant.start(whole_number(length, LENGTH_USAGE))
                self.strikes.clear()
            case ["fix"]:
                self.fix(1)
            case ["fix", number] if number.isdecimal() and assistant.corrections:
                self.fix(whole_number(number, "fix takes a correction's number: fix 2"))
            case _ if assistant.length is None and not split_turn(assistant, line):
                assistant.start(read_length(line))
            case _:
                self.tell(line)
        return self.show()

    def tell(self, line: str) -> None:
        """Take `line` for the response to the suggestion, or else for a query and its response."""
        assistant, turn = self.assistant, split_turn(self.assistant, line)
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
                is_query = assistant.is_listed(line)
                raise MelbotError(f"{error}{advice if is_query else ''}") from None
            assistant.tell(*turn)
        for message in unlisted(assistant):
            self.say(f"note: {message}")

    def reject(self, words: list[str]) -> None:
        """Strike these words, or else the suggestion."""
        assistant = self.assistant
        if not words:
            offered = assistant.length and not assistant.solved
            suggested = offered and (assistant.suggestion or assistant.probe)
            if not suggested:
                raise MelbotError("no word was suggested: type reject WORD")
            words = [suggested]
        elif assistant.is_listed(spaced := " ".join(words)):  # A code, as in `r r g b`.
            words = [spaced]
        before, warnings = assistant.rejected, reject_all(assistant, words)
        if struck := assistant.rejected - before:
            self.strikes.append((len(assistant.history), struck))
        if warnings:
            advice = ". If you asked reject, type reject=RESPONSE" * assistant.is_listed("reject")
            self.say(f"note: {'; '.join(warnings)}{advice}")
        else:
            self.say(f"Struck {' '.join(words)}.")

    def undo(self) -> None:
        if self.strikes and self.strikes[-1][0] == len(self.assistant.history):
            _, words = self.strikes.pop()
            for word in words:
                self.assistant.restore(word)
            self.say(f"Took back reject {' '.join(sorted(words))}")
        else:
            self.say("Took back {}={}".format(*self.assistant.undo()))

    def fix(self, number: int) -> None:
        corrections = self.assistant.corrections
        if not 1 <= number <= len(corrections):
            raise MelbotError(
                f"there is no correction {number}" if corrections else "nothing to fix"
            )
        self.assistant.correct(corrections[number - 1])

    def show_notation(self) -> None:
        if self.notation.typing:
            self.say(self.notation.typing)

    def show(self) -> None:
        assistant = self.assistant
        print("", *board(self.terminal, self.notation, assistant.history), sep="\n")
        if assistant.length is None:
            self.say("How many letters does the secret have?")
        elif assistant.solved:
            self.say(f"Solved in {queries(len(assistant.history))}: {assistant.candidates[0]}.")
            self.say("Type new, undo or quit.")
        elif not assistant.candidates:
            self.say(trouble(assistant))
            self.say("Type fix or undo." if assistant.corrections else "Type undo or new.")
        else:
            self.show_suggestion()

    def show_suggestion(self) -> None:
        assistant = self.assistant
        if assistant.widened:
            self.say(trouble(assistant))
        elif self.followed_model and not assistant.follows_model:
            self.say("The model's tree does not go this way, so the query is worked out afresh.")
        self.followed_model = assistant.follows_model
        if message := assistant.opening_notice:
            self.say(f"note: {message}")
        self.say(candidates_line(assistant.candidates, assistant.chances))
        with self.terminal.working("Thinking"):
            suggestion = assistant.suggestion or ""
        remarks = [
            f"{queries(assistant.queries_left)} left"
            if assistant.queries_left
            else "past the limit"
        ]
        if assistant.follows_opening:
            remarks.insert(0, "your opening")
        elif suggestion not in assistant.candidates:
            remarks.insert(0, "not a candidate, but it tells them apart")
        if assistant.exact and not assistant.follows_opening:
            remarks.insert(0, standing(assistant))
        print(f"Suggestion: {self.terminal.paint(suggestion, bold=True)} ({'; '.join(remarks)})")


def tell_round(
    assistant: Assistant, turns: list[str], secret: str | None, grid: str | None
) -> list[str]:
    """Take a round to review, and return the warnings.

    With the `secret` or a `grid`, the `turns` are the queries alone. A grid may be one of them too.
    """
    if grid is None and (pasted := list(filter(is_grid, turns))):
        grid, turns = "\n".join(pasted), [turn for turn in turns if turn not in pasted]
    has_responses = not assistant.alphabet.symbols and any("=" in turn for turn in turns)
    if has_responses and (secret, grid) != (None, None):
        source = "--secret" if grid is None else "a grid"
        raise MelbotError(f"with {source} give the queries alone, without their responses")
    if grid is not None:
        warnings = tell_grid(assistant, grid, turns)
    elif secret is not None:
        assistant.replay(turns, secret)
        return [message for query, _ in assistant.history for message in unlisted(assistant, query)]
    elif any(map(assistant.is_listed, turns)):
        raise MelbotError(
            "give each query as QUERY=RESPONSE, or name the secret: --secret WORD, "
            "or give the shared squares: --grid FILE"
        )
    else:
        warnings = [message for turn in turns for message in tell_turn(assistant, turn)]
    noun = notation_of(assistant.rules).noun
    return warnings + [proposal(1, correction, noun) for correction in assistant.corrections[:1]]


def is_grid(argument: str) -> bool:
    """Squares may also be the response in QUERY=RESPONSE, but that has just one row."""
    return len(grid_rows(argument)) > ("=" in argument)


def tell_grid(assistant: Assistant, grid: str, asked: list[str]) -> list[str]:
    """Take a pasted grid with the query of each row, and return the warnings."""
    warnings = []
    if HARD_MODE.search(grid) and not assistant.rules.restricts:
        warnings.append("the * in the grid's title means hard mode, which is --rules wordle-hard")
    notation = notation_of(assistant.rules, assistant.alphabet)
    for number, turn in enumerate(grid_turns(notation, grid, asked), 1):
        try:
            assistant.tell(*turn)
        except MelbotError as error:
            raise MelbotError(f"row {number} of the grid: {error}") from None
        warnings += unlisted(assistant)
    return warnings


def standing(assistant: Assistant) -> str:
    """What the search can say of the suggestion."""
    if assistant.follows_model:
        return "the model's, not searched"
    if assistant.impossible:
        return "no query wins every round, proven"
    return "proven best" if assistant.proven else "not proven within the limits on time and memory"


def advice(assistant: Assistant) -> dict[str, object]:
    """What `--json` prints."""
    names = ["suggestion", "candidates", "queries_left", "solved", "widened", "follows_model"]
    names += ["proven", "impossible"] * assistant.exact + ["follows_opening"] * bool(
        assistant.opening
    )
    corrections = [correction._asdict() for correction in assistant.corrections]
    answer = {name: getattr(assistant, name) for name in names} | {"corrections": corrections}
    if not assistant.candidates:
        answer["probe"] = assistant.probe
    return answer if (chances := assistant.chances) is None else answer | {"chances": chances}


def read_length(line: str) -> int:
    """A number, or the blank mask that opens a round."""
    return line.count("_") if not line.strip("_ ") else whole_number(line, LENGTH_USAGE)


def trouble(assistant: Assistant) -> str:
    """What to say when no secret fits; nothing while one does."""
    if assistant.widened:
        return "No secret fits these responses. Going on with the wider list of queries."
    if assistant.candidates:
        return ""
    noun = notation_of(assistant.rules).noun
    for cause in other_forms(assistant, (query for query, _ in assistant.history)):
        return f"No {noun} fits these responses: {cause}."
    lines = [f"No {noun} fits these responses: one is mistyped, or the secret is unlisted."]
    lines += [proposal(*numbered, noun) for numbered in enumerate(assistant.corrections, 1)]
    lines.append(f"If all are right, --queries FILE adds the {noun}s of a fuller list.")
    if probe := assistant.probe:
        lines.append(f"Without one, ask {probe} for its untried letters: type {probe}=RESPONSE.")
    return "\n".join(lines)


def proposal(number: int, correction: Correction, noun: str) -> str:
    query, typed, meant = correction.query, correction.typed, correction.response
    words = f"{counted(len(correction.words), noun)}: {first_of(correction.words, 3)}"
    lead = "Most likely," if number == 1 else f"Or (fix {number}),"
    return f"{lead} {query}={typed} should be {meant}, which leaves {words}"
