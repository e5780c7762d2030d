"""The files of a kit, tried out before any is written."""

import inspect
import shlex
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.core.settings import Settings
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.submissions import Student, Work
from melbot.grading.grader import Submission
from melbot.grading.sandbox.confinement import obstacle
from melbot.grading.sandbox.processes import Limits
from melbot.kit import submissions
from melbot.kit.excerpts import excerpt
from melbot.model.fitting import fit_problem
from melbot.problem import make_problem
from melbot.problem.options import in_characters
from melbot.rules.own_file import file_of
from melbot.tables import TextTable, markdown_text
from melbot.text import counted, one_line

WORDS, QUERIES, RULES, STARTER = "words.txt", "queries.txt", "rules.py", "submit.py"
# The worked round needs no more secrets than these to be a typical one.
EXAMPLE_WORDS = 1000


class Kit:
    def __init__(self, assignment: Assignment, limits: Limits) -> None:
        self._assignment, self._limits = assignment, limits
        self._problem = assignment.problem
        self._rules_file = file_of(self._problem.rules)

    def files(self) -> dict[str, str]:
        """Each file's name and its text."""
        lists = {WORDS: self._assignment.words, QUERIES: self._assignment.others}
        texts = {name: "\n".join(words) + "\n" for name, words in lists.items() if words}
        if self._rules_file:
            name = type(self._problem.rules).__name__
            texts[RULES] = excerpt(self._rules_file, name, stands_alone=False) + "\n"
        starter = submissions.starter(self._assignment, self._rules_file, self._command(STARTER))
        self._try_out(starter)
        return {"README.md": self._statement(), STARTER: starter, **texts}

    def solution(self) -> str:
        command = self._command("solution.py")
        return submissions.solution(self._assignment, self._rules_file, command)

    def _command(self, submit: str) -> str:
        """What grades a file on the kit's lists, with each flag that is not at its default."""
        problem, limits, usual = self._problem, self._limits, Limits()
        rules = (
            f"{RULES}:{type(problem.rules).__name__}" if self._rules_file else problem.rules.name
        )
        flags = {
            "--rules": rules != "melbot" and rules,
            "--queries": self._assignment.others and QUERIES,
            "--language": problem.alphabet.language,
            "--max-queries": problem.max_queries != problem.rules.max_queries
            and problem.max_queries,
            "--time-limit": limits.time_limit != usual.time_limit and f"{limits.time_limit:g}",
            "--memory": limits.memory != usual.memory and f"{limits.memory:g}",
            "--submit": submit,
        }
        given = [str(part) for flag in flags.items() if flag[1] for part in flag]
        symbols = ["--symbols"] * problem.alphabet.symbols
        return shlex.join(["melbot", "grade", WORDS, *symbols, *given])

    def _try_out(self, starter: str) -> None:
        """A copy of the rules may lack something that stood beside their file."""
        limits = Limits(is_confined=not obstacle())
        work = Work(STARTER, Student("starter"))
        tried = Submission(work, self._assignment, limits, source=starter.encode())
        if error := tried.grade_trials(1, course=False).error:
            raise MelbotError(
                f"the starter fails with a copy of the rules, {error}. The rules must stand in one "
                "file, and need nothing but Python, numpy and Melbot"
            )

    def _statement(self) -> str:
        problem, environment = self._problem, Environment(undefined=StrictUndefined)
        environment.filters["literal"] = lambda text: markdown_text(one_line(text))
        template = files("melbot.kit").joinpath("statement.md").read_text(encoding="utf-8")
        *_, secret = path = self._worked_round()
        turns = [[query, problem.rules.respond(query, secret)] for query in path]
        own_words = self._rules_file and type(problem.rules).__doc__
        text = environment.from_string(template).render(
            problem=problem,
            rules=problem.rules,
            about=inspect.cleandoc(
                own_words or problem.notation.about or "Each query gets a response."
            ),
            secret=secret,
            path=path,
            blank=mask("", secret),
            worked_round=TextTable(["Query", "Response"], turns, left=(0, 1)).plain(),
            others=self._assignment.others,
            imports=self._assignment.rules_import,
            limits=self._limits,
            command=self._command(STARTER),
            counted=counted,
        )
        return text + "\n"

    def _worked_round(self) -> list[str]:
        """The queries of a round that is won, and of middling length."""
        problem = make_problem(
            in_characters(self._assignment.words[:EXAMPLE_WORDS]), rules=self._problem.rules
        )
        model = fit_problem(problem, Settings(lookahead=0, max_queries=self._problem.max_queries))
        won = [path for secret in model.secrets if (path := model.path(secret))[-1] == secret]
        return sorted(won, key=len)[len(won) // 2]
