import io
import random
import sys
from typing import NamedTuple

import pytest

from melbot import MelbotError
from melbot.wordchecker import checker, clues, shelves
from melbot.wordchecker.protocol import answer

SYMBOLS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"


class Result(NamedTuple):
    output: str
    notices: list
    error: str = ""


@pytest.fixture(scope="session")
def run():
    """Answers a script in this process. At most `piece` bytes of it arrive at a time."""

    def run(script, piece=sys.maxsize):
        source = io.BytesIO(script.encode() if isinstance(script, str) else script)
        output, notices, error = io.BytesIO(), [], ""
        try:
            answer(lambda size: source.read(min(size, piece)), output, notices.append)
        except MelbotError as refusal:
            error = str(refusal)
        return Result(output.getvalue().decode(), notices, error)

    return run


@pytest.fixture(params=["as shipped", "tiny thresholds"])
def thresholds(request, monkeypatch):
    """With tiny ones, a few words take the paths of millions: shelves, blocks, lazy pools."""
    if request.param == "tiny thresholds":
        monkeypatch.setattr(shelves, "SMALL", 0)
        monkeypatch.setattr(shelves, "BLOCK", 16)
        monkeypatch.setattr(clues, "BLOCK", 16)
        monkeypatch.setattr(checker, "FEW", 0)


@pytest.fixture(scope="session")
def random_script():
    """Makes a valid script's lines from a seed. Words are alike, so that many stay candidates."""

    def random_script(seed):
        rng = random.Random(seed)
        length = rng.choice([1, 2, 3, 4, 5, 5, 7, 8, 9, 16, 17, 70])
        symbols = rng.sample(SYMBOLS, rng.choice([2, 3, 5, 12, 64]))
        words = ["".join(rng.choices(symbols, k=length))]

        def fresh():
            word = list(rng.choice(words))
            for _ in range(rng.choice([1, 2, length])):
                word[rng.randrange(length)] = rng.choice(symbols)
            return "".join(word)

        def added(count):
            words.extend(fresh() for _ in range(count))
            return words[len(words) - count :]

        def other_commands():
            while rng.random() < 0.4:
                if rng.random() < 0.5:
                    yield "+stampa_filtrate"
                else:
                    batch = added(rng.choice([0, 1, 2, 20]))
                    yield from ("+inserisci_inizio", *batch, "+inserisci_fine")

        lines = [str(length), words[0], *added(rng.choice([0, 5, 100])), *other_commands()]
        for _ in range(rng.randint(1, 4)):
            secret, attempts = rng.choice(words), rng.randint(1, 8)
            lines += ["+nuova_partita", secret, str(attempts)]
            while attempts and rng.random() < 0.97:
                lines += other_commands()
                query = rng.choice(words) if rng.random() < 0.8 else fresh()
                lines.append(query)
                attempts = 0 if query == secret else attempts - (query in words)
            lines += other_commands()
        return lines

    return random_script
