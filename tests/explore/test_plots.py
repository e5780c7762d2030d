import runpy
from collections import Counter
from itertools import combinations

import pytest
from matplotlib import pyplot
from matplotlib.image import imread
from matplotlib.text import Text

from melbot import MelbotError, Rules, evaluate, explore, fit, read_words
from melbot.evaluation import Grade

# Mathtext cannot parse this, so a picture that took it for mathematics would fail to draw.
NO_FORMULA = r"$\nosuch{$"


class Echo(Rules):
    name = NO_FORMULA

    def respond(self, query, secret):
        return NO_FORMULA + str(query < secret)


FIVE = read_words("wordle-answers")[::8]
MODELS = {
    "melbot": lambda: fit(read_words("english")[::4]),
    "lossy": lambda: fit(FIVE, rules="wordle-hard", max_queries=3),
    "own": lambda: fit([NO_FORMULA + letter for letter in "abcdefg"], rules=Echo()),
    "one word": lambda: fit(["a"]),
}
PLOTS = {
    "split": explore.plot_split,
    "spread": explore.plot_spread,
    "lengths": explore.plot_lengths,
    "candidates": explore.plot_candidates,
    "path": lambda model, **options: explore.plot_path(model, model.secrets[-1], **options),
    "tree": explore.plot_tree,
}


@pytest.fixture(autouse=True)
def no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return MODELS[request.param]()


def assert_readable(ax):
    """No label overlaps another or leaves the figure."""
    ax.figure.draw_without_rendering()
    legend = ax.get_legend().get_texts() if ax.get_legend() else []
    title = [t for t in ax.findobj(Text) if t.get_text() == ax.get_title("left")]
    texts = [*ax.texts, *legend, *title, ax.xaxis.label, ax.yaxis.label]
    boxes = [(text.get_text(), text.get_window_extent()) for text in texts if text.get_text()]
    for name, box in boxes:
        assert all(ax.figure.bbox.contains(*corner) for corner in box.corners()), name
    for (name, box), (other_name, other) in combinations(boxes, 2):
        assert not box.overlaps(other), (name, other_name)


@pytest.mark.parametrize("name", PLOTS)
def test_pictures_are_labelled_and_readable(model, name):
    ax = PLOTS[name](model)
    assert ax.get_title("left")
    assert name == "tree" or (ax.get_xlabel() and ax.get_ylabel())
    assert_readable(ax)


def test_pictures_draw_on_the_given_axes():
    model, (figure, axes) = fit(FIVE), pyplot.subplots(len(PLOTS))
    for plot, ax in zip(PLOTS.values(), axes, strict=True):
        assert plot(model, ax=ax) is ax and ax.has_data()
    assert pyplot.get_fignums() == [figure.number]


def bars_of(ax):
    names = {label.get_position()[0]: label.get_text() for label in ax.get_xticklabels()}
    return {names[round(bar.get_center()[0])]: bar.get_height() for bar in ax.patches}


def test_charts_show_what_the_paths_say(model):
    paths = {secret: model.path(secret) for secret in model.secrets}
    spread = Counter(str(len(path)) if s in path else "lost" for s, path in paths.items())
    assert Counter(bars_of(explore.plot_spread(model))) == spread
    for length, average in bars_of(explore.plot_lengths(evaluate(model))).items():
        taken = [len(path) for secret, path in paths.items() if len(secret) == int(length)]
        assert average == pytest.approx(sum(taken) / len(taken))

    def seen(secret, asked):
        return len(secret), *(model.rules.respond(q, secret) for q in paths[secret][:asked])

    most, average = explore.plot_candidates(model).lines
    bars = explore.plot_path(model, model.secrets[-1]).patches
    assert len(bars) == len(paths[model.secrets[-1]])
    for asked in range(max(map(len, paths.values()))):
        nodes = Counter(seen(secret, asked) for secret in paths if len(paths[secret]) > asked)
        assert most.get_ydata()[asked] == max(nodes.values())
        squares = sum(size * size for size in nodes.values())
        assert average.get_ydata()[asked] == pytest.approx(squares / nodes.total())
        if asked < len(bars):
            assert bars[asked].get_width() == nodes[seen(model.secrets[-1], asked)]


def test_upright_bars_stand_at_their_numbers():
    model = fit(["at", "bear", "dear", "wear", "mule", "violation"], max_queries=2)
    for plot, places in (explore.plot_lengths, [2, 4, 9]), (explore.plot_spread, [1, 2, 3]):
        assert [round(bar.get_center()[0]) for bar in plot(model).patches] == places


def test_a_leaf_that_misses_is_asked_again_among_fewer_candidates():
    model = fit(["bat", "cat", "cot", "dog"], choose=lambda at: at.leaf("cat"))
    assert [bar.get_width() for bar in explore.plot_path(model, "dog").patches] == [4, 1]


def test_a_split_says_what_it_leaves_out():
    ax = explore.plot_split(fit(["bat", "cat", "cot", "dog", "hat"]), "cat", top=1)
    assert [bar.get_width() for bar in ax.patches] == [2]
    assert ax.get_yticklabels()[0].get_text() == "_ a t"
    assert "3 candidates in 3 groups" in ax.get_xlabel()


def test_a_tree_shows_queries_responses_and_the_rest():
    model = fit(["bat", "cat", "cot", "dog", "hat"], first="cat")
    texts = {text.get_text() for text in explore.plot_tree(model, branches=[1]).texts}
    assert texts == {"query 1", "query 2", "cat (5)", "_ a t", "bat (2)", "2 in 2 more groups"}


@pytest.mark.parametrize("branches", [3, [0], "12", [999] * 9])
def test_an_unreadable_tree_is_refused(branches):
    with pytest.raises(MelbotError, match="branches"):
        explore.plot_tree(fit(read_words("english")[::2], length=6), branches=branches)


def test_the_tradeoff_sets_each_row_against_time_and_size():
    figures = [evaluate(fit(FIVE, max_queries=limit)) for limit in (3, 15)]
    rows = (
        Grade(name=NO_FORMULA, figures=figures[0]),
        Grade(name="_mine.py", figures=figures[1]),
        Grade(name="broken.py"),
    )
    table = explore.Comparison(rules="melbot", secrets=len(FIVE), max_queries=15, rows=rows)
    panels = explore.plot_tradeoff(table).figure.axes
    for ax, cost in zip(panels, ["fit_seconds", "pickle_bytes"], strict=True):
        points = [line.get_xydata().tolist() for line in ax.lines]
        assert points == [*([[getattr(each, cost), each.average]] for each in figures), []]
        assert_readable(ax)
    assert [text.get_text() for text in panels[1].get_legend().get_texts()] == [
        f"{NO_FORMULA} ({len(figures[0].lost)} lost)",
        "_mine.py",
        "broken.py (failed)",
    ]
    both = explore.Comparisons(dictionaries={"a": table, "b": table})
    titles = [ax.get_title("left") for ax in explore.plot_tradeoff(both).figure.axes]
    assert titles == [
        f"{name}: {cost} against queries" for name in "ab" for cost in ("Time", "Size")
    ]
    own = pyplot.subplots()[1]
    assert explore.plot_tradeoff(table, ax=own) is own and own.get_legend()


@pytest.mark.slow
def test_the_script_draws_every_picture_of_the_docs(project, tmp_path):
    runpy.run_path(str(project / "tools" / "make_pictures.py"))["main"](tmp_path)
    for name in ("tree.png", "charts.png", "lookahead.png", "bounds.png"):
        assert imread(tmp_path / name).std() > 0.05
        assert (project / "docs" / "images" / name).is_file()
