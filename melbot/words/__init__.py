"""Word lists: reading them as people save them, choosing from them, and the built-in ones."""

from melbot.words.letters import is_word, normalize
from melbot.words.reading import read_words
from melbot.words.selection import select_words
from melbot.words.word_list import BUILT_IN, WordList

__all__ = ["BUILT_IN", "WordList", "is_word", "normalize", "read_words", "select_words"]
