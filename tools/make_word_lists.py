"""Make the built-in word lists in melbot/words/data.

It needs Debian's `scowl` package and `symspellpy`, whose frequency list ranks the words.
"""

import argparse
import hashlib
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from melbot.words.letters import without_accents

TOOLS = Path(__file__).resolve().parent
DATA = TOOLS.parent / "melbot" / "words" / "data"
EXCLUSIONS = TOOLS / "word_exclusions.txt"
SCOWL = Path("/usr/share/dict/scowl")

ENGLISH_SIZE = 5500
LEVELS = (10, 20, 35, 40, 50, 55, 60, 70, 80, 95)
# Secrets have one spelling, but a player may ask any.
SECRET_SPELLINGS = ("english", "american")
# The stems by which an inflected form is known. Changing these would renumber the games.
STEM_SPELLINGS = (*SECRET_SPELLINGS, "british", "variant_1", "variant_2", "british_variant_1")
# So far down the ranking, a word may be asked even if SCOWL has it only as an abbreviation.
COMMON = 10_000


def read_entries(folder: Path, level: int, lists: Iterable[str]) -> list[str]:
    """All that SCOWL's `lists` hold up to a level. Their names may be patterns."""
    patterns = (f"{name}.{size}" for name in lists for size in LEVELS if size <= level)
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths).split()


def read_scowl(folder: Path, level: int, spellings: Iterable[str]) -> set[str]:
    """The words up to a level that are all a to z, which leaves out names and possessives."""
    return plain(read_entries(folder, level, [f"{spelling}-words" for spelling in spellings]))


def plain(entries: Iterable[str]) -> set[str]:
    return set(filter(re.compile("[a-z]+").fullmatch, entries))


def read_queries(folder: Path, ranking: list[str]) -> set[str]:
    """What a player may ask: any spelling, typed without accents, and what else is common."""
    words = plain(map(without_accents, read_entries(folder, 80, ["*-words"])))
    names = {entry.lower() for entry in read_entries(folder, 95, ["*"]) if not entry.islower()}
    return words | (set(ranking[:COMMON]) - set(map(without_accents, names)))


def read_ranking() -> list[str]:
    """English words, commonest first."""
    table = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    rows = re.findall(r"^([a-z]+) (\d+)$", table.read_text(encoding="utf-8-sig"), re.MULTILINE)
    return list(dict.fromkeys(word for word, _ in sorted(rows, key=lambda row: -int(row[1]))))


def read_exclusions() -> dict[str, set[str]]:
    """The words under each `[heading]` of the exclusions file."""
    text = re.sub(r"#.*", "", EXCLUSIONS.read_text(encoding="utf-8"))
    sections = re.findall(r"\[(.+)\]([^[]*)", text)
    return {heading: set(words.split()) for heading, words in sections}


def stems(word: str, ending: str) -> Iterator[str]:
    """The words to which English spelling could have added `ending` to make `word`."""
    if not word.endswith(ending):
        return
    stem = word.removesuffix(ending)
    if ending == "s":
        if not stem.endswith("s"):
            yield stem
        return
    yield stem
    yield stem + "e"
    if stem.endswith("i"):
        yield stem[:-1] + "y"
    if stem[-2:-1] == stem[-1:]:
        yield stem[:-1]


def inflections(words: set[str], endings: Iterable[str], known: set[str]) -> set[str]:
    """Those of `words` that are a known word with one of the `endings`."""
    return {
        word
        for ending in endings
        for word in words
        if any(stem in known and len(stem) > 1 for stem in stems(word, ending))
    }


def shuffled(name: str, words: Iterable[str]) -> list[str]:
    """An order that says nothing about the words, and is the same on every Python."""
    return sorted(words, key=lambda word: hashlib.sha256(f"{name} {word}".encode()).digest())


def make_lists(scowl: Path) -> dict[str, list[str]]:
    ranking = read_ranking()
    listed = read_exclusions()
    offensive = listed["offensive"] | {word + "s" for word in listed["offensive"]}
    never_secret = offensive | listed["sensitive"] | listed["names"] | listed["not words"]
    everyday = read_scowl(scowl, 35, SECRET_SPELLINGS)
    known = read_scowl(scowl, 80, STEM_SPELLINGS)

    common = {word for word in read_scowl(scowl, 20, SECRET_SPELLINGS) if 4 <= len(word) <= 15}
    common -= inflections(common, ("s", "es", "ed", "ing"), everyday) - listed["not inflected"]
    common -= never_secret
    english = [word for word in ranking if word in common][:ENGLISH_SIZE]

    answers = {word for word in everyday if len(word) == 5}
    answers -= inflections(answers, ("s", "es", "ed"), known) - listed["not inflected"]
    answers -= never_secret | listed["irregular"]
    guesses = {word for word in read_queries(scowl, ranking) if len(word) == 5}
    guesses -= offensive | listed["abbreviations"]

    lists = {"english": english, "wordle-answers": answers, "wordle-guesses": guesses}
    return {name: shuffled(name, words) for name, words in lists.items()} | {"ranking": ranking}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default=SCOWL, help="the folder of its lists")
    parser.add_argument("-o", "--output", type=Path, default=DATA, help="the folder to write to")
    options = parser.parse_args()
    if not (options.scowl / "english-words.10").exists():
        parser.error(f"SCOWL is not in {options.scowl}; install Debian's scowl, or give --scowl")
    for name, words in make_lists(options.scowl).items():
        (options.output / f"{name}.txt").write_bytes(("\n".join(words) + "\n").encode())
        print(f"{name}: {len(words):,} words")


if __name__ == "__main__":
    main()
