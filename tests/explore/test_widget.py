import ipywidgets
import pytest

from melbot import Rules, evaluate, fit, read_words
from melbot.explore import explorer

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


@pytest.mark.parametrize("rules", ["melbot", "wordle", "wordle-hard", Shouting()])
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
    assert "".join(f"<td>{cell}</td>" for cell in cells) in model._repr_html_()


def test_a_model_shows_words_as_text():
    model = fit(["<script>a", "<script>b", "<script>c"], rules=Shouting(), first="<script>a")
    assert "<script>" not in model._repr_html_()
    assert "&lt;script&gt;a" in model._repr_html_()
