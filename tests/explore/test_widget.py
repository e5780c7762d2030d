import re

import ipywidgets
import pytest

from melbot import Rules, evaluate, fit, import_tree, read_words
from melbot.explore import Splits, explorer
from tests.model.sloppy import Scripted

WORDS = ["bat", "cat", "cot", "dog", "hat", "goat", "mule"]


class Shouting(Rules):
    name = "<script>"

    def respond(self, query, secret):
        return f"<script>{query < secret}"


def parts(widget, kind):
    own = [widget] if isinstance(widget, kind) else []
    return own + [part for child in getattr(widget, "children", ()) for part in parts(child, kind)]


def button(box, start):
    return next(b for b in parts(box, ipywidgets.Button) if b.description.startswith(start))


def text(box):
    return " ".join(part.value for part in parts(box, ipywidgets.HTML))


@pytest.mark.parametrize(
    "rules", ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", Shouting()]
)
def test_clicking_responses_follows_a_round(rules):
    model = fit(read_words("wordle-answers")[::40], rules=rules)
    secret = max(model.secrets, key=lambda word: len(model.path(word)))
    box = explorer(model)
    for query in model.path(secret)[:-1]:
        assert f"The tree asks {query}:" in text(box)
        response = model.rules.respond(query, secret)
        next(
            b
            for b in parts(box, ipywidgets.Button)
            if b.description.startswith(response) and not b.disabled
        ).click()
    assert f"The tree asks {secret}:" in text(box)
    assert "<script>" not in text(box)
    for _ in model.path(secret)[:-1]:
        button(box, "Back").click()
    assert "nothing yet" in text(box)
    assert button(box, "Back").disabled


def test_another_word_and_another_length():
    box = explorer(fit(WORDS))
    (word,), (length,) = parts(box, ipywidgets.Text), parts(box, ipywidgets.Dropdown)
    word.value = "<emu>"
    assert "&lt;emu&gt;&#x27; is not among" in text(box)
    word.value = "dog"
    assert "dog: total" in text(box)
    button(box, "_ _ _ (3)").click()
    assert "Off the tree" in text(box)
    assert word.value == ""
    length.value = 4
    assert "2 candidates: goat, mule" in text(box)


def test_no_click_leads_past_the_limit():
    box = explorer(fit(WORDS, max_queries=1))
    assert all(each.disabled for each in parts(box, ipywidgets.Button))


def test_a_model_shows_the_referees_figures():
    model = fit(read_words("english")[::3], max_queries=4)
    played = evaluate(model)
    cells = f"{played.total:,}", f"{played.average:.3f}", played.worst, f"{len(played.lost):,}"
    assert played.lost
    shown = re.findall("<td[^>]*>(.*?)</td>", model._repr_html_())
    assert shown[-4:] == list(map(str, cells))


def test_a_model_shows_words_as_text():
    model = fit(["<script>a", "<script>b", "<script>c"], rules=Shouting(), first="<script>a")
    assert "<script>" not in model._repr_html_()
    assert "&lt;script&gt;a" in model._repr_html_()


def responses(box):
    return [each for each in parts(box, ipywidgets.Button) if each.description != "Back"]


def test_a_button_that_has_gone_follows_nothing():
    box = explorer(fit(read_words("english")[::20]))
    first = responses(box)[0]
    first.click()
    once = text(box)
    first.click()
    assert text(box) == once and once.count("→") == 1


def test_a_query_is_named_only_once_the_buttons_are_its_own():
    box = explorer(fit(WORDS, first="cat"))
    verdict = next(each for each in parts(box, ipywidgets.HTML) if "The tree asks" in each.value)
    offered = []
    verdict.observe(lambda _: offered.append({b.description for b in responses(box)}), "value")
    parts(box, ipywidgets.Text)[0].value = "dog"
    assert offered == [{"_ _ _ (3)", "_ o _ (1)", "d o g (wins)"}]


def test_a_click_follows_the_response_that_it_was_on_whatever_was_typed_meanwhile():
    box = explorer(fit(WORDS, first="cat"))
    clicked = button(box, "c _ t")
    parts(box, ipywidgets.Text)[0].value = "dog"
    clicked.click()
    assert "Asked: cat → c _ t<" in text(box)
    assert "That wins the round, in 2 queries" in text(box) and "Click" not in text(box)


def test_ones_own_word_has_a_row_and_outlives_back():
    model = fit(read_words("english")[::20])
    box = explorer(model)
    (word,) = parts(box, ipywidgets.Text)
    worst = Splits(model).table().index[-1]
    assert worst not in box.children[-1].value
    word.value = worst
    assert re.search(rf"{worst} \(yours\).*>{Splits(model).cost(worst).total}<", text(box), re.S)
    before = text(box)
    responses(box)[0].click()
    button(box, "Back").click()
    assert (word.value, text(box)) == (worst, before)


def test_it_says_why_and_gives_only_the_tried_a_lookahead():
    model = fit(read_words("english")[::4], length=5, lookahead="full", width=3)
    splits, box = Splits(model), explorer(model)
    assert f"Why {splits.choice}? {splits.why}" in text(box)
    shown = dict(re.findall(r"<tr>\s*<td>(\w+)</td>.*?<td>([^<]*)</td>\s*</tr>", text(box), re.S))
    scores = splits.table(shown).query("tried")["lookahead"]
    assert 0 < len(scores) < len(shown)
    assert {q: cell for q, cell in shown.items() if cell} == dict(scores.map("{:.3f}".format))
    assert "lookahead</th>" not in text(explorer(fit(WORDS, lookahead=0)))


def test_an_unlisted_word_leaves_the_buttons():
    box = explorer(fit(WORDS))
    before = responses(box)
    parts(box, ipywidgets.Text)[0].value = "emu"
    assert responses(box) == before


def test_old_buttons_are_closed():
    box = explorer(fit(WORDS))
    oldest = responses(box)
    oldest[0].click()
    button(box, "Back").click()
    assert all(each.comm is None for each in oldest)


@pytest.mark.parametrize(("script", "clicks"), [([1], 1), ([1, -1], 1), ([-1], 0)])
def test_it_says_where_an_imported_tree_stops(script, clicks):
    box = explorer(import_tree(Scripted(script), WORDS))
    for _ in range(clicks):
        assert "The tree asks cat" in text(box)
        responses(box)[0].click()
    assert "The tree stops here" in text(box)
