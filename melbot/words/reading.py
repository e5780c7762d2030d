"""The one reader of word lists."""

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes, source_name
from melbot.words.built_in import BUILT_IN, built_in_words
from melbot.words.decoding import decode
from melbot.words.letters import is_word, normalize
from melbot.words.word_list import WordList

MAX_BYTES = 64 * MIB


def read_words(
    source: PathLike, *, header: bool | None = None, skip_invalid: bool = False
) -> WordList:
    """The words of a file, of standard input (`-`), or of a built-in list."""
    if isinstance(source, str) and source in BUILT_IN:
        return WordList(built_in_words(source), source)
    name = source_name(source)
    text, notices = decode(read_bytes(source, MAX_BYTES), name)
    words = []
    for number, line in enumerate(text.split("\n")[bool(header) :], 1 + bool(header)):
        found = normalize(line).split()
        if all(map(is_word, found)):
            words += found
        elif skip_invalid:
            notices.append(f"{name}: skipped line {number}")
        else:
            raise MelbotError(f"{name}, line {number}: {line!r} is not a word")
    return WordList(tuple(dict.fromkeys(words)), name, tuple(notices))
