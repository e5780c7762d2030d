"""Plain lists: one word to a line, or several."""

from melbot.core.masks import MAX_LETTERS
from melbot.text import counted
from melbot.words.entries import Entries, as_word
from melbot.words.letters import normalize
from melbot.words.lines import Lines, mostly_single, split_entries


def read_plain(lines: Lines, entries: Entries) -> None:
    if _read_clean(lines, entries):
        return
    one_to_a_line = mostly_single(lines.sample())
    split, size = [], 0
    for number, line in lines.numbered():
        found = split_entries(line)
        size += len(found)
        entries.check_size(size, "entries")
        if one_to_a_line and len(found) > 1:
            if all(map(as_word, found)):
                split.append(number)  # `ice cream` may not have been meant as two words.
            else:
                found = [line]  # Skipping `<<<<<<< HEAD` must not leave `head` behind.
        for entry in found:
            entries.add(number, entry)
    if split:
        entries.note(
            f"split {counted(len(split), 'line')} into several words, "
            f"the first being line {split[0]}"
        )


def _read_clean(lines: Lines, entries: Entries) -> bool:
    """Take the usual list, with nothing but a word on each line, in bulk. False for any other."""
    if not all(map(str.isalpha, lines.texts)):
        return False
    words = list(map(normalize, lines.texts))
    if max(map(len, words), default=0) > MAX_LETTERS:
        return False
    entries.add_clean(words)
    return True
