"""The files of a kit, tried out before any is written."""

import inspect
import re
import textwrap
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template

from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.grading.arguments import MEMORY, TIME_LIMIT
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.passwords import Passwords
from melbot.grading.downloads.submissions import work_at
from melbot.grading.grader import Submission
from melbot.grading.sandbox.confinement import obstacle
from melbot.grading.sandbox.processes import Limits
from melbot.kit.excerpts import excerpt
from melbot.rules.own_file import file_of
from melbot.tables import TextTable, markdown_text
from melbot.text import counted, one_line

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


def kit_files(assignment: Assignment, limits: Limits) -> dict[str, str]:
    """Each file's name and its text."""
    starter = _rewritten("starter.py", "submit.py", assignment, limits)
    # A copy of the rules may lack something that stood beside their file.
    work, usual = work_at("submit.py"), Limits(is_confined=not obstacle())
    tried = Submission(work, assignment, usual, Passwords(), {}, 0, starter.encode(), record=True)
    tried.run_trial()
    if tried.failure:
        raise MelbotError(
            f"the starter fails with a copy of the rules, {tried.failure}. The rules must stand in "
            "one file, and need nothing but Python, numpy and Melbot"
        )
    file = file_of(rules := assignment.problem.rules)
    texts = {
        "README.md": _statement(assignment, limits, tried.trials[0].asked),
        "submit.py": starter,
        "words.txt": "\n".join(assignment.words),
        "queries.txt": "\n".join(assignment.others),
        "rules.py": file and excerpt(file, type(rules).__name__, stands_alone=False),
    }
    return {name: text.rstrip("\n") + "\n" for name, text in texts.items() if text}


def solution_for(assignment: Assignment, limits: Limits) -> str:
    source = _rewritten("solution.py", "solution.py", assignment, limits)
    constants = f"WIDTH = {SOLUTION_WIDTH}\nMAX_QUERIES = {assignment.problem.max_queries}"
    source = re.sub("WIDTH = 1\nMAX_QUERIES = .*", constants, source)
    return source if assignment.is_the_courses else source + ANY_TABLE


def _rewritten(ours: str, theirs: str, assignment: Assignment, limits: Limits) -> str:
    """One of our two submissions, for the assignment's game and under its new name."""
    command = f"{_command(assignment, limits)} {theirs}"
    source = _text_of(ours).replace("python eval/validate.py --submit my_submit.py", command)
    if assignment.others:
        source = source.replace("words: list[str], verbose", "words, queries, verbose")
        source = source.replace("queries = words  # What", "# `queries` is what")
    if assignment.is_the_courses:
        return source
    kind = type(rules := assignment.problem.rules)
    needed = excerpt(
        file_of(rules) or Path(inspect.getfile(kind)), kind.__name__, stands_alone=True
    )
    own_rules = ANY_RULES.format(definitions=textwrap.indent(needed, "    "), name=kind.__name__)
    return source.partition(RULES_HEADING)[0] + RULES_HEADING + own_rules


def _command(assignment: Assignment, limits: Limits) -> str:
    """What grades the file that follows it, with each flag that is not at its default."""
    problem, rules = assignment.problem, assignment.problem.rules
    name = f"rules.py:{type(rules).__name__}" if file_of(rules) else rules.name
    is_needed = {
        "--symbols": problem.alphabet.symbols,
        f"--rules {name}": not assignment.is_the_courses,
        "--queries queries.txt": assignment.others,
        f"--language {problem.alphabet.language}": problem.alphabet.language,
        f"--max-queries {problem.max_queries}": problem.max_queries != rules.max_queries,
        f"--time-limit {limits.time_limit:g}": limits.time_limit != TIME_LIMIT,
        f"--memory {limits.memory:g}": limits.memory != MEMORY,
    }
    return " ".join(["melbot grade words.txt", *filter(is_needed.get, is_needed), "--submit"])


def _statement(assignment: Assignment, limits: Limits, asked: dict[str, Any]) -> str:
    """Its worked round is a middling one of those that the starter `asked`."""
    problem, rules = assignment.problem, assignment.problem.rules
    won = [path for secret, path in asked.items() if path[-1] == secret]
    *_, secret = middling = sorted(won, key=len)[len(won) // 2]
    turns = [[query, rules.respond(query, secret)] for query in middling]
    about = (file_of(rules) and type(rules).__doc__) or problem.notation.about
    return Template(_text_of("statement.md"), undefined=StrictUndefined).render(
        assignment=assignment,
        limits=limits,
        name=markdown_text(one_line(rules.name)),
        about=inspect.cleandoc(about or "Each query gets a response."),
        secret=markdown_text(one_line(secret)),
        blank=mask("", secret),
        worked_round=TextTable(["Query", "Response"], turns, left=(0, 1)),
        command=_command(assignment, limits),
        counted=counted,
    )


def _text_of(name: str) -> str:
    return files("melbot.kit").joinpath(name).read_text(encoding="utf-8")
