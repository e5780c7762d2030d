"""What a student is shown of a hidden list: nothing."""

import json

import pytest

HIDDEN = ["zqxa", "zqxb", "zqxc", "zqya", "zjxa", "vqxa", "zqxab", "zqxbb", "vjyab"]
BETRAYALS = {
    "prints": "def my_fit(words):\n    print(words)\n    return 1 / 0\n",
    "raises": "def my_fit(words):\n    raise ValueError(words)\n",
    "exits": "def my_fit(words):\n    raise SystemExit(' '.join(words))\n",
    "names": "def my_fit(words):\n    raise type('_'.join(words), (Exception,), {})\n",
    "compiles": "def my_fit(words):\n    exec(compile('1 / 0', ' '.join(words), 'exec'))\n",
    "returns": "def my_fit(words):\n    return type('_'.join(words), (), {})()\n",
    "asks": """
class Tree:
    is_leaf = True
    root = property(lambda self: self)
    def get_query(self):
        return self.words
def my_fit(words):
    tree = Tree()
    tree.words = " ".join(words)
    return tree
""",
}


@pytest.fixture
def betrayals(sources):
    """Submissions that fail with the words, and some that get figures."""
    first, start = sources["first"], "def my_fit(words):\n"
    return BETRAYALS | {
        "chatty": first.replace(start, start + "    print(words)\n"),
        "forfeits": first.replace("return self.query", "return 999"),
        "global": "ok = []\n"
        + first.replace(start, start + "    globals()[words[0]] = ok.append(1) or 1\n").replace(
            "return self.query", "return self.query if ok else 0"
        ),
        "loses": sources["hasty"],
    }


@pytest.fixture
def hide(command, hand_in, tmp_path):
    """Grades on the hidden list, and returns the text of each page. words.txt may be public."""

    def hide(students, *options):
        (tmp_path / "hidden.txt").write_text("\n".join(HIDDEN))
        _, *others = hand_in(students)
        assert command("grade", tmp_path / "hidden.txt", *others, *options).status < 2
        pages = (tmp_path / "marked").glob("*.html")
        return {file.stem: file.read_text(encoding="utf-8") for file in pages}

    return hide


@pytest.mark.parametrize("has_public", [pytest.param(False, marks=pytest.mark.slow), True])
def test_no_page_for_a_student_holds_a_hidden_word(hide, betrayals, words, tmp_path, has_public):
    pages = hide(betrayals, *["--public", tmp_path / "words.txt"] * has_public)
    overview = pages.pop("index")
    assert all(word in overview for word in HIDDEN) and "loses loses 1 round" in overview
    assert pages.keys() == betrayals.keys()
    assert [(name, word) for name in pages for word in HIDDEN if word in pages[name]] == []
    assert "line&nbsp;2</h2>\n  <pre>ValueError\n" in pages["raises"]
    assert "You lose <strong>1 round" in pages["loses"] and "Your rounds" in pages["loses"]
    assert "it lost 9 rounds by an index outside the list</li>" in pages["forfeits"]
    for name, part in [
        ("raises", words[0]),
        ("prints", words[-1]),
        ("loses", 'id="losses"'),
        ("loses", "instead of giving up"),
        ("chatty", 'id="tree"'),
    ]:
        assert (part in pages[name].partition('id="public"')[2]) == has_public


def test_late_work_leaves_the_public_run_on_the_earlier_pages(hide, tmp_path):
    options = "--public", tmp_path / "words.txt"
    before = hide({"ann": "hasty"}, *options)["ann"].partition('id="public"')[2]
    (tmp_path / "class/ann.py").unlink()
    assert hide({"bob": "crash"}, *options)["ann"].partition('id="public"')[2] == before != ""


def test_the_grading_list_is_public_if_it_is_named_so(hide, tmp_path):
    page = hide({"ann": BETRAYALS["raises"]}, "--public", tmp_path / "hidden.txt")["ann"]
    assert HIDDEN[-1] in page and 'id="public"' not in page


def test_a_built_in_list_is_public(command, hand_in, tmp_path):
    _, *options = hand_in({"ann": "first"})
    assert command("grade", "english", "--length", 15, *options).status == 0
    assert 'id="tree"' in (tmp_path / "marked/ann.html").read_text(encoding="utf-8")


def test_a_median_is_shown_only_among_five_that_count_in_it(hide):
    few = hide(dict.fromkeys("abcd", "first") | {"q": "quitter", "x": "crash"})
    assert [name for name, page in few.items() if "Class median" in page] == ["index"]
    assert all("Class median" in page for page in hide({"e": "last"}).values())


@pytest.mark.parametrize("has_public", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_no_results_for_gradescope_hold_a_hidden_word(
    command, hand_in, formula, betrayals, words, tmp_path, has_public
):
    public, *_ = hand_in(betrayals)
    (hidden := tmp_path / "hidden.txt").write_text("\n".join(HIDDEN))
    file, found = tmp_path / "results.json", {}
    options = "--trials", 1, *formula(), "--gradescope", file, *["--public", public] * has_public
    for name in betrayals:
        command("grade", hidden, "--submit", tmp_path / f"class/{name}.py", *options)
        assert [word for word in HIDDEN if word in file.read_text()] == []
        found[name] = json.loads(file.read_text())
        file.unlink()
    assert [found[name]["score"] for name in ("raises", "chatty", "loses")] == [0, 100, 88.8889]
    assert found["raises"]["stdout_visibility"] == "hidden"
    assert "Failed           ValueError at line 2" in found["raises"]["output"]
    assert "Win rate         88.88%" in found["loses"]["output"]
    assert (words[0] in found["raises"]["output"]) == has_public


def test_gradescope_takes_one_submission(mark, formula, tmp_path):
    refused = mark({"ann": "first", "bob": "last"}, *formula(), "--gradescope", tmp_path / "r.json")
    assert (refused.status, refused.out) == (2, "") and "there are 2" in refused.err


def test_the_advice_does_not_call_an_index_outside_the_list_giving_up(mark, betrayals):
    advice = mark({"ann": betrayals["forfeits"]}).page("ann").partition('id="waste"')[2]
    assert "instead of an index outside the list" in advice and "giving up" not in advice


def test_the_advice_does_not_call_a_forbidden_query_giving_up(mark, sources):
    in_order = sources["first"].replace("self.children[response]", "Node(self.query + 1, True)")
    marked = mark({"ann": in_order}, "--rules", "wordle-hard", "--length", 5)
    advice = marked.page("ann").partition('id="waste"')[2]
    assert "instead of a forbidden query" in advice and "giving up" not in advice


def test_a_random_learner_is_not_told_that_its_first_trial_counts(hide, sources, tmp_path):
    source = "import random\n" + sources["first"].replace("indices[0]", "random.choice(indices)")
    pages = hide({"ann": source}, "--public", tmp_path / "words.txt", "--trials", 2, "--seed", 1)
    public = pages["ann"].partition('id="public"')[2]
    assert "by their mean" in public and "different pickles" not in public
