"""What a release says of itself, and what is checked of it once it is installed."""

import re

from melbot import __version__
from tools.manual.interface import commands


def test_the_citation_names_this_version(project):
    assert f"version: {__version__}" in (project / "CITATION.cff").read_text().splitlines()


def test_ci_runs_every_command_from_the_wheel(project):
    script = (project / ".ci/every-command").read_text(encoding="utf-8")
    assert set(re.findall(r"^(?:expect '.*' )?melbot (\w+)", script, re.M)) == set(commands())
