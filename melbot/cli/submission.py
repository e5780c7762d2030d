"""`melbot submission`."""

from melbot.cli import options as o
from melbot.cli.output import examples

EXAMPLES = examples(
    "melbot submission -o submit.py",
    "melbot submission --lookahead full --width 8 -o submit.py",
)


def command(
    criterion: o.Criterion = None,
    lookahead: o.Lookahead = None,
    width: o.Width = None,
    balance: o.Balance = None,
    max_queries: o.MaxQueries = None,
    output: o.Output = "-",
) -> None:
    """Write a single-file submit.py, with these options as the defaults of its my_fit."""
    from melbot.cli.inputs import read_criterion
    from melbot.files import write_text
    from melbot.submission import make_submission

    defaults = o.given(
        criterion=criterion and read_criterion(criterion),
        lookahead=o.parse_lookahead(lookahead),
        width=width,
        balance=balance,
        max_queries=max_queries,
    )
    write_text(output, make_submission(**defaults))
