"""The leaderboards' format, and the formats that are not read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, export, fit, import_strategy

GUESSES = "cat\ncat,cot\ncat,dog\ncat,dog,fog\n"
PATHS = [line.split(",") for line in GUESSES.split()]


@pytest.mark.parametrize(
    "text",
    [
        GUESSES,
        GUESSES.upper().replace("\n", "\r\n"),
        GUESSES.replace(",", ", "),
        GUESSES.replace(",", " "),
        GUESSES.replace(",", "\t"),
        '# mine\ncat;dog;fog\n\n"cat";"dog";\nCat;cot;\ncat;;',
    ],
)
def test_a_line_of_queries_ends_with_its_secret(saved, text):
    model = import_strategy(saved(text), rules="wordle")
    assert [model.path(secret) for secret in model.secrets] == PATHS
    assert export(model, "guesses") == GUESSES


@given(
    st.sets(st.text("ab1=", min_size=1, max_size=3), min_size=1, max_size=8),
    st.sampled_from(["guesses", "csv", "tree"]),
    st.booleans(),
)
@settings(max_examples=100, deadline=None)
def test_no_format_is_taken_for_another(tmp_path_factory, words, format, headless):
    model, path = fit(words, symbols=True), tmp_path_factory.getbasetemp() / "strategy"
    text = export(model, format)
    path.unlink(missing_ok=True)  # Writing over a file may wait for the disk.
    path.write_text(text.partition("\n")[2] if headless and format == "csv" else text)
    assert export(import_strategy(path, rules="melbot", symbols=True)) == export(model)


def test_a_lost_round_cannot_be_written():
    with pytest.raises(MelbotError, match="guesses format cannot hold a lost round"):
        export(fit(["cat", "dog"], max_queries=1), "guesses")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cat,cot", "line 5: cot already has line 2"),
        ("cat,hog", "line 5: asks hog where line 3, after the same responses, asks dog"),
        ("cat,dog,h0g", "line 5: 'h0g' is not a word"),
        ("cat,can,cab,can", "line 5: queries follow the win of can"),
    ],
)
def test_a_fault_is_told_with_its_line(saved, line, message):
    with pytest.raises(MelbotError, match=message):
        import_strategy(saved(GUESSES + line), rules="wordle")


@pytest.mark.parametrize(
    "text",
    [
        '{"guess": "cat", "map": {"000": "dog", "222": "cat"}}',
        '[\n["cat"],\n["cat", "dog"]\n]',
        "cat\ndog\nfog\n",
        "cat,GGG\ncat,BBB,dog,GGG\n",
        "guess: cat\nmap:\n  BBB: dog\n",
        *(export(fit(["cat", "cot", "dog"]), format) for format in ("text", "dot")),
    ],
)
def test_another_format_is_answered_with_those_that_are_read(saved, text):
    with pytest.raises(MelbotError, match=r"can be imported.*\n  csv .*\n  guesses .*\n  tree "):
        import_strategy(saved(text), rules="wordle")


def test_a_model_needs_no_importing(tmp_path):
    fit(["cat"]).save(tmp_path / "model.json")
    with pytest.raises(MelbotError, match="a model already"):
        import_strategy(tmp_path / "model.json", rules="melbot")


def test_the_shared_cases(shared):
    figures = evaluate(import_strategy(shared / "cases" / "guess-paths.txt", rules="wordle"))
    assert (len(figures.rounds), figures.total) == (4, 7)
    with pytest.raises(MelbotError, match=r"(?s)can be imported.*csv.*guesses.*tree"):
        import_strategy(shared / "cases" / "nested.json", rules="wordle")
