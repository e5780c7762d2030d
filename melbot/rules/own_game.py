"""Any rules, vectorised by remembering their responses."""

import hashlib
import itertools
import reprlib
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import word_lengths
from melbot.core.nodes import Nodes
from melbot.core.shortlist import spread
from melbot.rules.base import Rules
from melbot.rules.full_game import FullGame, Hints

# Both count calls of the user's Python methods, which take about a microsecond each.
MAX_PAIRS = 50_000_000
MAX_LEGALITY_CHECKS = 50_000_000

# Per unit of effort: the candidates and the other words shortlisted.
CANDIDATES = 32
OTHERS = 128

UNKNOWN, WIN = 0, 1


def checked_response(response: object) -> str:
    if not isinstance(response, str):
        raise MelbotError(f"respond() must return a string, not {reprlib.repr(response)}")
    return response


def text_code(response: str) -> int:
    """Any response as the integer that trees store: a 64-bit digest, clear of the reserved two."""
    return _digest(checked_response(response))


@lru_cache(maxsize=1 << 16)
def _digest(response: str) -> int:
    digest = hashlib.blake2b(response.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") | 2


class OwnGame(FullGame):
    """Responses are `text_code`s, each worked out when it is first needed."""

    response_bits = 64
    vectorised = False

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

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        return text_code

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        cells = queries * len(self.lengths) + secrets
        codes = self._table.take(cells)
        if codes.all():
            return codes
        missing = np.unique(cells[codes == UNKNOWN])
        pairs = (divmod(cell, len(self.lengths)) for cell in missing.tolist())
        found = (text_code(self._respond(query, secret)) for query, secret in pairs)
        self._table.put(missing, np.fromiter(found, np.uint64, len(missing)))
        return self._table.take(cells)

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        """With nothing known of the game, a sample: some candidates, and words from all over."""
        count = min(CANDIDATES * effort, int(nodes.sizes.max()))
        spaced = np.arange(count)[:, None] * np.maximum(nodes.sizes, count) // count
        candidates = nodes.candidates[nodes.starts + np.minimum(spaced, nodes.sizes - 1)]
        if self.restricts:
            return candidates
        others = spread(np.arange(len(self.words)), OTHERS * effort)
        return np.concatenate([candidates, others[:, None].repeat(len(nodes), axis=1)])

    def hints(self) -> Hints:
        """One hint for each response to each query; hint 0 forbids nothing, and pads."""
        secrets = np.arange(len(self.lengths))
        rows, examples, count = [], [], 0
        for query in range(len(self.words)):
            rows.append(self.responses(np.array([query]), secrets))
            examples.append(np.unique(rows[-1], return_index=True)[1].tolist())
            count += len(examples[-1])
            if count * len(self.words) > MAX_LEGALITY_CHECKS:
                raise MelbotError(
                    "the search would call allows() more often than the limit of "
                    f"{MAX_LEGALITY_CHECKS:,} times"
                )
        offered = np.zeros((len(rows), max(map(len, examples))), np.intp)
        revealed = np.zeros((count + 1, len(secrets)), bool)
        kept = np.ones((count + 1, len(rows)), bool)
        cases = ((q, *case) for q, some in enumerate(examples) for case in enumerate(some))
        for hint, (query, slot, secret) in enumerate(cases, 1):
            earlier = self.words[query], self._respond(query, secret)
            offered[query, slot] = hint
            revealed[hint] = rows[query] == rows[query][secret]
            kept[hint] = [self.rules.allows(word, *earlier) for word in self.words]
        return Hints(offered, revealed, kept)

    def digests(self) -> list[str]:
        """The user's rules can change and keep their name, so all that they answer is digested."""
        secrets, digest = np.arange(len(self.lengths)), hashlib.sha256()
        rows = (self.responses(np.array([query]), secrets) for query in range(len(self.words)))
        for answers in itertools.chain(rows, [self.hints().kept] if self.restricts else []):
            digest.update(answers.astype(answers.dtype.newbyteorder("<")).tobytes())
        return [digest.hexdigest()]

    def _respond(self, query: int, secret: int) -> str:
        return self.rules.respond(self.words[query], self.words[secret])
