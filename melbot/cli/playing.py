"""The commands that play one round at a time."""

from contextlib import nullcontext
from typing import Annotated, Literal

import typer

from melbot.cli import options as o
from melbot.cli.flags import RoundFlags, RoundOrModelFlags
from melbot.cli.inputs import (
    check_one_stdin,
    keep_input_free,
    read_inputs,
    read_list,
    read_played_model,
)
from melbot.cli.output import notice, print_json
from melbot.cli.search import Jobs, Memory, TimeLimit, parse_memory, searching
from melbot.console.terminal import Terminal
from melbot.core.errors import MelbotError
from melbot.files import MIB, source_name
from melbot.progress import working
from melbot.words.decoding import read_text

Turns = Annotated[
    list[str] | None,
    typer.Argument(metavar="QUERY=RESPONSE", help="The round so far.", show_default=False),
]
Once = Annotated[
    bool,
    o.flag(
        "--json",
        help="Print one suggestion as JSON, and end, with status 0 even if nothing fits. The "
        "keys are attributes of melbot.play.Assistant: suggestion, candidates, "
        "queries_left, solved, widened, follows_model and corrections; and where they "
        "apply, chances, follows_opening, proven, impossible and probe.",
    ),
]
MAX_GRID_BYTES = MIB
TRY_EXACT = "--exact goes on to prove those, which for a first move can take hours."


def play(
    *,
    context: typer.Context,
    flags: RoundFlags,
    game: o.GameNumber = None,
    plain: o.Plain = False,
) -> None:
    """Play in the terminal, then see your moves beside the solver's.

    At the prompt:

        WORD, ask WORD   ask it; the second form is for a word like hint
        hint             what the solver would ask; it costs no turn
        give up          end the game
        new, load N      start a random game, or game N
        help, quit       the end of input quits too, with status 0

    The prompt reads standard input, so the lists must be files. With --length,
    games are numbered among the secrets of that length. The grid at the end has
    green squares where Melbot showed a letter, and pegs in Mastermind. Your own
    rules have none.

    Examples:
        melbot play
        melbot play --rules wordle --game 42
        melbot play --rules wordle-hard --words answers.txt --queries guesses.txt
    """
    from melbot.console.playing import Playing
    from melbot.play import Game

    keep_input_free(flags.words, flags.queries)
    inputs = read_inputs(flags)
    started = Game(inputs.words, **inputs.keywords(), number=game)
    Playing(started, plain).run(o.as_given(context, but=("game", "plain")))


def assist(
    *,
    turns: Turns = None,
    flags: RoundOrModelFlags,
    model: o.SavedModel = None,
    opening: o.Opening = None,
    reject: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD",
            help="A word that the game refuses, which is then neither suggested nor a candidate; "
            "may be repeated.",
        ),
    ] = None,
    exact: Annotated[
        bool,
        o.flag(
            "--exact",
            help="Search for the best query, and say whether it is proven. With --model, the "
            "search takes over once you leave the tree.",
        ),
    ] = False,
    time_limit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="With --exact, for each query; 10 by default."),
    ] = None,
    jobs: Jobs = None,
    memory: Memory = None,
    plain: o.Plain = False,
    as_json: Once = False,
) -> None:
    """Suggest the next word for a game that you are playing elsewhere.

    At the prompt:

        RESPONSE         you asked the suggestion, and got this
        QUERY=RESPONSE   you asked another word, listed or not
        reject           the game refuses the suggestion; or reject WORD
        undo             take back the last response
        fix, fix N       take the first correction, or the Nth
        list             show all the candidates, commonest first
        new, new LENGTH  start another round
        help, quit       the end of input quits too, with status 0

    Case, spaces and commas do not matter in a response. In Wordle, it keeps to
    one row of this table, so that a 0 typed for an o is refused:

        absent           elsewhere   right place
        B X _ - .        Y           G
        _ - .            o           #
        /                |           +
        0                1           2
        ⬛ ⬜            🟨 🟦       🟩 🟧

    A Melbot mask has one of _ - . ? * for each hidden letter; with --symbols,
    only _. Under your own rules, type the response as respond gives it. With
    --model, the rules and lists are the model's, and --queries adds words.

    In Melbot, the secret's length comes from --length, the first mask, or your
    answer at the prompt. With --symbols, a query ends at the = where it is a
    listed word, or else as long as the secret.

    Examples:
        melbot assist --rules wordle
        melbot assist --rules wordle crane=BYBBG --json
        melbot assist --rules wordle crane=BYBBB --exact
        melbot assist --rules wordle --opening parse,clint --reject soare
        melbot assist --words counts.csv --weighted
        melbot assist --length 8 --model model.json
    """
    from melbot.console.assisting import Assisting, advice, trouble
    from melbot.play import Assistant
    from melbot.play.typed import reject_all, tell_turn

    if not as_json:
        keep_input_free(flags.words, flags.queries, model)
    limits = o.given(time_limit=time_limit, jobs=jobs, memory=parse_memory(memory))
    if limits and not exact:
        flag = next(iter(limits)).replace("_", "-")
        raise MelbotError(f"--{flag} is for the search: add --exact")
    manner = o.given(opening=o.parse_opening(opening), exact=exact, **limits)
    if model is None:
        inputs = read_inputs(flags)
        assistant = Assistant(inputs.words, **inputs.keywords(), **manner)
    elif flags.words is not None:
        raise MelbotError("a model has its own secrets: leave out --words, or --model")
    else:
        with Terminal(plain or as_json).working("Reading the model"):
            saved = read_played_model(model, flags)
        more = flags.queries and read_list(flags.queries, saved.problem.alphabet, flags.encoding)
        assistant = Assistant.from_model(
            saved, queries=more, length=flags.length, max_queries=flags.max_queries, **manner
        )
    notice(*reject_all(assistant, reject or ()))
    for turn in turns or ():
        notice(*tell_turn(assistant, turn))
    with searching() if exact else nullcontext():
        if as_json:
            notice(*filter(None, [trouble(assistant), assistant.opening_notice]))
            print_json(advice(assistant))
        else:
            Assisting(assistant, plain).run()


def review(
    *,
    turns: Annotated[
        list[str],
        typer.Argument(
            metavar="QUERY=RESPONSE",
            help="The round, finished or not. With --secret or a grid, the queries alone.",
            show_default=False,
        ),
    ],
    secret: Annotated[
        str | None, typer.Option(metavar="WORD", help="Work out the responses from this secret.")
    ] = None,
    grid: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Take the responses from shared squares, dark, light or high-contrast: a file, "
            "- for standard input, or the pasted text itself.",
        ),
    ] = None,
    flags: RoundFlags,
    exact: Annotated[
        bool, o.flag("--exact", help="Prove every figure, as far as the time limit allows.")
    ] = False,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    memory: Memory = None,
    as_json: o.Json = False,
) -> None:
    """Judge a round: the best query at each turn, what your move cost, and your luck.

    Responses are typed as for melbot assist. An unlisted query is taken as
    allowed, but one that the rules forbid is an error. The keys of --json are
    those of melbot.play.Review.

    Examples:
        melbot review --rules wordle crane=BYBBB moist=BBBBB
        melbot review --rules wordle --secret facet slate twerp facet
        melbot review --rules wordle --grid shared.txt slate twerp facet
        melbot review --secret violation selective violation --exact --time-limit 60 --json
    """
    from melbot.console.assisting import tell_round
    from melbot.play import Assistant

    check_one_stdin(flags.words, flags.queries, grid)
    inputs = read_inputs(flags)
    assistant = Assistant(inputs.words, **inputs.keywords())
    notice(*tell_round(assistant, turns, secret, read_grid(grid) if grid else ""))
    with searching(), working("Reviewing"):
        judged = assistant.review(
            secret=secret,
            exact=exact,
            time_limit=time_limit,
            jobs=jobs,
            memory=parse_memory(memory),
        )
    if as_json:
        print_json(judged.to_dict())
    else:
        print(judged if judged.proven or exact else f"{judged}\n{TRY_EXACT}")


def read_grid(source: str) -> str:
    """The text of a grid, which `source` is or names."""
    from melbot.play.grid import grid_rows

    if grid_rows(source) or "\n" in source:
        return source
    text, _ = read_text(source, MAX_GRID_BYTES)
    if not grid_rows(text):
        raise MelbotError(f"{source_name(source)} has no row of coloured squares")
    return text


def solve(
    *,
    word: Annotated[
        str | None, typer.Argument(metavar="[WORD]", help="Any allowed word.", show_default=False)
    ] = None,
    game: o.GameNumber = None,
    solver: Annotated[
        Literal["hints", "tree", "frequency", "elimination"] | None,
        typer.Option(
            metavar="NAME",
            help="hints for the game's hints (the default), tree for the tree of melbot fit, "
            "or a classic solver: frequency or elimination.",
            show_default=False,
        ),
    ] = None,
    model: o.SavedModel = None,
    flags: RoundOrModelFlags,
    plain: o.Plain = False,
) -> None:
    """Watch a solver play one round, step by step.

    Without WORD or --game, the secret is a random one. WORD may be any word
    that can be asked. If it is no secret, the solver plays for as long as a
    secret fits, and the assistant goes on from there.

    Known gives the letters in place, and then what else the responses say.
    Under your own rules it gives the letters that all candidates share.

    With --model, the rules, words and limit are the model's, and the games are
    numbered in alphabetical order.

    Examples:
        melbot solve violation
        melbot solve --model model.json
        melbot solve --rules wordle --game 42 --solver frequency
        melbot solve perch --rules wordle --solver elimination --max-queries 12
    """
    from melbot.console.watching import Watching
    from melbot.play import Game
    from melbot.play.round import game_of

    own_game = {flags.words, flags.queries, flags.length, flags.max_queries}
    if word is not None and game is not None:
        raise MelbotError("give the secret as WORD or as --game N, not both")
    if model is None:
        inputs, saved = read_inputs(flags), None
        started = Game(inputs.words, **inputs.keywords(), number=game)
    elif solver not in (None, "tree") or own_game != {None}:
        raise MelbotError(
            "a model has its own tree, words and limit: leave out --model, or else "
            "--solver, --words, --queries, --length and --max-queries"
        )
    else:
        saved = read_played_model(model, flags)
        started = Game(**game_of(saved), number=game)
    Watching(started, plain).run(word, model or solver or "hints", saved)
