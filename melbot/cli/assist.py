"""`melbot assist`."""

from typing import TYPE_CHECKING, Annotated

import typer

from melbot.cli import options as o
from melbot.cli.output import examples, notice, print_json
from melbot.console.terminal import Terminal
from melbot.core.errors import MelbotError

if TYPE_CHECKING:
    from melbot.play import Assistant

EXAMPLES = examples(
    "melbot assist --rules wordle",
    "melbot assist --rules wordle crane=BYBBG --json",
    "melbot assist --length 8 --model model.json",
)

Turns = Annotated[
    list[str] | None,
    typer.Argument(metavar="QUERY=RESPONSE", help="The round so far.", show_default=False),
]
SecretLength = Annotated[
    int | None, typer.Option("--length", metavar="N", help="The secret's length.")
]
Once = Annotated[bool, o.flag("--json", help="Print one suggestion as JSON, and end.")]


def command(
    turns: Turns = None,
    rules: o.AnyRules = None,
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: SecretLength = None,
    header: o.Header = None,
    model: o.SavedModel = None,
    max_queries: o.MaxQueries = None,
    plain: o.Plain = False,
    as_json: Once = False,
) -> None:
    """Suggest the next word for a game that you are playing elsewhere."""
    from melbot.cli.inputs import keep_input_free, read_inputs, read_list, read_rules
    from melbot.console.assisting import AssistPrompt
    from melbot.model import load
    from melbot.play import Assistant

    if not as_json:
        keep_input_free(words, queries, model)
    terminal = Terminal(plain or as_json)
    if model is None:
        inputs = read_inputs(words, rules or "melbot", queries, length, header)
        assistant = Assistant(inputs.words, **inputs.keywords(), max_queries=max_queries)
    elif words is not None:
        raise MelbotError("a model has its own secrets: leave out --words, or --model")
    else:
        with terminal.working("Reading the model"):
            saved = load(model, rules=None if rules is None else read_rules(rules))
        more = None if queries is None else read_list(queries)
        assistant = Assistant.from_model(
            saved, queries=more, length=length, max_queries=max_queries
        )
    for turn in turns or ():
        tell(assistant, turn)
    if as_json:
        report(assistant)
    else:
        AssistPrompt(assistant, terminal).run()


def tell(assistant: "Assistant", turn: str) -> None:
    from melbot.console.assisting import unlisted
    from melbot.text import quoted

    query, equals, response = turn.partition("=")
    if not equals:
        raise MelbotError(f"{quoted(turn)} is not QUERY=RESPONSE; quote a response that has spaces")
    try:
        assistant.tell(query, response)
    except MelbotError as error:
        raise MelbotError(f"in {quoted(turn)}: {error}") from None
    for message in unlisted(assistant):
        notice(message)


def report(assistant: "Assistant") -> None:
    from melbot.console.assisting import trouble

    advice = {
        "suggestion": assistant.suggestion,
        "candidates": assistant.candidates,
        "queries_left": assistant.queries_left,
        "solved": assistant.solved,
        "widened": assistant.widened,
        "follows_model": assistant.follows_model,
        "corrections": [correction._asdict() for correction in assistant.corrections],
    }
    if message := trouble(assistant):
        notice(message)
    print_json(advice)
