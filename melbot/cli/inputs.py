"""From what the user typed to rules and word lists."""

from typing import TYPE_CHECKING, Any, NamedTuple

import melbot
from melbot.cli.flags import GameFlags
from melbot.cli.output import notice
from melbot.core.errors import MelbotError
from melbot.files import check_one_stdin as check_one_stdin
from melbot.files import is_stdin
from melbot.progress import working
from melbot.rules.own_file import read_choose as read_choose
from melbot.rules.own_file import read_criterion as read_criterion
from melbot.rules.own_file import read_rules as read_rules
from melbot.text import counted, located
from melbot.words import WordList, read_words
from melbot.words.clusters import in_letters
from melbot.words.codes import are_codes
from melbot.words.letters import Alphabet
from melbot.words.word_list import RANK_WEIGHT, english_ranks

if TYPE_CHECKING:
    from melbot.model import Model
    from melbot.problem import GameOptions


class Inputs(NamedTuple):
    words: WordList
    options: "GameOptions"

    def keywords(self) -> dict[str, Any]:
        """What `fit` and its like take after the words."""
        return self.options._asdict()


def read_inputs(flags: GameFlags) -> Inputs:
    """The game that the flags name. Its built-in lists stand in where they fit."""
    from melbot.problem import GameOptions
    from melbot.rules.built_in import built_in_lists

    rules = read_rules(flags.rules or "melbot")
    words, queries = flags.words, flags.queries
    check_one_stdin(words, queries)
    if words is None:
        words, queries = built_in_lists(rules, flags.length, queries, notice)
    secrets, weights = read_secrets(words, flags)
    if flags.rules in (None, "melbot") and are_codes(secrets.words):
        notice(f"{secrets.name} holds codes; for black and white pegs, add --rules mastermind")
    more = None if queries is None else read_list(queries, secrets.alphabet, flags.encoding)
    if more and rules.one_length and not flags.length:
        _notice_other_lengths(secrets, more)
    read = {"rules": rules, "queries": more, "weights": weights}
    return Inputs(secrets, GameOptions.among(vars(flags) | read))


def _notice_other_lengths(secrets: WordList, queries: WordList) -> None:
    lengths = set(map(len, map(in_letters, secrets)))
    if unused := sum(len(in_letters(word)) not in lengths for word in queries):
        notice(f"{queries.name}: left out {counted(unused, 'word')} of other lengths")


def read_secrets(source: str, flags: GameFlags) -> tuple[WordList, dict[str, float] | None]:
    """A list, and its weights if the flags ask for them."""
    secrets = read_list(
        source, Alphabet(flags.language, flags.symbols), flags.encoding, flags.header
    )
    if secrets.counts is not None and not flags.weighted:
        notice(f"{secrets.name} has counts; with --weighted, its common words count for more")
    return secrets, read_weights(secrets) if flags.weighted else None


def read_list(
    source: str, alphabet: Alphabet, encoding: str | None = None, header: bool | None = None
) -> WordList:
    words = read_words(source, header=header, encoding=encoding, **alphabet.options())
    notice(*words.notices)
    return words


def read_weights(words: WordList) -> dict[str, float]:
    """What --weighted makes of a list."""
    weights = words.weights()
    if words.counts is None:
        unranked = len(set(words).difference(english_ranks()))
        notice(
            f"{words.name} has no counts, so a word weighs {RANK_WEIGHT:,} divided by its rank in "
            "the built-in English ranking"
            + (f", which lacks {unranked:,} of them: those rank last" if unranked else "")
        )
    return weights


def read_model(
    path: str, rules: str | None = None, language: str | None = None, symbols: bool = False
) -> "Model":
    from melbot.model.model import relettered

    with working("Reading the model"):
        model = melbot.load(path, rules=None if rules is None else read_rules(rules))
    return relettered(model, language, symbols)


def read_played_model(path: str, flags: GameFlags) -> "Model":
    model = read_model(path, flags.rules, flags.language, flags.symbols)
    return weighted_model(model) if flags.weighted else model


def weighted_model(
    model: "Model", counts: str | None = None, encoding: str | None = None
) -> "Model":
    """`model` under the weights of that list; or else its own, or else those of the ranking."""
    from melbot.model.model import reweighed

    if counts is None and model.weights:
        return model
    words = WordList(model.secrets, "the model")
    if counts is not None:
        words = read_list(counts, model.problem.alphabet, encoding)
    weights = read_weights(words)
    with located(words.name):
        return reweighed(model, weights)


def keep_input_free(*sources: str | None) -> None:
    if any(map(is_stdin, sources)):
        raise MelbotError("the prompt reads standard input, so give the list or model as a file")
