"""What a letter is: in each language, with symbols, and within words."""

import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError
from melbot.words import is_word, normalize, read_words, select_words
from melbot.words.languages import LANGUAGES
from melbot.words.letters import Alphabet

EQUATIONS = ["12+35=47", "9*8-2=70", "10/2+3=8"]
PRIMES = ["10061", "10067", "10069", "10079"]
I_GO = "می\u200cروم"


@pytest.fixture
def read_text(tmp_path):
    def read(text, **options):
        (tmp_path / "list.txt").write_text(text, encoding="utf-8")
        return read_words(tmp_path / "list.txt", **options)

    return read


@pytest.mark.parametrize(
    ("language", "written", "words"),
    [
        ("tr", "ILIK İLİK KIRIK", "ılık ilik kırık"),
        ("tr", "I\u0307LI\u0307K i\u0307ki\u0307 KÂR", "ilik iki kâr"),
        ("az", "QIZIL İŞIQ", "qızıl işıq"),
        ("el", "ΝΟΜΟΣ σεισμός", "νομοσ σεισμόσ"),
        ("he", "שלום מלך עץ סוף גן", "שלומ מלכ עצ סופ גנ"),
        ("ko", "거울 사과 닭", "ㄱㅓㅇㅜㄹ ㅅㅏㄱㅘ ㄷㅏㄺ"),
        ("ko", unicodedata.normalize("NFD", "거울 사과 닭"), "ㄱㅓㅇㅜㄹ ㅅㅏㄱㅘ ㄷㅏㄺ"),
        ("ro", "ŞARPE ţară", "șarpe țară"),
        ("ca", "COĿLA il·lès", "col·la il·lès"),
        ("fa", f"{I_GO} \u0643تاب", "میروم \u06a9تاب"),
        ("fr", "ÉTÉ Île", "été île"),
    ],
)
@pytest.mark.parametrize(
    "layout",
    ["\n".join, ", ".join, json.dumps, lambda words: "".join(f"{word},3\n" for word in words)],
    ids=["lines", "commas", "json", "table"],
)
def test_a_language_spells_a_list_in_every_layout(read_text, language, written, words, layout):
    listed = read_text(layout(written.split()), language=language, header=False)
    notices = [notice for notice in listed.notices if "marks counts" not in notice]
    assert (list(listed), notices) == (words.split(), [])


def test_every_korean_syllable_is_its_own_row_of_keyboard_letters():
    syllables = [chr(point) for point in range(0xAC00, 0xD7A4)]
    spelt = list(map(Alphabet("ko").spell, syllables))
    assert set("".join(spelt)) == {chr(point) for point in range(0x3131, 0x3164)}
    assert len(set(spelt)) == len(syllables)
    # Unicode lays the syllables out in runs of 28, of which the first has no final consonant.
    assert list(map(len, spelt)) == [3 if at % 28 else 2 for at in range(len(syllables))]


@given(
    st.sampled_from(sorted(LANGUAGES)),
    st.text(
        "IİıiŞşΣσςמםŀlL·사\u1100\u1161\u11a8ㄱ\u0307\u0301\u200c\u064a\u0627\u0654", max_size=8
    ),
)
def test_spelling_twice_or_from_the_decomposed_form_changes_nothing(language, text):
    spell = Alphabet(language).spell
    assert spell(spell(text)) == spell(text) == spell(unicodedata.normalize("NFD", text))


@given(st.text(max_size=8))
def test_a_language_without_rules_spells_as_none_does(text):
    assert Alphabet("en").spell(text) == Alphabet().spell(text) == normalize(text)


@pytest.mark.parametrize(
    ("language", "words", "folded"),
    [
        ("fi", "sää saa rosé", "sää saa rose"),
        ("sv", "får far idé", "får far ide"),
        ("da", "bølge allé", "bølge alle"),
        ("no", "blå bla kafé", "blå bla kafe"),
        ("de", "schön schon café", "schön schon cafe"),
        ("es", "año ano pingüino limón", "año ano pinguino limon"),
        ("pl", "łódź café", "łódź cafe"),
        ("cs", "řeka röntgen", "řeka rontgen"),
        ("tr", "ığdır kâğıt", "ığdır kağıt"),
        ("el", "νόμος", "νομοσ"),
        ("fr", "noël", "noel"),
    ],
)
def test_folding_keeps_the_letters_of_the_language(read_text, language, words, folded):
    listed = select_words(read_text(words, language=language), fold_accents=True)
    assert (list(listed), listed.alphabet.language) == (folded.split(), language)


@pytest.mark.parametrize("typed", ["fi", "FI", "fi-FI", "fi_FI.UTF-8", " fi "])
def test_codes_as_people_type_them(typed):
    assert Alphabet(typed).language == "fi"


@pytest.mark.parametrize("typed", ["gr", "finnish", "", 7])
def test_an_unknown_code_is_refused_with_the_known_ones(typed):
    with pytest.raises(MelbotError, match=r"one of az, .* el, .*, or else left out"):
        read_words("english", language=typed)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("ILIK\nİLİK", "tr"),
        ("ılık, ilik", "tr"),
        ('["\\u0130L\\u0130K"]', "tr"),
        ("ΝΟΜΟΣ,3\nΠΟΛΗ,4", "el"),
        ("שלום", "he"),
        ("거울", "ko"),
        ("\u0643تاب\nپنیر", "fa"),
        ("şapte\nţară", "ro"),
    ],
)
def test_a_list_that_shows_the_signs_gets_a_notice(read_text, text, code):
    assert sum(f"--language {code}," in notice for notice in read_text(text).notices) == 1
    assert not any("--language" in notice for notice in read_text(text, language="en").notices)


@pytest.mark.parametrize(
    "text", ["café\nniño", "\u0643تاب", "پنیر", "țară", "# ΝΟΜΟΣ\nlaw", "word,greek\nlaw,νόμος"]
)
def test_other_lists_get_none(read_text, text):
    assert not any("--language" in notice for notice in read_text(text).notices)


def test_joiners_count_only_where_languages_put_them(read_text):
    assert list(read_text(f"COL·LA\n{I_GO}\nکتاب\u200c")) == ["col·la", I_GO, "کتاب"]
    assert not any(map(is_word, ["·", "·la", "cel·", "ap·ple", "ap\u200cple", "\u200c"]))


@pytest.mark.parametrize("words", [EQUATIONS, PRIMES, ["007", "1.5", "-3", "(2²)", "e-mail"]])
@pytest.mark.parametrize(
    "layout",
    ["\n".join, ",".join, " ".join, json.dumps, lambda words: "\r\n".join(map(repr, words))],
    ids=["lines", "commas", "spaces", "json", "quoted"],
)
def test_symbols_are_letters_when_asked_for(read_text, words, layout):
    listed = read_text(layout(words), symbols=True)
    assert (list(listed), listed.counts, listed.notices) == (words, None, ())
    with pytest.raises(MelbotError, match="--symbols"):
        read_text(layout(words))


@pytest.mark.parametrize("words", [EQUATIONS, PRIMES[:3]])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{0},{1}"),
        ("", "{0} {1}"),
        ("word,count", "{0},{1}"),
        ("count;prime", "{1};{0}"),
        ("rank,word,count", "{2},{0},{1}"),
    ],
)
def test_symbols_in_a_table(read_text, words, header, row):
    rows = map(row.format, words, [50, 7, 300], [1, 2, 3])
    listed = read_text("\n".join([header, *rows]), symbols=True)
    assert (list(listed), listed.counts) == (words, (50, 7, 300))


@pytest.mark.parametrize(
    "text",
    [
        "[{}, {}, {}]",
        "const primes = [{}, {}, {}];",
        '{{"primes": [{}, {}, {}]}}',
        "1. {}\n2. {}\n3. {}",
        "0,{}\n1,{}\n2,{}",
    ],
)
def test_numbers_in_arrays_and_in_numbered_rows(read_text, text):
    listed = read_text(text.format(*PRIMES), symbols=True)
    assert (list(listed), listed.counts) == (PRIMES[:3], None)
    with pytest.raises(MelbotError, match="--symbols"):
        read_text(text.format(*PRIMES))


def test_a_word_above_equations_gets_a_notice(read_text):
    text = "\n".join(["equation", *EQUATIONS])
    assert "--header drops it" in read_text(text, symbols=True).notices[0]
    assert list(read_text(text, symbols=True, header=True)) == EQUATIONS


def test_numbers_of_one_length_side_by_side_are_all_words(read_text):
    assert list(read_text("{} {}\n{} {}".format(*PRIMES), symbols=True)) == PRIMES


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("1_2", "masks need it"),
        ("c#", "masks need it"),
        ("5'11", "masks need it"),
        ("a[1]", "masks need it"),
        ("1\x1b2", r"'\\x1b' is no letter\."),
    ],
)
def test_what_no_option_makes_a_letter(read_text, entry, cause):
    with pytest.raises(MelbotError, match=f"line 2: .*{cause}"):
        read_text(f"abc\n{entry}\nxyz", symbols=True)


@pytest.mark.parametrize("loan", ["ışık", "λόγος", "שלום", "거울", "किताब"])
def test_one_loan_among_other_words_gets_no_notice(read_text, loan):
    assert read_text("\n".join([*read_words("english")[:30], loan])).notices == ()


def test_an_accent_that_joins_its_letter_gets_none(read_text):
    assert read_text(unicodedata.normalize("NFD", "été\nviệt")).notices == ()


def test_the_joiner_belongs_to_indic_words_alone(read):
    words = ("क्\u200dष", "അവന്\u200d")
    assert read("\n".join(words)).words == words
    assert not any(map(is_word, ["ap\u200dple", "\u200d", "\u200dष"]))
