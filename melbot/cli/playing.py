"""The commands that play one round at a time."""

from contextlib import nullcontext
from enum import Enum
from typing import Annotated

import typer

import melbot
from melbot.cli import options as o
from melbot.cli.inputs import (
    keep_input_free,
    read_inputs,
    read_list,
    read_model,
    read_rules,
    weighted_model,
)
from melbot.cli.output import notice, print_json
from melbot.cli.search import searching
from melbot.console.terminal import Terminal
from melbot.core.errors import MelbotError
from melbot.progress import working
from melbot.words import WordList

Turns = Annotated[
    list[str] | None,
    typer.Argument(metavar="QUERY=RESPONSE", help="The round so far.", show_default=False),
]
SecretLength = Annotated[
    int | None, typer.Option("--length", metavar="N", help="The secret's length.")
]
Once = Annotated[bool, o.flag("--json", help="Print one suggestion as JSON, and end.")]
TRY_EXACT = "--exact goes on to prove those, which for a first move can take hours."


class SolverName(str, Enum):
    hints = "hints"
    tree = "tree"
    frequency = "frequency"
    elimination = "elimination"


def play(
    context: typer.Context,
    rules: o.Rules = "melbot",
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    weighted: o.Weighted = False,
    game: o.GameNumber = None,
    max_queries: o.MaxQueries = None,
    plain: o.Plain = False,
) -> None:
    """Play in the terminal, then see your moves beside the solver's.

    Examples:
        melbot play
        melbot play --rules wordle --game 42
        melbot play --rules wordle-hard --words answers.txt --queries guesses.txt
    """
    from melbot.console.playing import PlayPrompt
    from melbot.play import Game

    keep_input_free(words, queries)
    inputs = read_inputs(words, rules, queries, length, header, weighted, language, symbols)
    started = Game(inputs.words, **inputs.keywords(), max_queries=max_queries, number=game)
    PlayPrompt(started, Terminal(plain), o.as_given(context, but=("game", "plain"))).run()


def assist(
    turns: Turns = None,
    rules: o.AnyRules = None,
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: SecretLength = None,
    header: o.Header = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    weighted: o.Weighted = False,
    model: o.SavedModel = None,
    max_queries: o.MaxQueries = None,
    exact: Annotated[
        bool, o.flag("--exact", help="Search for the best query, and say whether it is proven.")
    ] = False,
    time_limit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="With --exact, for each query; 10 by default."),
    ] = None,
    plain: o.Plain = False,
    as_json: Once = False,
) -> None:
    """Suggest the next word for a game that you are playing elsewhere.

    Examples:
        melbot assist --rules wordle
        melbot assist --rules wordle crane=BYBBG --json
        melbot assist --rules wordle crane=BYBBB --exact
        melbot assist --words counts.csv --weighted
        melbot assist --length 8 --model model.json
    """
    from melbot.console.assisting import AssistPrompt, advice, tell_turn, trouble
    from melbot.model.model import relettered
    from melbot.play import Assistant

    if not as_json:
        keep_input_free(words, queries, model)
    if time_limit is not None and not exact:
        raise MelbotError("--time-limit is for the search: add --exact")
    terminal = Terminal(plain or as_json)
    options = o.given(max_queries=max_queries, exact=exact, time_limit=time_limit)
    if model is None:
        inputs = read_inputs(
            words, rules or "melbot", queries, length, header, weighted, language, symbols
        )
        assistant = Assistant(inputs.words, **inputs.keywords(), **options)
    elif words is not None:
        raise MelbotError("a model has its own secrets: leave out --words, or --model")
    else:
        with terminal.working("Reading the model"):
            saved = melbot.load(model, rules=None if rules is None else read_rules(rules))
        saved = relettered(saved, language, symbols)
        saved = weighted_model(saved) if weighted else saved
        more = None if queries is None else read_list(queries, alphabet=saved.problem.alphabet)
        assistant = Assistant.from_model(saved, queries=more, length=length, **options)
    for turn in turns or ():
        for warning in tell_turn(assistant, turn):
            notice(warning)
    with searching() if exact else nullcontext():
        if as_json:
            if message := trouble(assistant):
                notice(message)
            print_json(advice(assistant))
        else:
            AssistPrompt(assistant, terminal).run()


def review(
    turns: Annotated[
        list[str],
        typer.Argument(
            metavar="QUERY=RESPONSE",
            help="The round, finished or not. With --secret, the queries alone.",
            show_default=False,
        ),
    ],
    secret: Annotated[
        str | None, typer.Option(metavar="WORD", help="Work out the responses from this secret.")
    ] = None,
    rules: o.Rules = "melbot",
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: SecretLength = None,
    header: o.Header = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    weighted: o.Weighted = False,
    max_queries: o.MaxQueries = None,
    exact: Annotated[
        bool, o.flag("--exact", help="Prove every figure, however long that takes.")
    ] = False,
    as_json: o.Json = False,
) -> None:
    """Judge a round: the best query at each turn, what your move cost, and your luck.

    Examples:
        melbot review --rules wordle crane=BYBBB moist=BBBBB
        melbot review --rules wordle --secret facet slate twerp facet
        melbot review --secret violation selective violation --exact --json
    """
    from melbot.console.assisting import tell_round
    from melbot.play import Assistant

    inputs = read_inputs(words, rules, queries, length, header, weighted, language, symbols)
    assistant = Assistant(inputs.words, **inputs.keywords(), max_queries=max_queries)
    for warning in tell_round(assistant, turns, secret):
        notice(warning)
    with searching(), working("Reviewing"):
        judged = assistant.review(secret=secret, exact=exact)
    if as_json:
        print_json(judged.to_dict())
    else:
        print(judged if judged.proven or exact else f"{judged}\n{TRY_EXACT}")


def solve(
    word: Annotated[
        str | None, typer.Argument(metavar="[WORD]", help="Any allowed word.", show_default=False)
    ] = None,
    game: o.GameNumber = None,
    solver: Annotated[
        SolverName | None,
        typer.Option(
            help="The game's hints (the default), the tree of melbot fit, or a classic solver.",
            show_default=False,
        ),
    ] = None,
    model: o.SavedModel = None,
    rules: o.AnyRules = None,
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    weighted: o.Weighted = False,
    max_queries: o.MaxQueries = None,
    plain: o.Plain = False,
) -> None:
    """Watch a solver play one round, step by step.

    Examples:
        melbot solve violation
        melbot solve --model model.json
        melbot solve --rules wordle --game 42 --solver frequency
        melbot solve perch --rules wordle --solver elimination --max-queries 12
    """
    from melbot.console.watching import watch
    from melbot.problem import make_problem

    if word is not None and game is not None:
        raise MelbotError("give the secret as WORD or as --game N, not both")
    if model is None:
        inputs = read_inputs(
            words, rules or "melbot", queries, length, header, weighted, language, symbols
        )
        problem = make_problem(inputs.words, **inputs.keywords(), max_queries=max_queries)
        listed, name, saved = inputs.words, (solver or SolverName.hints).value, None
    elif solver not in (None, SolverName.tree) or {words, queries, length, max_queries} != {None}:
        raise MelbotError(
            "a model has its own tree, words and limit: leave out --model, or else "
            "--solver, --words, --queries, --length and --max-queries"
        )
    else:
        saved = read_model(model, rules, language, symbols)
        saved = weighted_model(saved) if weighted else saved
        problem, listed, name = saved.problem, WordList(saved.secrets), model
    watch(
        Terminal(plain, prompts=False), problem, listed, name, saved, game if word is None else word
    )
