"""The list that a class is graded on, and the one that it may see."""

import argparse
from typing import NamedTuple

from melbot.grading.assignment import Assignment
from melbot.grading.script import read_assignment
from melbot.words.word_list import is_built_in


class Lists(NamedTuple):
    """`public` is `graded` itself if that is no secret."""

    graded: Assignment
    public: Assignment | None

    @property
    def is_public(self) -> bool:
        return self.public is self.graded


def lists_for(args: argparse.Namespace, graded: Assignment) -> Lists:
    if args.public is None:
        is_public = args.dictionary is None or is_built_in(args.dictionary)
        return Lists(graded, graded if is_public else None)
    # It is read afresh, since the grading list's queries include its secrets.
    public, _ = read_assignment(argparse.Namespace(**vars(args) | {"dictionary": args.public}))
    return Lists(graded, graded if public.problem.secrets == graded.problem.secrets else public)
