import pytest

from melbot.core.errors import MelbotError

TABLES = {
    "comma": "word,count\nfig,35\nword,1200\nnan,999\n",
    "no header": "fig,35\nword,1200\nnan,999\n",
    "semicolon": "Wort;Anzahl\nfig;35\nword;1.200\nnan;999\n",
    "tab": "fig\t35\nword\t1,200\nnan\t999\n",
    "space": "fig 35\nword 1200\nnan 999\n",
    "uniq -c": "     35 fig\n   1200 word\n    999 nan\n",
    "quoted": '"word","count"\n"fig","35"\n"word","1,200"\n"nan", "999"\n',
    "title": "Counts of 2024,\n,\nword,count\nfig,35\nword,1200\nnan,999\n,\n",
    "index": ",word,count\n0,fig,35.0\n1,word,1.2e3\n2,nan,999.0\n",
    "rank": "1,fig,35\n2,word,1200\n3,nan,999\n",
    "more columns": "kind,year,word,freq\nn,1990,fig,35\nn,1991,word,1 200\nn,1992,nan,999\n",
    "total": "word,count\nfig,35\nword,1200\nnan,999\nTotal,2234\n",
    "duplicates": "fig,30\nword,1200\nnan,999\nFig,5\n",
    "json object": '{"fig": 35, "word": 1200, "nan": 999}',
    "json pairs": '[["fig", 35], ["word", 1200.0], ["nan", "999"]]',
    "json records": '[{"word": "fig", "count": 35}, {"count": 1200, "word": "word"},'
    '{"word": "nan", "count": 999}]',
}


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
def test_tables_give_words_and_counts(read, content):
    found = read(content)
    assert (found.words, found.counts) == (("fig", "word", "nan"), (35, 1200, 999))
    assert found.by_frequency() == ["word", "nan", "fig"]


@pytest.mark.parametrize(
    ("content", "counts", "notice"),
    [
        ("a;1,5\nb;1.200\n", (1.5, 1200), None),
        ("a\t1.5\nb\t1.200\n", (1.5, 1.2), None),
        ("a\t0.125\nb\t1.200\n", (0.125, 1.2), None),
        ('{"a": 1.234, "b": 2}', (1.234, 2), None),
        ('{"a": 1.234, "b": "2,5", "c": 1e-7}', (1.234, 2.5, 1e-7), None),
        ('{"a": 1, "b": null}', (1, 0), "1 word without a count, the first at item 2"),
        ("a,1\nb,2\ntotal,4\n", (1, 2, 4), None),
        ("a;999\nb;1.200\n", (999, 1200), "'1.200' as 1200"),
        ("a,3\nb,\nc,1\n", (3, 0, 1), "1 word without a count, the first at line 2"),
        ("1. a\n2. b\n3. c\n", None, "column 2 of 2, and no counts"),
    ],
)
def test_what_the_numbers_mean(read, content, counts, notice):
    found = read(content)
    assert found.counts == counts
    notices = [text for text in found.notices if "the heading 'count'" not in text]
    assert [notice in text for text in notices] == ([True] if notice else [])


@pytest.mark.parametrize("heading", ["", "word,day\n", "word,count\n", "word,weight\n"])
def test_only_a_heading_makes_numbers_evidently_counts(read, heading):
    found = read(heading + "fig,926\nplum,927\n")
    doubts = [notice for notice in found.notices if "column 2, such as '926', for counts" in notice]
    assert (found.counts, len(doubts)) == ((926, 927), heading in ("", "word,day\n"))


def test_a_header_always_gets_a_notice_unless_asked_for(read):
    assert "line 1, 'word,count'" in read(TABLES["comma"]).notices[0]
    assert read(TABLES["comma"], header=True).notices == ()
    assert read(TABLES["no header"], header=True).words == ("word", "nan")
    with pytest.raises(MelbotError, match="line 1: 'count' is not a count"):
        read(TABLES["comma"], header=False)


def test_a_table_without_counts_needs_its_header(read):
    found = read("meaning,word\na fruit,fig\nnot a number,nan\n")
    assert (found.words, found.counts) == (("fig", "nan"), None)


@pytest.mark.parametrize("row", ["don't,5", "pear,many", "pear,-1", "pear,1,200", '"pear,5', ",5"])
def test_an_invalid_row_is_refused_or_skipped_alone(read, row):
    content = f"word,count\n{row}\nfig,3\nplum,2\nlime,1\n"
    with pytest.raises(MelbotError, match=r"line 2: .*--skip-invalid"):
        read(content)
    found = read(content, skip_invalid=True)
    assert (found.words, found.counts) == (("fig", "plum", "lime"), (3, 2, 1))


@pytest.mark.parametrize("count", ["-1", "true", "NaN", "1e999", '"many"', "{}"])
def test_json_refuses_what_cannot_count(read, count):
    with pytest.raises(MelbotError, match=r"item 2: .* is not a count"):
        read(f'[["fig", 3], ["plum", {count}]]')


def test_a_faulty_first_row_is_no_header(read):
    with pytest.raises(MelbotError, match="line 1"):
        read("don't,5\nfig,3\nplum,2\n")
