import json
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from melbot.core.errors import MelbotError
from melbot.words import is_word, normalize

words = st.lists(
    st.text("abcdeéñüœ", min_size=1, max_size=8), min_size=1, max_size=12, unique=True
).map(tuple)
layouts = st.sampled_from(
    [
        "\n".join,
        " ".join,
        lambda words: "My 1st list\n\n" + "\n".join(words),
        lambda words: "# note\n" + "".join(f'  "{word}",\n\n' for word in words),
        lambda words: json.dumps(words, ensure_ascii=False, indent=1),
        lambda words: json.dumps(dict.fromkeys(words, 3), ensure_ascii=False),
        lambda words: "word,count\n" + "".join(f"{word},{len(word)}\n" for word in words),
        lambda words: "".join(f"{at};{word};1.250,5\n" for at, word in enumerate(words)),
    ]
)
spellings = st.sampled_from([str, str.upper, lambda word: unicodedata.normalize("NFD", word)])
encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"])
splinters = st.binary(max_size=3) | st.sampled_from([bytes([c]) for c in b"\n\r\t ,;\"'#[]{}:.0e-"])
edits = st.lists(st.tuples(st.integers(0, 300), st.integers(0, 4), splinters), max_size=5)


@given(words, layouts, spellings, st.sampled_from(["\n", "\r\n", "\r"]), encodings)
@settings(max_examples=100)
def test_any_way_of_saving_gives_the_same_words(read, words, layout, spell, line_end, encoding):
    text = layout([spell(word) for word in words]).replace("\n", line_end)
    assert read(text.encode(encoding)).words == words


@given(words, layouts, edits, st.sampled_from([None, True, False]), st.booleans())
@settings(max_examples=250)
def test_damage_gives_a_sound_list_or_our_error(read, words, layout, edits, header, skip_invalid):
    content = bytearray(layout(words).encode())
    for at, cut, splinter in edits:
        start = at % (len(content) + 1)
        content[start : start + cut] = splinter
    try:
        found = read(bytes(content), header=header, skip_invalid=skip_invalid)
    except MelbotError as error:
        assert "list.txt" in str(error)
        return
    assert found and len(set(found)) == len(found)
    assert all(is_word(word) and normalize(word) == word for word in found)
    assert found.counts is None or len(found.counts) == len(found)
    assert all(notice.isprintable() for notice in found.notices)


@given(words, st.integers(0, 12), st.text("abc12 ,;-'=!", min_size=1, max_size=8))
@settings(max_examples=150)
def test_a_stray_line_loses_no_word_in_silence(read, words, at, stray):
    try:
        found = read("\n".join([*words[:at], stray, *words[at:]]))
    except MelbotError as error:
        assert ", line " in str(error)
        return
    assert found.notices or set(words) <= set(found)


@given(st.text(max_size=10))
def test_normalize_is_settled_after_once(text):
    assert normalize(normalize(text)) == normalize(text)
    assert normalize(unicodedata.normalize("NFD", text)) == normalize(text)
