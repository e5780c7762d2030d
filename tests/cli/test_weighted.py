import json

import pytest

COUNTS = "word,count\nbear,1\ndear,2\nfear,0\nwear,1000000\n"
TOTAL = 10**6 + 2 * 2 + 1 * 3


@pytest.fixture(autouse=True)
def counts(folder):
    (folder / "counts.csv").write_text(COUNTS)


def test_a_model_keeps_the_counts(melbot):
    fitted = melbot("fit counts.csv --header --weighted -o weighted.json --json")
    assert (json.loads(fitted.out)["weighted_total"], fitted.err) == (TOTAL, "")
    assert f"Weighted average 1.0000 ({TOTAL:,} for" in melbot("evaluate weighted.json").out
    assert json.loads(melbot("assist --model weighted.json --json").out)["chances"]["fear"] == 0


@pytest.mark.parametrize(
    ("line", "weighted"),
    [
        ("fit counts.csv", "Weighted average"),
        ("compare counts.csv --lookahead 0 --trials 1", "Weighted total"),
        ("play --words counts.csv", "Hint: wear"),
        ("assist --words counts.csv", "wear (>99.9%), dear (<0.1%), bear (<0.1%), fear (0%)"),
        ("solve fear --words counts.csv", "dear (66.7%), bear (33.3%), fear (0%)"),
    ],
)
def test_counts_are_used_or_else_pointed_out(melbot, line, weighted):
    plain, flagged = melbot(line), melbot(f"{line} --weighted", "hint\n")
    assert "counts.csv has counts; with --weighted" in plain.err and weighted not in plain.out
    assert weighted in flagged.out and "has counts" not in flagged.err


@pytest.mark.parametrize(
    "line", ["words counts.csv", "fit words.txt --queries counts.csv", "fit english --length 14"]
)
def test_no_notice_where_the_flag_has_no_counts_to_take(melbot, line):
    run = melbot(line)
    assert run.status == 0 and "--weighted" not in run.err


def test_a_list_without_counts_goes_by_rank(melbot):
    run = melbot("assist --words - --weighted --json", "and\nthe\nqzx\n")
    assert "1,000,000 divided by its rank" in run.err and "lacks 1 of them" in run.err
    chances = json.loads(run.out)["chances"]
    assert list(chances) == ["the", "and", "qzx"]
    assert chances["the"] / chances["and"] == pytest.approx(3, rel=1e-5)


def test_any_model_is_scored_by_any_counts(melbot):
    melbot("fit counts.csv -o plain.json")
    scored = json.loads(melbot("evaluate plain.json --counts counts.csv --json").out)
    assert scored["weighted_total"] == 1 + 2 * 2 + 4 * 10**6
    ranked = melbot("evaluate plain.json --weighted")
    assert "Weighted average" in ranked.out and "the model has no counts" in ranked.err
    assert (
        "counts.csv: 'able' has no weight" in melbot("evaluate model.json --counts counts.csv").err
    )


@pytest.mark.parametrize(
    "text",
    [
        *(f"ant,1\ncat,{count}\ndog,2\nemu,3" for count in ["-1", "", "inf", "nan", "many"]),
        "cat,0\ndog,0",
        '{"ant": 1, "cat": null}',
        '[{"word": "ant", "weight": 1}, {"word": "cat"}]',
    ],
)
def test_a_bad_count_names_its_word(melbot, text):
    run = melbot("fit - --weighted", text)
    assert run.status == 2 and "'cat'" in run.err.partition("error:")[2]
