"""`FILE#key`, wherever a command takes a list."""

import json
import subprocess
import sys

import pytest

LISTS = 'const answers = ["bear", "dear", "fear"], guesses = ["fade"];\n'


@pytest.fixture(autouse=True)
def lists(folder):
    (folder / "lists.js").write_text(LISTS)


def test_secrets_and_queries_from_one_file(melbot, folder):
    melbot("fit lists.js#answers --queries lists.js#guesses --rules wordle -o two.json")
    saved = json.loads((folder / "two.json").read_text())
    assert (saved["secrets"], saved["other_queries"]) == (["bear", "dear", "fear"], ["fade"])


@pytest.mark.parametrize(
    "line",
    ["fit lists.js#answers", "fit words.txt --queries lists.js#guesses", "words lists.js#answers"],
)
def test_the_file_of_a_key_is_not_overwritten(melbot, folder, line):
    assert "it is also an input" in melbot(f"{line} -o lists.js")[2]
    assert (folder / "lists.js").read_text() == LISTS


def test_standard_input_takes_a_key_too(melbot):
    assert melbot("words -- -#guesses", LISTS)[1] == "fade\n"
    assert "only one of the files" in melbot("solve --words -#answers --queries -#guesses")[2]
    assert "the prompt reads standard input" in melbot("play --words -#answers")[2]


def test_the_grader_takes_a_key_with_numpy_alone(project, folder):
    (folder / "lists.json").write_text('{"answers": ["bear", "dear", "fear"], "guesses": ["fade"]}')
    code = (
        "import runpy, sys; sys.modules.update(dict.fromkeys('chardet regex typer rich'.split()));"
        f"runpy.run_path({str(project / 'eval' / 'validate.py')!r}, run_name='__main__')"
    )
    line = [sys.executable, "-c", code, "lists.json#answers", "--trials", "1"]
    assert "lists.json#answers (3 words)" in subprocess.check_output(line, text=True)
