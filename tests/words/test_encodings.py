"""Old encodings: guessed, or named by the user or an affix file."""

import pytest

from melbot import MelbotError, read_words

TURKISH = ("kış", "dağ", "şal")
TEXT = "\n".join(TURKISH)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1254", TEXT), ("KOI8-R", "мир\nсон"), ("shift_jis", "ねこ\nいぬ"), ("utf-16-be", TEXT)],
)
def test_a_named_encoding_needs_no_guess(read, encoding, text):
    found = read(text.encode(encoding), encoding=encoding, language="en")
    assert (list(found), found.notices) == (text.split(), ())


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1254", "ışık ağaç şeker çiçek güneş"),
        ("cp1251", "книга город школа время человек"),
        ("koi8-r", "книга город школа время человек"),
        ("cp1250", "książka żółw miłość część święto"),
        ("iso-8859-2", "książka żółw miłość część święto"),
        ("cp1253", "θάλασσα ήλιος βιβλίο σχολείο"),
        ("cp1252", "été forêt garçon château"),
    ],
)
def test_a_guess_shows_a_word_and_names_the_option(read, encoding, text):
    found = read(text.replace(" ", "\r\n").encode(encoding))
    assert list(found) == text.split()
    assert f"gives {found[0]!r}" in found.notices[0] and "--encoding" in found.notices[0]


@pytest.mark.parametrize("own", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_that_shows_its_encoding_keeps_it(read, own):
    found = read(TEXT.encode(own), encoding="cp1254", language="tr")
    assert (found.words, len(found.notices)) == (TURKISH, 0)
    assert read("fig\nplum\n", encoding="utf-16").words == ("fig", "plum")


@pytest.mark.parametrize("name", ["turkish", "", "hex", "idna", "undefined", "a\0", 1254])
def test_what_is_no_encoding(name):
    with pytest.raises(MelbotError, match=r"encoding must be .* cp1254"):
        read_words("english", encoding=name)


def test_errors_give_the_line_and_keep_the_option(read):
    with pytest.raises(MelbotError, match="line 2: this is not valid cp1254"):
        read(b"fig\n\x81\n", encoding="cp1254")
    with pytest.raises(MelbotError, match="--skip-invalid --encoding cp1254 -o"):
        read(f"{TEXT}\na-b".encode("cp1254"), encoding="cp1254")


@pytest.mark.parametrize(
    "line",
    [
        "words old.txt",
        "words new.txt --exclude other.txt",
        "fit old.txt --queries new.txt",
        "fit new.txt --queries old.txt",
        "solve kış --words old.txt",
        "assist --model model.json --queries old.txt --length 3 --json",
        "evaluate model.json --counts counts.csv",
        "import rounds.csv --rules wordle --queries old.txt",
        "grade old.txt --queries old.txt --trials 1",
    ],
)
def test_each_command_reads_the_same_as_from_utf8(command, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.txt").write_text(TEXT, encoding="utf-8-sig")
    files = {
        "old.txt": TEXT,
        "other.txt": "dağ",
        "counts.csv": "kış,3\ndağ,2\nşal,1",
        "rounds.csv": "kış\nkış,dağ\nkış,şal",
    }
    command("fit", "new.txt", "-o", "model.json")
    runs = []
    for encoding, option in [("utf-8", []), ("cp1254", ["--encoding", "cp1254"])]:
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding=encoding)
        status, out, err = command(*line.split(), *option)
        runs.append((status, [row for row in out.splitlines() if "time" not in row.lower()], err))
    assert runs[0] == runs[1]
    assert runs[0][0] == 0


@pytest.fixture
def dictionary(tmp_path):
    def dictionary(affixes, entries, codec="ascii", **options):
        (tmp_path / "xx.aff").write_bytes(affixes)
        (tmp_path / "xx.dic").write_text("9\n" + entries.replace(" ", "\n"), encoding=codec)
        return read_words(tmp_path / "xx.dic", **options)

    return dictionary


@pytest.mark.parametrize(
    ("affixes", "codec", "word"),
    [
        (b"# \xff\r\nSET ISO8859-2\r\n", "iso-8859-2", "gęś"),
        (b"SET microsoft-cp1251\n", "cp1251", "мир"),
        (b"\xef\xbb\xbfSET KOI8-R\n", "koi8-r", "мир"),
        (b"SET TIS620-2533\n", "tis-620", "แมว"),
        (b"SET ISO8859-2\n", "utf-8", "gęś"),
    ],
)
def test_the_affix_file_gives_the_encoding(dictionary, affixes, codec, word):
    assert dictionary(affixes, f"{word}/A fig", codec).words == (word, "fig")


def test_the_option_outranks_the_affix_file(dictionary):
    with pytest.raises(MelbotError, match=r"xx\.dic: its \.aff .*ISCII-DEVANAGARI.*--encoding"):
        dictionary(b"SET ISCII-DEVANAGARI\n", "fig")
    assert dictionary(b"SET ISO8859-1\n", "kış", "cp1254", encoding="cp1254").words == ("kış",)


@pytest.mark.parametrize(
    ("affixes", "entries"),
    [
        (b"FORBIDDENWORD *\nNEEDAFFIX n\nONLYINCOMPOUND o", "fig/AN figg/* plu/An berr/oA plum"),
        (b"FLAG long\nNEEDAFFIX Na\n# NEEDAFFIX AN", "fig/ANab plu/ABNa plum"),
        (b"FLAG num\nPSEUDOROOT 12", "fig/1,2,112 plu/7,12 plum"),
        (b"NEEDAFFIX 1\nAF 2\nAF AB # 1\nAF A1 # 2", "fig/1 plu/2 plum"),
        ("SET UTF-8\nFLAG UTF-8\nNEEDAFFIX é".encode(), "fig/è plu/é plum"),
    ],
)
def test_entries_that_are_no_words_alone_are_left_out(dictionary, affixes, entries):
    found = dictionary(affixes, entries, "utf-8")
    assert found.words == ("fig", "plum")
    assert "left out" in found.notices[-1]
