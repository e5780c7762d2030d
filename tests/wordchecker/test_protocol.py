"""The protocol's corners: forms of input, errors, notices and limits."""

import codecs
import io
import tracemalloc

import pytest

from melbot import MelbotError
from melbot.wordchecker import checker
from melbot.wordchecker.protocol import MAX_LINE, answer


def lines(text):
    return "".join(f"{line}\n" for line in text.split())


SCRIPT = lines("""
    3 bar Bar car rab
    +nuova_partita car 2 zzz bar
    +inserisci_inizio -ar baa +inserisci_fine +stampa_filtrate rab
    +nuova_partita baa 1 baa
""")
OUTPUT = lines("not_exists /++ 2 -ar Bar car |+/ 3 ko ok")
ENGLISH = (
    SCRIPT.replace("nuova_partita", "new_game")
    .replace("stampa_filtrate", "print_filtered")
    .replace("inserisci_inizio", "insert_begin")
    .replace("inserisci_fine", "insert_end")
)
FORMS = {
    "plain": SCRIPT,
    "English": ENGLISH,
    "CRLF": SCRIPT.replace("\n", "\r\n"),
    "CR": SCRIPT.replace("\n", "\r"),
    "BOM": SCRIPT.encode("utf-8-sig"),
    "UTF-16": codecs.BOM_UTF16_LE + SCRIPT.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + SCRIPT.encode("utf-16-be"),
    "blank lines": "\n" + SCRIPT.replace("\n", "\n\n \n"),
    "spaces": SCRIPT.replace("\n", " \t\n "),
    "no last newline": SCRIPT.rstrip(),
}


@pytest.mark.parametrize("piece", [1, 2, 5, 1000])
@pytest.mark.parametrize("form", FORMS)
def test_forms_change_nothing(run, form, piece):
    assert run(FORMS[form], piece) == (OUTPUT, [], "")


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("2", ""),
        ("2 +stampa_filtrate +inserisci_inizio +inserisci_fine +stampa_filtrate", ""),
        ("1 z _ A 0 - +stampa_filtrate", "- 0 A _ z"),
        ("2 +insert_begin ab +inserisci_fine +new_game ab 01 ab", "ok"),
        ("2 10 20 +new_game 10 10 20 10", "/+ 1 ok"),
        ("2 ok ko +new_game ok 1 ko", "|| 1 ko"),
        ("2 ab cd +new_game ab 2 cd cd", "// 1 // 1 ko"),
        ("2 ab cd +new_game ab 5 cd +new_game ab 5 +print_filtered", "// 1 ab cd"),
        (
            "2 ab cd +new_game ab 1 cd +insert_begin cc ee +insert_end +print_filtered",
            "// 1 ko ab ee",
        ),
    ],
)
def test_corners(run, script, output):
    assert run(lines(script)) == (lines(output), [], "")


PLAYED = "2 ab cd +nuova_partita ab 3 cd "  # Seven lines, which print "// 1".


@pytest.mark.parametrize("piece", [3, 1000])
@pytest.mark.parametrize(
    ("rest", "line", "cause"),
    [
        ("abc", 8, "'abc' has 3 symbols, but the word length is 2"),
        ("a.", 8, "foreign symbol '.' at position 2"),
        ("\x1ba", 8, r"foreign symbol '\x1b'"),
        ("+stampa", 8, "unknown command '+stampa'"),
        ("+inserisci_fine", 8, "ends no block"),
        ("+nuova_partita", 8, "ends before the secret"),
        ("+nuova_partita +stampa_filtrate", 9, "expected the secret"),
        ("+nuova_partita a 3", 9, "'a' has 1 symbol"),
        ("+nuova_partita zz 3", 9, "the secret 'zz' is not in the dictionary"),
        ("+nuova_partita ab", 9, "ends before the number of attempts"),
        *[
            (f"+nuova_partita ab {number}", 10, "number of attempts must be a whole number")
            for number in ("0", "-1", "+2", "2.5", "1_0", "cd", "²", "٣", 10**18 + 1)
        ],
        pytest.param("+nuova_partita ab " + "9" * 5000, 10, "must be a whole", id="5000 digits"),
        ("+inserisci_inizio ef", 9, "ends inside the block that line 8 begins"),
        ("+inserisci_inizio ef g hi +inserisci_fine", 10, "'g' has 1 symbol"),
        ("+inserisci_inizio ef g+ hi +inserisci_fine", 10, "foreign symbol '+'"),
        ("+inserisci_inizio ef gé", 10, "foreign symbol 'é'"),
        ("+inserisci_inizio ef +fine", 10, "'+fine' is inside the block"),
        ("+insert_begin +new_game", 9, "inside the block that line 8 begins: +insert_end"),
    ],
)
def test_errors_name_line_and_cause_after_all_output(run, rest, line, cause, piece):
    result = run(lines(PLAYED + rest), piece)
    assert result.output == lines("// 1")
    assert result.error.startswith(f"line {line}: ")
    assert cause in result.error
    assert len(result.error) < 300


@pytest.mark.parametrize(
    ("script", "error"),
    [
        ("", "line 1: the input ends before the word length"),
        ("five\n", "line 1: the word length must be a whole number from 1 to 10,000, not 'five'"),
        ("\r\n\r\n2\r\n\r\nab\r\n\r\nabc\r\n", "line 7: 'abc' has 3 symbols"),
        ("2\nab cd\n", "line 2: 'ab cd' has the foreign symbol ' '"),
        (b"2\na\xe9\n", "line 2: 'a\ufffd' has the foreign symbol"),
        (lines("2 ab +stampa_filtrate ab"), "line 4: the query 'ab' is outside a game"),
        (lines("2 ab +nuova_partita ab 2 ab ab"), "line 7: the query 'ab' is outside a game"),
        (lines("2 ab cd +nuova_partita ab 1 cd ab"), "line 8: the query 'ab' is outside a game"),
    ],
)
def test_errors_outside_a_game(run, script, error):
    assert run(script).error.startswith(error)


def test_duplicates_are_ignored_with_a_notice(run):
    result = run("2\nab\n\nab\n+insert_begin\ncd\nab\n+insert_end\n+print_filtered\n")
    notices = [f"line {line}: ignored the duplicate 'ab'" for line in (4, 7)]
    assert result == ("ab\ncd\n", notices, "")


def test_a_flood_of_duplicates_is_summed_up(run):
    notices = run("2\n" + "ab\n" * 5001, piece=90).notices
    assert notices[99:] == [
        "line 102: ignored the duplicate 'ab'",
        "ignored 5,000 duplicates in all",
    ]


def test_the_limit_on_the_word_length(run):
    one, other = "a" * 10_000, "a" * 9_999 + "b"
    result = run(lines(f"10000 {one} {other} +new_game {one} {10**18} {other} +print_filtered"))
    assert result == (lines(f"{'+' * 9_999}/ 1 {one}"), [], "")
    assert run("10001\n").error.startswith("line 1: the word length must be")


def test_the_limit_on_the_dictionary(run, monkeypatch):
    assert checker.MAX_WORDS >= 5_000_000
    monkeypatch.setattr(checker, "MAX_WORDS", 5)
    assert run(lines("1 a b c d e a +print_filtered")).output == lines("a b c d e")
    assert run(lines("1 a b c d e a f g")).error == "line 8: the dictionary is limited to 5 words"


@pytest.mark.parametrize("piece", [1000, MAX_LINE])
@pytest.mark.parametrize("end", ["", "\n", "\r\ncd\n"])
def test_the_limit_on_a_line(run, piece, end):
    assert run("2\n" + "ab".ljust(MAX_LINE) + end, piece).error == ""
    error = run("2\n" + "ab".ljust(MAX_LINE + 1) + end, piece).error
    assert error == "line 2: the line is longer than the limit of 262,144 characters"


@pytest.mark.parametrize("filler", [b"a", b" ", b"\0"])
def test_an_endless_line_is_refused_in_bounded_memory(filler):
    start, output = io.BytesIO(lines(PLAYED).encode()), io.BytesIO()
    tracemalloc.start()
    try:
        with pytest.raises(MelbotError, match="line 8: the line is longer"):
            answer(lambda size: start.read(size) or filler * size, output, pytest.fail)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert output.getvalue() == b"//\n1\n"
    assert peak < 4 << 20
