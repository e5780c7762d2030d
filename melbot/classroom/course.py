"""What a class is graded on, what it may see of that, and what it is measured against."""

import argparse
import hashlib
from functools import cached_property

from melbot.classroom.reference import Reference, reference_for
from melbot.files import MIB, read_bytes
from melbot.grading.assignment import Assignment
from melbot.grading.script import read_assignment
from melbot.words.word_list import is_built_in

MAX_RULES = 16 * MIB


class Course:
    """`public` is the assignment that students may see. It is `graded` itself if `is_public`."""

    def __init__(self, args: argparse.Namespace, graded: Assignment) -> None:
        self.args, self.graded = args, graded
        if args.public is None:
            public, self.is_public = None, args.dictionary is None or is_built_in(args.dictionary)
        else:
            # It is read afresh, since the grading list's queries include its secrets.
            public = read_assignment(args, args.public)
            self.is_public = public.problem.secrets == graded.problem.secrets
        self.public = graded if self.is_public else public

    @cached_property
    def reference(self) -> Reference:
        graded = self.graded
        return reference_for(graded.problem, self.args.reference, graded.prefix_wins)

    @cached_property
    def terms(self) -> dict[str, str]:
        """Digests of all that the figures depend on, under the names that the teacher knows."""
        args, graded = self.args, self.graded
        own_file = args.rules.rpartition(":")[0]
        terms = {
            "the words": (graded.words, graded.others),
            "--public": self.public and self.public.words,
            "the rules": (graded.problem.rules.name, own_file and read_bytes(own_file, MAX_RULES)),
            "--reference": args.reference is None,  # Only its time is stored.
            "--max-queries": graded.problem.max_queries,
            "--trials": graded.trials,
            "--time-limit": float(args.time_limit),
            "--memory": float(args.memory),
            "--course": args.course,
            "--prefix-wins": args.prefix_wins,
            "--options": args.options,
        }
        return {name: digest(value) for name, value in terms.items()}


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
