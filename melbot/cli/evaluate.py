"""`melbot evaluate`."""

from melbot.cli import options as o
from melbot.cli.output import examples, save_and_report

EXAMPLES = examples("melbot evaluate model.json", "melbot evaluate model.json --json")


def command(model: o.ModelFile, rules: o.ModelRules = None, as_json: o.Json = False) -> None:
    """Play every secret of a model: the four figures, the spread, and what is lost."""
    from melbot.cli.inputs import read_model

    save_and_report(read_model(model, rules), None, as_json)
