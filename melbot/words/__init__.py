"""Word lists: reading them as people save them, choosing from them, and the built-in ones.

A letter is what a reader takes for one: a Unicode letter with its marks, or grapheme cluster. So
the Tamil `அம்மா` has three. A model's words know their letters, so `len` and loops over them, as in
rules of your own, go by letters. A `WordList` holds plain strings, and `my_fit` and the grader
count their characters, as the course does.

A digraph, such as the Czech `ch`, is two letters, and an accent makes another letter. The
Catalan dot in `cel·la` takes a place as a letter does. A zero-width joiner or non-joiner in an
Arabic or Indic script belongs to the letter before it.

A `language` changes this. `FI`, `fi-FI` and `fi_FI.UTF-8` all mean `fi`.

tr, az  `I` is the capital of `ı`, and `İ` that of `i`
el, he  a final form is the same letter, and is shown as the ordinary one
ko      a letter is a jamo, and a compound such as `ㅘ` is one; you may type syllables
fa      the Arabic yeh and kaf are the Persian ones, and the zero-width non-joiner is dropped
ro      `ş` and `ţ` are `ș` and `ț`
ca      `ŀl` is `l·l`

Folding accents keeps the own letters of those languages, and of bs, cs, da, de, eo, es, et, fi, hr,
hu, is, lt, lv, nb, nn, no, pl, sk, sl, sq, sr and sv. The codes en, fr, it, nl, pt, ru and uk
change nothing. Any other code is refused, since such a language needs none.

A list hands its language and symbols on to whatever is made from it. For words that come from no
file, `fit`, `search`, `Game` and `Assistant` take `language` and `symbols` too.
"""

from melbot.words.letters import is_word, normalize
from melbot.words.reading import read_words
from melbot.words.selection import select_words
from melbot.words.word_list import BUILT_IN, WordList

__all__ = ["BUILT_IN", "WordList", "is_word", "normalize", "read_words", "select_words"]
