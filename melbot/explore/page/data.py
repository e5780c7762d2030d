"""What the page's script is told. Every round is played here, so the script needs no rules."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any
from urllib.parse import quote

from melbot.evaluation import Figures
from melbot.model.model import Model
from melbot.model.model_file import weights_field
from melbot.model.outline import Branch, all_branches
from melbot.problem import Problem
from melbot.rules.built_in import BUILT_IN_RULES, ancestor
from melbot.rules.notation import PADDING
from melbot.text import counted, one_line
from melbot.words import read_words
from melbot.words.clusters import letters_in
from melbot.words.letters import Alphabet
from melbot.words.word_list import as_word_list

# No language respells a later character, but for Korean syllables, which go by their jamo.
RESPELT_BELOW = 0x3200


def script_data(model: Model, openings: list[Branch], score: Figures) -> dict[str, Any]:
    """The JSON for the script, in which all text is fit to be shown.

    nodes    [parent, response, query] for each node, after its parent. Node 0 is the start, and the
             responses to it are the lengths. A node without a query is where rounds end. Old links
             go by these numbers, so the order must stay. A win comes before its siblings, one of
             which may have the same response.
    rounds   [secret, queries charged, won, the node where it ends] for each secret
    weights  one for each round, if the model has any
    tiles    how to draw and enter responses, or None for plain text
    colours  where tiles are pegs, the letters that a code may have
    typing   how to type a response
    padding  a pattern for what does not count in a typed response
    respelt  the characters that the model's language spells otherwise than in lower case
    letters  those of several characters, the longest first
    assist   the options with which `melbot assist` plays this game
    """
    notation = model.problem.notation
    tiles, shown = drawing_of(model.problem)
    nodes: list[tuple[int | None, str | None, str | None]] = [(None, None, None)]
    reached = dict.fromkeys(model.secrets, 0)  # [secret] The last node of its round so far.
    for branch in all_branches(openings):
        for response, query, secrets in _steps(branch, shown):
            nodes.append((reached[secrets[0]], response, one_line(query) or None))
            reached.update(dict.fromkeys(secrets, len(nodes) - 1))
    return {
        "nodes": nodes,
        "rounds": [(one_line(word), *figures, reached[word]) for word, *figures in score.rounds],
        "max_queries": model.max_queries,
        "loss_note": loss_note(model, score),
        "tiles": tiles,
        "colours": _colours(model) if tiles and "tallies" in tiles else None,
        "typing": notation.typing if tiles is notation.tiles else "",
        "padding": PADDING.pattern,
        "respelt": _respelt(model.problem.alphabet),
        "letters": _long_letters(model.problem),
        "assist": _assist_options(model),
        **weights_field(model.problem),
    }


def other_words(model: Model) -> list[str]:
    """The allowed words that could be a secret which the list lacks, likeliest first."""
    tiles, _ = drawing_of(model.problem)
    lengths = model.problem.lengths if tiles else ()  # Only tiles tell the script what fits.
    others = [word for word in model.queries[len(model.secrets) :] if len(word) in lengths]
    return others and list(as_word_list(others).by_frequency())


def drawing_of(problem: Problem) -> tuple[Any, Callable[[str], str]]:
    """The page's tiles, or None for plain text; and what it makes of a response."""
    notation = problem.notation
    # A letter that has to be spelt out does not fit on a tile.
    tiles = notation.tiles if all(one_line(word) == word for word in problem.queries) else None
    return tiles, notation.cells if tiles else one_line


def link_to(length: int, turns: Iterable[tuple[str, str]], *, like_a_win: bool = False) -> str:
    """The address of a node, from its turns as the page shows them. `links.js` reads it.

    The last response is `like_a_win` if the query would have got it as the secret too.

    >>> link_to(4, [("bear", "_ea_")])
    '#4-letters/bear=_ea_'
    """
    steps = ("=".join(quote(text, safe="") for text in turn) for turn in turns)
    return "/".join([f"#{length}-letters", *steps, *["not-won"] * like_a_win])


def loss_note(model: Model, score: Figures) -> str:
    """What the lost rounds add to an average or a worst case; nothing if there are none."""
    charged = {played.queries for played in score.rounds if not played.won}
    if not charged:
        return ""
    # An imported tree may give up early, which the referee charges less.
    at_most = "" if charged == {model.max_queries} else "at most "
    return f"A loss counts as {at_most}the limit, {counted(model.max_queries, 'query')}."


def _steps(branch: Branch, shown: Callable[[str], str]) -> Iterator[tuple[str, str, list[str]]]:
    """The response, query and secrets of a node; then those of its win, and of its losses."""
    query = branch.query
    response = shown(branch.response) if branch.history else counted(branch.length, "letter")
    yield response, query, branch.candidates
    if branch.wins:
        yield shown(branch.problem.rules.respond(query, query)), "", [query]
    if query and branch.lost:
        for response, lost in sorted(branch.split(query).items()):
            yield shown(response), "", lost.candidates


def _long_letters(problem: Problem) -> list[str]:
    letters = letters_in(problem.queries) if problem.alphabet.clusters else ()
    return sorted((one for one in letters if len(one) > 1), key=lambda one: (-len(one), one))


@cache
def _respelt(alphabet: Alphabet) -> dict[str, str]:
    composed = (unicodedata.normalize("NFC", chr(code)) for code in range(RESPELT_BELOW))
    return {
        character: spelt
        for character in composed
        if (spelt := alphabet.spell(character)) != unicodedata.normalize("NFC", character.lower())
    }


def _assist_options(model: Model) -> list[str]:
    """A model does not know the files that it came from, so FILE stands for those it needs."""
    rules = model.rules
    name = rules.name if rules.name in BUILT_IN_RULES else f"FILE.py:{type(rules).__name__}"
    needed: dict[tuple[Any, ...], object] = {
        ("--words", "FILE"): letters_in(model.secrets) - _built_in_letters(model),
        ("--language", model.language): model.language,
        ("--symbols",): model.symbols,
        ("--max-queries", str(model.max_queries)): model.max_queries != rules.max_queries,
    }
    return ["--rules", name, *chain(*filter(needed.get, needed))]


def _colours(model: Model) -> list[str]:
    """A list may be just a part of the built-in codes."""
    own, built_in = letters_in(model.queries), _built_in_letters(model)
    return sorted(built_in if own <= built_in else own)


def _built_in_letters(model: Model) -> set[str]:
    return letters_in(read_words(ancestor(model.rules).secrets))
