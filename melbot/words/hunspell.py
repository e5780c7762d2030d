"""Hunspell's dictionaries: a count, then on each line a stem and the flags of its affixes."""

import codecs
import re
from pathlib import Path

from melbot.files import read_bytes
from melbot.words.entries import word_list
from melbot.words.lines import Lines
from melbot.words.list_file import MAX_BYTES, ListFile
from melbot.words.word_list import WordList

# Flags follow a slash that is not escaped. Notes on grammar follow a tab, or look like `po:noun`.
_ENTRY = re.compile(r"(.*?)(?:(?<!\\)/(\S*)|\t|\s\w\w:|$)")
# The settings that each name a flag for entries which are no words by themselves.
_NO_WORD = "FORBIDDENWORD|NEEDAFFIX|PSEUDOROOT|ONLYINCOMPOUND"


def _affix_values(setting: str, file: ListFile) -> list[str]:
    """What `NAME.aff` gives a setting, if it stands beside `NAME.dic`."""
    if file.ending != ".dic" or not (path := Path(file.path).with_suffix(".aff")).is_file():
        return []
    # Its comments are often in another encoding.
    text = read_bytes(path, MAX_BYTES).decode(file.encoding or "latin-1", "replace")
    return re.findall(rf"(?am)(?:^|\ufeff|ï»¿)[ \t]*(?:{setting})[ \t]+(\S+)", text)


def affix_encoding(file: ListFile) -> str | None:
    """That of a dictionary, if its affix file names one."""
    for name in _affix_values("SET", file):
        try:
            # Python knows microsoft-cp1251 and TIS620-2533 by shorter names.
            return codecs.lookup(re.sub("(?i)microsoft-|-2533", "", name)).name
        except LookupError as error:
            raise file.error(f": its .aff file has an {error}; give --encoding") from None
    return None


def is_hunspell(lines: Lines, file: ListFile) -> bool:
    """Under another name than *.dic it takes many flags: a lone `and/or` is no stem."""
    sample = lines.sample()
    text = "\n".join(sample)
    flagged = len(re.findall(r"\n *[^\W\d][^\s/]*/\S", text))
    has_count = re.match(r"\s*\d+\s" if flagged else r"\s*\d+ *\n", text)
    return bool(has_count) and (file.ending == ".dic" or 3 * flagged >= max(len(sample) - 1, 4))


def read_hunspell(lines: Lines, file: ListFile) -> WordList:
    file.note(
        "this is a Hunspell dictionary, so its words are stems, without the forms that its "
        "affix file makes of them"
    )
    no_word = set(_affix_values(_NO_WORD, file))
    # Aliases number sets of flags. The first says how many there are.
    aliases = {str(number): flags for number, flags in enumerate(_affix_values("AF", file))}
    one_flag = {"long": "..", "num": "[0-9]+"}.get("".join(_affix_values("FLAG", file)), ".")

    def stem(line: str) -> str:
        text, flags = _ENTRY.findall(line)[0]
        return text if no_word.isdisjoint(re.findall(one_flag, aliases.get(flags, flags))) else ""

    if no_word:
        file.note("left out any stem that the affix file allows as no word alone")
    places, texts = lines.after(1)
    return word_list(file, places, list(map(stem, texts)))
