import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, read_words
from melbot.evaluation import classic_solver
from melbot.evaluation.models import score_of
from melbot.evaluation.solvers import SOLVERS, Elimination, Frequency
from melbot.problem import make_problem
from melbot.rules.built_in import as_rules
from tests.rules.own_rules import Jotto

NO_LIMIT = 1000


class StrictJotto(Jotto):
    """Anagrams get the same response, and a query may not start like an earlier total miss."""

    def allows(self, query, earlier_query, response):
        return response != "0" or query[0] != earlier_query[0]


def unlimited(words, **game):
    return make_problem(words, **game, max_queries=NO_LIMIT)


def naive_path(name, problem, ranking, secret):
    rules, length = problem.rules, len(secret)
    words = ranking + [word for word in problem.queries if word not in ranking]
    candidates = [word for word in words if word in problem.secrets and len(word) == length]
    asked = []

    def cover(word):
        unseen = set(word[:length]) - {letter for query in asked for letter in query[:length]}
        legal = all(rules.allows(word, query, rules.respond(query, secret)) for query in asked)
        return legal * sum(2 if letter in "aeiou" else 1 for letter in unseen)

    while secret not in asked:
        query = candidates[0]
        if name == "elimination" and len(asked) < 6 and len(candidates) > 1:
            best = "roate" if not asked and "roate" in words else max(words, key=cover)
            query = best if cover(best) else query
        asked.append(query)
        response = rules.respond(query, secret)
        candidates = [c for c in candidates if c != query and rules.respond(query, c) == response]
    return asked


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize(
    "rules",
    ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", StrictJotto()],
    ids=str,
)
@given(data=st.data())
def test_solvers_play_as_their_definitions_say(name, rules, data):
    sizes = (3, 3) if as_rules(rules).one_length else (1, 4)
    word = st.text("aebcdfgh", min_size=sizes[0], max_size=sizes[1])
    words = st.lists(word, min_size=1, max_size=15, unique=True)
    ranking = data.draw(words)
    problem = unlimited(ranking, rules=rules, queries=data.draw(words))
    solver = SOLVERS[name](problem, ranking).model()
    expected = [naive_path(name, problem, ranking, secret) for secret in problem.secrets]
    assert [solver.path(secret) for secret in problem.secrets] == expected
    assert [(r.queries, r.won) for r in score_of(solver).rounds] == [
        (len(queries), True) for queries in expected
    ]


def test_frequency_goes_by_the_counts_of_the_list(tmp_path):
    (tmp_path / "counts.csv").write_text("word,count\nbear,1\npear,90\nwear,20\n")
    words = read_words(tmp_path / "counts.csv")
    solver = Frequency(unlimited(words), words.by_frequency()).model()
    assert solver.path("bear") == ["pear", "wear", "bear"]


def test_frequency_never_retries_a_letter_where_it_is_ruled_out():
    words = read_words("wordle-answers")
    solver = Frequency(unlimited(words, rules="wordle"), words.by_frequency()).model()
    for secret in words:
        queries = solver.path(secret)
        misses = [(at, c) for query in queries for at, c in enumerate(query) if c != secret[at]]
        assert len(misses) == len(set(misses))


def test_elimination_covers_for_six_queries_and_no_more():
    family = [letter + "a" for letter in "bcdfghjklmnp"]
    solver = Elimination(
        unlimited(family, queries=["qr", "st", "vw", "xz", "eo", "iu"]), family
    ).model()
    assert solver.path("ga") == ["eo", "iu", "ba", "qr", "st", "vw", "ca", "da", "fa", "ga"]


@pytest.mark.parametrize("name", SOLVERS)
def test_every_english_word_is_won(name):
    words = read_words("english")
    assert not score_of(classic_solver(name, words)).lost


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["wordle", "wordle-hard", "wordle-ultra", "mastermind"])
def test_elimination_wins_every_wordle_answer_within_twelve(shared, rules):
    answers = read_words(shared / "data/wordle/answers-2315.txt")
    guesses = read_words(shared / "data/wordle/guesses-12972.txt")
    problem, ranking = unlimited(answers, rules=rules, queries=guesses), answers.by_frequency()
    solver = Elimination(problem, ranking).model()
    score = score_of(solver)
    assert not score.lost
    assert score.worst <= 12
    assert solver.path("perch")[0] == "roate"
    assert solver.path("perch") == naive_path("elimination", problem, ranking, "perch")


@pytest.mark.parametrize("name", SOLVERS)
def test_an_impossible_response_is_refused(name):
    root = classic_solver(name, ["bat", "cat"]).root
    for response in ("_ _", "b _ _"):
        with pytest.raises(MelbotError, match="fits no child"):
            root.get_child(response)
    with pytest.raises(MelbotError, match="fits no child"):
        root.get_child("_ _ _").get_child("_ _ _")


def test_a_solver_by_name_ranks_a_plain_list_by_english_frequency():
    player = classic_solver("frequency", ["thy", "tho", "the"])
    assert player.queries[player.root.get_child("_ _ _").get_query()] == "the"
    with pytest.raises(MelbotError, match="frequency or elimination"):
        classic_solver("luck", ["the"])
