"""`melbot play`."""

from melbot.cli import options as o
from melbot.cli.output import examples
from melbot.console.terminal import Terminal

EXAMPLES = examples(
    "melbot play",
    "melbot play --rules wordle --game 42",
    "melbot play --rules wordle-hard --words answers.txt --queries guesses.txt",
)


def command(
    rules: o.Rules = "melbot",
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    game: o.GameNumber = None,
    max_queries: o.MaxQueries = None,
    plain: o.Plain = False,
) -> None:
    """Play in the terminal, then see your moves beside the solver's."""
    from melbot.cli.inputs import keep_input_free, read_inputs
    from melbot.console.playing import PlayPrompt
    from melbot.play import Game

    keep_input_free(words, queries)
    inputs = read_inputs(words, rules, queries, length, header)
    started = Game(inputs.words, **inputs.keywords(), max_queries=max_queries, number=game)
    PlayPrompt(started, Terminal(plain)).run()
