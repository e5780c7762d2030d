import io
import re
import sys

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = [
    pytest.mark.slow,  # Each test waits for a program in a terminal of its own.
    pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal"),
]

PROMPT = "> "
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


class Session:
    """`melbot` in a pseudo-terminal, waiting at its prompt."""

    def __init__(self, arguments, environment):
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "melbot", *map(str, arguments)],
            env=environment,
            encoding="utf-8",
            codec_errors="surrogateescape",
            timeout=30,
        )
        self.child.logfile_read = self.screen = io.StringIO()
        self.child.expect_exact(PROMPT)

    def type(self, line):
        """What the line brings forth, without its colours."""
        self.child.sendline(line)
        self.child.expect_exact(PROMPT)
        return ESCAPE.sub("", self.child.before)

    def end(self, keys):
        self.child.send(keys)
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert "Traceback" not in self.screen.getvalue()
        return self.child.exitstatus


@pytest.fixture
def start(environment, fruit):
    sessions = []

    def start(*arguments, **variables):
        sessions.append(Session([*arguments, "--words", fruit], environment | variables))
        return sessions[-1]

    yield start
    for session in sessions:
        session.child.close(force=True)


def test_colour_comes_with_marks_that_say_the_same(start):
    session = start("play", "--rules", "wordle", "--game", 1)
    assert " l  e  m  o  n   o#o##" in session.type("lemon")
    assert len(set(re.findall(r"\x1b\[48;5;\d+m", session.screen.getvalue()))) == 2
    assert "Hint: melon" in session.type("hint")
    assert "You won in 2 queries" in session.type("melon")
    assert "Game 3 of 6" in session.type("load 3")
    assert session.end("quit\n") == 0


@pytest.mark.parametrize(
    ("options", "variables"), [(["--plain"], {}), ([], {"NO_COLOR": "1"}), ([], {"TERM": "dumb"})]
)
def test_plain_text_has_no_escapes(start, options, variables):
    session = start("play", "--rules", "wordle", "--game", 1, *options, **variables)
    assert "lemon  o#o##" in session.type("lemon")
    assert "The word was melon" in session.type("melon")
    session.end("quit\n")
    assert "\x1b" not in session.screen.getvalue()


def test_long_lines_break_between_words(start):
    lines = start("assist", COLUMNS="30").type("help").splitlines()
    assert max(map(len, lines)) <= 30
    assert "correction," in " ".join(lines).split()


def test_assist_leads_to_the_secret(start):
    session = start("assist", "--rules", "wordle")
    assert "should be YGYGG" in session.type("lemon=YGYGY")
    assert "6 candidates" in session.type("undo")
    assert "Suggestion: melon" in session.type("lemon 🟨🟩🟨🟩🟩")
    assert "Solved in 2 queries: melon" in session.type("22222")
    assert session.end("quit\n") == 0


@pytest.mark.parametrize("options", [[], ["--plain"]])
@pytest.mark.parametrize("command", ["play", "assist"])
@pytest.mark.parametrize(("key", "status"), [("\x03", 130), ("\x04", 0)])
def test_ctrl_c_and_ctrl_d_quit_even_after_undecodable_input(start, options, command, key, status):
    session = start(command, *options)
    assert "error: " in session.type("a\udcff\udcfez")
    assert session.end(key) == status
