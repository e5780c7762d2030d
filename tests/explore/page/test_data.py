"""What the page holds, checked without a browser."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, fit, import_tree, read_words
from melbot.explore import report_page
from melbot.rules.built_in import BUILT_IN_RULES
from tests.model import sloppy

WORDS = list(read_words("english"))[::10]


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def chart(page, title):
    table = re.search(f"<caption>{title}</caption>.*?</table>", page)[0]
    return dict(re.findall(r'"row">(\w+)</th><td>(?:<span.*?</span>)?([\d,.]+)</td>', table))


@given(
    st.sets(st.text("abc", min_size=2, max_size=4), min_size=1, max_size=30),
    st.sampled_from(["melbot", "wordle", "wordle-hard"]),
    st.integers(1, 5),
)
def test_the_data_replays_every_round(words, rules, max_queries):
    length = None if rules == "melbot" else len(min(words))
    model = fit(words, rules=rules, length=length, max_queries=max_queries)
    data = data_of(report_page(model))
    assert [secret for secret, *_ in data["rounds"]] == list(model.secrets)
    for secret, queries, won, node in data["rounds"]:
        steps = []
        while node:
            node, *step = data["nodes"][node]
            steps.insert(0, step)
        path = model.path(secret)
        responses = [model.rules.respond(query, secret).replace(" ", "") for query in path]
        assert [response for response, _ in steps] == [f"{len(secret)} letters", *responses]
        assert [query for _, query in steps] == [*path, None]
        assert (queries, won) == (len(path), path[-1] == secret)


def test_figures_and_charts_agree_with_the_paths():
    model = fit(WORDS, max_queries=3)
    page, paths = report_page(model), {word: model.path(word) for word in WORDS}
    total = sum(map(len, paths.values()))
    assert f">{total / len(WORDS):.4f}<" in page and f">{total:,} in total, 3 at worst<" in page

    spread = Counter(str(len(path)) if word in path else "lost" for word, path in paths.items())
    assert chart(page, "Spread of rounds") == {label: str(n) for label, n in spread.items()}
    assert f">{spread['lost']} lost rounds<" in page

    fives = [len(path) for word, path in paths.items() if len(word) == 5]
    assert chart(page, "Queries by word length")["5"] == f"{sum(fives) / len(fives):.2f}"

    going_on = {word: path[0] for word, path in paths.items() if len(path) > 1}
    seen = [model.rules.respond(query, word) for word, query in going_on.items()]
    assert chart(page, "Candidates left")["2"] == f"{sum(map(seen.count, seen)) / len(seen):.1f}"


def test_it_names_the_families_that_must_lose():
    assert ">?ear</bdi> (3)" in report_page(fit(["bear", "dear", "fear"], max_queries=2))
    assert 'id="losses"' not in report_page(fit(["bear", "dear", "fear"]))


def test_a_loss_is_said_to_count_as_the_limit_only_where_it_does():
    assert "A loss counts" not in report_page(fit(WORDS))
    gives_up = import_tree(sloppy.Scripted([1]), sloppy.WORDS)
    assert "<dd>A loss counts as at most the limit, 15 queries.</dd>" in report_page(gives_up)


def test_each_game_and_each_chart_is_explained():
    pages = [report_page(fit(["cat", "cot"], rules=rules)) for rules in BUILT_IN_RULES]
    told = {re.search('class="about">(.*?)</p>', page, re.S)[1] for page in pages}
    assert len(told) == len(pages)
    page = report_page(fit(WORDS, weights=dict.fromkeys(WORDS, 2)))
    assert len(set(re.findall(r'</table>\s*<p class="note">(.+?)</p>', page))) == 3


def test_a_model_may_lack_a_training_time():
    model = fit(["a"])
    model.fit_seconds = None
    assert ">not known<" in report_page(model)


def test_anything_but_a_model_is_refused():
    with pytest.raises(MelbotError, match="needs a Model"):
        report_page("model.json")


def test_text_stays_text_without_a_script():
    model = fit(["</script>a", "</script>b", "</script>c"], max_queries=2)
    model.settings["<i>"] = ["{{ 1 }}<i>"]
    page = report_page(model, title="<i>\u202e")
    assert "<i>" not in page and page.count("</script>") == 2
    assert r"<h1>&lt;i&gt;\u202e</h1>" in page and "{{ 1 }}&lt;i&gt;" in page
    assert data_of(page)["rounds"][0][0] == "</script>a"


def test_the_command_takes_a_title(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fit(WORDS).save("model.json")
    page = command("export", "model.json", "--format", "html").out
    assert "<h1>A strategy for melbot</h1>" in page and "model.json" not in page
    assert command("export", "model.json", "--title", "a&b", "-o", "report.html").status == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<title>a&amp;b</title>" in page and "<h1>a&amp;b</h1>" in page
    refused = command("export", "model.json", "--title", "a&b")
    assert refused.status and "--title is for --format html" in refused.err
