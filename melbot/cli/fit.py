"""`melbot fit`."""

from melbot.cli import options as o
from melbot.cli.output import examples, notice_stand_ins, save_and_report, working

EXAMPLES = examples(
    "melbot fit words.txt -o model.json",
    "melbot fit answers.txt --queries guesses.txt --rules wordle --first salet",
    "melbot fit --lookahead full --width 8 --json",
)


def command(
    words: o.Words = None,
    rules: o.Rules = "melbot",
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    first: o.First = None,
    max_queries: o.MaxQueries = None,
    criterion: o.Criterion = None,
    lookahead: o.Lookahead = None,
    width: o.Width = None,
    balance: o.Balance = None,
    output: o.ModelOutput = None,
    as_json: o.Json = False,
) -> None:
    """Learn a strategy in a moment, and print its figures."""
    from melbot.cli.endings import check_model_name
    from melbot.cli.inputs import read_criterion, read_inputs
    from melbot.files import check_writable
    from melbot.model import fit
    from melbot.words import normalize

    check_writable(output, inputs=[words, queries])
    check_model_name(output)
    inputs = read_inputs(words, rules, queries, length, header)
    learner = o.given(
        first=first and normalize(first),
        max_queries=max_queries,
        criterion=criterion and read_criterion(criterion),
        lookahead=o.parse_lookahead(lookahead),
        width=width,
        balance=balance,
    )
    with working("Learning"):
        model = fit(inputs.words, **inputs.keywords(), **learner)
    notice_stand_ins(model, first)
    save_and_report(model, output, as_json)
