"""Whole scripts against a naive reading of the protocol, and against the official answers."""

import random
import re
from functools import cache

import pytest


@cache
def naive_response(query, secret):
    """By counting, as the course states the rule."""
    wrong = [at for at in range(len(query)) if query[at] != secret[at]]
    signs = ["+"] * len(query)
    for at in wrong:
        spare = sum(secret[other] == query[at] for other in wrong)
        used = sum(query[other] == query[at] for other in wrong if other < at)
        signs[at] = "|" if used < spare else "/"
    return "".join(signs)


class BadLineError(Exception):
    pass


class Oracle:
    """Holds the output, the lines of the duplicates and the line of the error, if any."""

    def __init__(self, text):
        self.rows = re.split("\r\n|\r|\n", re.sub(r"(\r\n|\r|\n)\Z", "", text))
        self.number, self.printed, self.duplicates, self.bad_line = 0, [], [], None
        self.words, self.history, self.attempts = set(), [], 0
        try:
            self.play()
        except BadLineError:
            self.bad_line = self.number
        self.output = "".join(f"{line}\n" for line in self.printed)

    def take(self, pattern=None):
        line = ""
        while not line and self.number < len(self.rows):
            line = self.rows[self.number].strip()
            self.number += 1
        self.require(pattern is None or re.fullmatch(pattern, line))
        return line

    def require(self, condition):
        if not condition:
            raise BadLineError

    def take_words(self):
        while (line := self.take()) and line[0] != "+":
            self.require(re.fullmatch(self.word, line))
            if line in self.words:
                self.duplicates.append(self.number)
            self.words.add(line)
        return line

    def fitting(self):
        fits = (w for w in self.words if all(naive_response(q, w) == r for q, r in self.history))
        return sorted(fits)

    def play(self):
        length = int(self.take("0*([1-9][0-9]{0,3}|10000)"))
        self.word = f"[-0-9A-Z_a-z]{{{length}}}"
        line = self.take_words()
        while line:
            if line == "+nuova_partita":
                self.secret, self.history = self.take(), []
                self.require(self.secret in self.words)
                self.attempts = int(self.take("0*[1-9][0-9]{0,17}"))
            elif line == "+stampa_filtrate":
                self.printed += self.fitting()
            elif line == "+inserisci_inizio":
                self.require(self.take_words() == "+inserisci_fine")
            else:
                self.ask(line)
            line = self.take()

    def ask(self, query):
        self.require(self.attempts and re.fullmatch(self.word, query))
        if query not in self.words:
            self.printed.append("not_exists")
        elif query == self.secret:
            self.printed.append("ok")
            self.attempts = 0
        else:
            self.history.append((query, naive_response(query, self.secret)))
            self.attempts -= 1
            self.printed += [self.history[-1][1], len(self.fitting())]
            self.printed += [] if self.attempts else ["ko"]


def line_in(message):
    match = re.match(r"line (\d+): \S", message)
    return match and int(match[1])


def assert_agrees(result, oracle):
    assert result.output == oracle.output
    assert (line_in(result.error), bool(result.error)) == (oracle.bad_line, bool(oracle.bad_line))
    assert list(filter(None, map(line_in, result.notices))) == oracle.duplicates[:100]


def seeds(quick, thorough):
    """A few seeds on every run, and the rest among the slow tests."""
    rest = pytest.param(range(quick, thorough), marks=pytest.mark.slow)
    return pytest.mark.parametrize("seeds", [range(quick), rest], ids=["first", "rest"])


@seeds(30, 150)
@pytest.mark.usefixtures("thresholds")
def test_random_scripts(run, random_script, seeds):
    for seed in seeds:
        script = "\n".join(random_script(seed)) + "\n"
        oracle = Oracle(script)
        assert oracle.bad_line is None
        assert_agrees(run(script, piece=[7, 100, 10**6][seed % 3]), oracle)


def mutated(lines, rng):
    """Lines lost, repeated and swapped; then a byte or two changed, or the end cut off."""
    one, other = rng.randrange(len(lines)), rng.randrange(len(lines))
    match rng.randrange(5):
        case 0:
            del lines[one]
        case 1:
            lines.insert(one, lines[other])
        case 2:
            lines[one], lines[other] = lines[other], lines[one]
    data = bytearray("\n".join(lines).encode())
    for _ in range(rng.choice([0, 0, 1, 2])):
        at = rng.randrange(len(data))
        data[at : at + rng.randrange(2)] = rng.sample(b"\n\n\r \t+a0-.\0\x1b\xc3\x80", 1)
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.2 else data)


@seeds(100, 600)
def test_mutated_scripts_get_the_right_output_and_blame_the_right_line(run, random_script, seeds):
    refused = 0
    for seed in seeds:
        rng = random.Random(seed)
        script = mutated(random_script(seed), rng)
        result = run(script, piece=rng.choice([5, 64, 10**6]))
        assert_agrees(result, Oracle(script.decode(errors="replace")))
        assert result.error.isprintable()
        refused += bool(result.error)
    assert 1 / 6 < refused / len(seeds) < 5 / 6


def test_reference_pairs(run, shared):
    scripts = sorted((shared / "data" / "wordchecker").glob("*.in"))
    assert scripts
    for script in scripts:
        result = run(script.read_bytes())
        same = result.output.encode() == script.with_suffix(".out").read_bytes()
        assert same and not result.error, script.name
