"""Any rules, vectorised by remembering their responses."""

import hashlib
import itertools
import math
import reprlib
from collections.abc import Callable, Iterator
from functools import cache, cached_property

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import word_lengths
from melbot.core.nodes import Nodes
from melbot.rules.base import Rules
from melbot.rules.full_game import FullGame, Hints
from melbot.rules.wordle import Wordle, WordleGame
from melbot.words.clusters import Word

# Both count calls of the user's Python methods, which take about a microsecond each.
MAX_PAIRS = 50_000_000
MAX_LEGALITY_CHECKS = 50_000_000

# Per unit of effort. Evenly spaced candidates serve rules that go by something other than letters,
# such as the order of the words. Where only candidates may be asked, they get all of the work.
CANDIDATES, CANDIDATES_ALONE = 8, 32
# Each query that is tried costs a call for each candidate. Wordle's full shortlist would take half
# as many calls again, to save about a thousandth of the total.
EFFORT_PER_GUIDE_EFFORT = 2

UNKNOWN, WIN = 0, 1


def checked_response(response: object) -> str:
    if not isinstance(response, str):
        raise MelbotError(f"respond() must return a string, not {reprlib.repr(response)}")
    return response


def text_code(response: str) -> int:
    """Any response as the integer that trees store: a 64-bit digest, clear of the reserved two."""
    text = checked_response(response).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "little") | 2


class OwnGame(FullGame):
    """Responses are `text_code`s, each worked out when it is first needed."""

    vectorised = False
    has_twins = True

    def __init__(self, rules: Rules, queries: list[str], secret_count: int) -> None:
        pairs = len(queries) * secret_count
        if pairs > MAX_PAIRS:
            raise MelbotError(
                f"these lists make {pairs:,} pairs of query and secret; "
                f"the limit for rules of your own is {MAX_PAIRS:,}"
            )
        super().__init__(rules, queries, secret_count)
        self.lengths = word_lengths(queries[:secret_count])
        self._table = np.zeros((len(queries), secret_count), np.uint64)
        # A win is told apart even where another secret gets the same response, as an anagram may.
        np.fill_diagonal(self._table, WIN)
        self._code = cache(text_code)

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        return text_code

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        cells = queries * len(self.lengths) + secrets
        if not (codes := self._table.take(cells)).all():
            missing = np.unique(cells[codes == UNKNOWN])
            pairs = np.divmod(missing, len(self.lengths))
            asked, hidden = (map(self.words.__getitem__, words.tolist()) for words in pairs)
            texts = map(checked_response, map(self.rules.respond, asked, hidden))
            self._table.put(missing, np.fromiter(map(self._code, texts), np.uint64))
        return self._table.take(cells)

    def responses_in(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        """Half of a code is quicker to sort, and all but surely enough to score a split."""
        return super().responses_in(nodes, queries).astype(np.uint32)

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        """Some candidates, and the guide's choice."""
        if self.restricts:  # Only the candidates are sure to be legal.
            return nodes.sample(CANDIDATES_ALONE * effort)
        self._guide.weights = self.weights
        promising = self._guide.shortlist(nodes, math.ceil(effort / EFFORT_PER_GUIDE_EFFORT))
        return np.vstack([nodes.sample(CANDIDATES * effort), promising])

    def hints(self) -> Hints:
        """One hint for each response to each query; hint 0 forbids nothing, and pads."""
        offered, cases, revealed = [], [], [np.zeros(len(self.lengths), bool)]
        for query, row in enumerate(self._rows()):
            examples = np.unique(row, return_index=True)[1]
            offered.append(len(revealed) + np.arange(len(examples)))
            revealed.extend(row == row[examples, None])
            cases += [(query, secret) for secret in examples]
            if len(cases) * len(self.words) > MAX_LEGALITY_CHECKS:
                raise MelbotError(
                    "the search would call allows() more often than the limit of "
                    f"{MAX_LEGALITY_CHECKS:,} times"
                )
        kept = [
            np.ones(len(self.words), bool),
            *(self._allows(self.words, *case) for case in cases),
        ]
        padded = np.array([*itertools.zip_longest(*offered, fillvalue=0)]).T
        return Hints(padded, np.array(revealed), np.array(kept))

    def legal_queries(self, asked: list[int], secret: int) -> np.ndarray:
        legal = np.arange(len(self.words))
        for query in asked if self.restricts else ():
            legal = legal[self._allows([self.words[at] for at in legal.tolist()], query, secret)]
        return legal

    def digests(self) -> list[str]:
        """The user's rules can change and keep their name, so all that they answer is digested."""
        digest = hashlib.sha256()
        for row in self._rows():
            digest.update(row.astype("<u8").tobytes())
        if self.restricts:
            digest.update(self.hints().kept.tobytes())
        return [digest.hexdigest()]

    @cached_property
    def _guide(self) -> WordleGame:
        """Wordle on the same words, padded to one length, whose shortlist needs no response.

        Most games tell of the letters that a word has, or has in place, as Wordle does. In any
        other game its choice is as good as a random one.
        """
        longest = max(map(len, self.words))
        padded: list[str] = [Word([*word, *"_" * (longest - len(word))]) for word in self.words]
        return WordleGame(Wordle(), padded, len(self.lengths))

    def _rows(self) -> Iterator[np.ndarray]:
        """Each query's responses for all secrets."""
        for query in range(len(self.words)):
            yield self.responses(np.array([query]), np.arange(len(self.lengths)))

    def _allows(self, words: list[str], query: int, secret: int) -> np.ndarray:
        """[word] Whether it may be asked once `query` has had its response for this secret."""
        earlier = self.words[query]
        response = self.rules.respond(earlier, self.words[secret])
        return np.array([self.rules.allows(word, earlier, response) for word in words], bool)
