import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
        ('{"a": 1, "b": null}', (1, 0), "missing, as for 'b'"),
        ("a,2\nb,1\ntotal,4\n", (2, 1, 4), None),
        ("a;999\nb;1.200\n", (999, 1200), "'1.200' as 1200"),
        ("a,3\nb,\nc,1\n", (3, 0, 1), "missing, as for 'b'"),
        ("1. a\n2. b\n3. c\n", None, None),
    ],
)
def test_what_the_numbers_mean(read, content, counts, notice):
    found = read(content)
    assert found.counts == counts
    notices = [text for text in found.notices if "the heading 'count'" not in text]
    assert [notice in text for text in notices] == ([True] if notice else [])


COUNTS = ["count", "Word Count", "wordCount", "FREQ", "frequency (per million)", "weight", "Anzahl"]
OTHERS = ["letter_count", "country_id", "frequency_rank", "Rank (freq)", "discount", "day", "zipf"]


@given(st.sampled_from(COUNTS), st.sampled_from(OTHERS), st.booleans(), st.booleans())
def test_counts_come_from_the_right_column(read, count, other, is_first, as_json):
    rows = [("word", count, other), ("fig", 900, 17), ("plum", 3, 44), ("oak", 40, 20)]
    rows = [(word, b, a) if is_first else (word, a, b) for word, a, b in rows]
    records = json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])
    table = "\n".join(",".join(map(str, row)) for row in rows)
    assert read(records if as_json else table).counts == (900, 3, 40)


@pytest.mark.parametrize(
    "content",
    [
        *(f"word,{heading}\nfig,17\nplum,44\noak,20\n" for heading in OTHERS),
        "fig,1\nplum,250\noak,30000\n",
        "fig,926\nplum,927\noak,928\n",
        "fig,3\nplum,4\noak,3\n",
        "fig,17,900\nplum,44,3\noak,20,40\n",
    ],
)
def test_or_from_none(read, content):
    found = read(content)
    assert (found.words, found.counts) == (("fig", "plum", "oak"), None)
    assert "and no counts" in found.notices[-1]


def test_numbers_without_a_heading_get_a_notice(read):
    assert "counts from column 2" in read("fig,926\nplum,27\n").notices[0]


def test_a_header_always_gets_a_notice_unless_asked_for(read):
    assert "line 1, 'word,count'" in read(TABLES["comma"]).notices[0]
    assert read(TABLES["comma"], header=True).notices == ()
    assert read(TABLES["no header"], header=True).words == ("word", "nan")
    with pytest.raises(MelbotError, match="line 1: 'count' is not a count"):
        read(TABLES["comma"], header=False)


def test_a_table_without_counts_needs_its_header(read):
    found = read("meaning,word\na fruit,fig\nnot a number,nan\n")
    assert (found.words, found.counts) == (("fig", "nan"), None)


@pytest.mark.parametrize(
    "row", ["don't,5", "pear,many", "pear,-1", "pear,#N/A", "pear,1,200", '"pear,5', ",5"]
)
def test_an_invalid_row_is_refused_or_skipped_alone(read, row):
    content = f"word,count\n{row}\nfig,3\nplum,2\nlime,1\n"
    with pytest.raises(MelbotError, match=r"line 2: .*--skip-invalid"):
        read(content)
    found = read(content, skip_invalid=True)
    assert (found.words, found.counts) == (("fig", "plum", "lime"), (3, 2, 1))


@pytest.mark.parametrize("count", ["-1", "true", "NaN", "1e999", '"many"', "{}"])
def test_json_refuses_what_cannot_count(read, count):
    with pytest.raises(MelbotError, match=r"item 2: .* is not a count"):
        read(f'[["fig", 3], ["plum", {count}], ["oak", 1]]')


def test_a_faulty_first_row_is_no_header(read):
    with pytest.raises(MelbotError, match="line 1"):
        read("don't,5\nfig,3\nplum,2\n")
