"""The starter and the solution, rewritten for an assignment's game."""

import inspect
import re
import textwrap
from importlib.resources import files
from pathlib import Path

from melbot.grading.assignment import Assignment
from melbot.kit.excerpts import excerpt
from melbot.rules import Rules

RULES_HEADING = "# ---- The rules ----\n"
# Enough lookahead to come within about a hundredth of the fast learner's total.
SOLUTION_WIDTH = 4
# The function keeps the rules' names apart from the submission's.
ANY_RULES = """

def make_rules():
{definitions}

    return {name}()


RULES = make_rules()
respond, allows = RULES.respond, RULES.allows
"""
ANY_TABLE = '''

def response_table(words: list[str], queries: list[str]) -> np.ndarray:
    """[secret, query] Every response as a number. A win is 0, whatever its response."""
    numbers: dict[str, int] = {}
    table = np.empty((len(words), len(queries)), dtype=np.uint32)
    for row, secret in zip(table, words):
        row[:] = [numbers.setdefault(respond(query, secret), len(numbers) + 1) for query in queries]
    np.fill_diagonal(table, 0)
    return table.astype(np.min_scalar_type(len(numbers)))
'''


def starter(assignment: Assignment, rules_file: Path | None, command: str) -> str:
    return _rewritten("starter.py", assignment, rules_file, command, "")


def solution(assignment: Assignment, rules_file: Path | None, command: str) -> str:
    source = _rewritten("solution.py", assignment, rules_file, command, ANY_TABLE)
    constants = {"WIDTH": SOLUTION_WIDTH, "MAX_QUERIES": assignment.problem.max_queries}
    for name, value in constants.items():
        source = re.sub(f"^{name} = .*", f"{name} = {value}", source, count=1, flags=re.M)
    return source


def _rewritten(
    name: str, assignment: Assignment, rules_file: Path | None, command: str, more: str
) -> str:
    source = files("melbot.kit").joinpath(name).read_text(encoding="utf-8")
    source = source.replace("python eval/validate.py --submit my_submit.py", command)
    if assignment.others:
        source = source.replace("words: list[str], verbose", "words, queries, verbose")
        source = source.replace("queries = words  # What", "# `queries` is what")
    if assignment.is_the_courses:
        return source
    rules = _standing_alone(assignment.problem.rules, rules_file)
    return source.partition(RULES_HEADING)[0] + RULES_HEADING + rules + more


def _standing_alone(rules: Rules, file: Path | None) -> str:
    kind = type(rules)
    definitions = excerpt(file or Path(inspect.getfile(kind)), kind.__name__, stands_alone=True)
    return ANY_RULES.format(definitions=textwrap.indent(definitions, "    "), name=kind.__name__)
