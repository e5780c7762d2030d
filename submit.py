"""Melbot: learn a decision tree that plays the word-guessing game.

Start at `my_fit`, at the end. Then read `learn_from`, which grows the tree a level at a time;
`Greedy`, which scores each node's queries; and `Lookahead.race`, which tries out the best of them.
The parts follow in this order, each under its name, and each uses only those before it:

    errors, meter, masks, checks, weights   bad input, counting work, and the rule of the game
    nodes, game                             a level as arrays, and what a game must tell
    letters, shortlist, mask_game           Melbot's responses, and its queries worth scoring
    splits, criteria                        the groups that a query makes, and how good they are
    grower, greedy, settings, lookahead     choosing each node's query
    rescue                                  winning back the rounds lost to the limit
    packing, tree                           the tree that the grader walks, and its small pickle
    learner, fit                            all of it put together

Generated from melbot/core by `melbot submission`: make changes there. MIT licence.
"""

from __future__ import annotations

import numpy as np

__all__ = ["Node", "Tree", "my_fit"]


# ==== errors.py ===================================================================================
# The error for bad input.


class MelbotError(ValueError):
    """Input that cannot be used. The message names the cause and the place."""


# ==== meter.py ====================================================================================
# Counting the learner's work. A clock would not give the same tree on every machine.


class OutOfWork(Exception):
    """The work that was allowed has been done."""


class Meter:
    """Work is counted in pairs of query and candidate scored.

    `watch` is often told what the learner is `doing`. If it returns true, optional work ends.
    """

    def __init__(self, watch: Callable[[str], object] | None = None) -> None:
        self.work = 0
        self.allowed: float | None = None
        self.doing = ""
        self.watch = watch

    def spend(self, work: int) -> None:
        self.work += work
        hurried = self.watch is not None and self.watch(self.doing)
        if self.allowed is not None and (hurried or self.work > self.allowed):
            raise OutOfWork


# ==== masks.py ====================================================================================
# The Melbot response: a mask that shows the letters equal in position.


MAX_LETTERS = 64
MAX_WORDS = 2_000_000


def mask(query: str, secret: str) -> str:
    """The response to `query`. The empty query gives the blank mask that opens a round.

    >>> mask("violation", "villager")
    'v i _ l a _ _ _'
    """
    shown = [letter if letter == asked else "_" for letter, asked in zip(secret, query)]
    return " ".join(shown + ["_"] * (len(secret) - len(shown)))


def mask_cells(response: str) -> Sequence[str]:
    """A mask without its spaces: a cell for each letter of the secret.

    >>> mask_cells("c _ t"), mask_cells("कि _ ब")
    ('c_t', ['कि', '_', 'ब'])
    """
    if isinstance(response, str):
        if len(response) % 2 and not response[1::2].strip(" "):
            return response[::2]
        if not response.isascii():  # Some letter takes several characters.
            return response.split(" ")
    raise MelbotError(f"the response {response!r} is not a mask such as 'v i _ l a _ _ _'")


def mask_code(response: str) -> int:
    """A mask as the integer that trees store: bit p is set where position p shows a letter.

    >>> bin(mask_code("v i _ l a _ _ _"))
    '0b11011'
    """
    code = 0
    for cell in mask_cells(response)[::-1]:
        code = 2 * code + (cell != "_")
    return code


# ==== checks.py ===================================================================================
# Checks of what callers pass in. They need no numpy, so that a grader's worker can use them.


def bad_option(name: str, value: object, expected: str) -> MelbotError:
    return MelbotError(f"{name} must be {expected}, not {value!r}")


def check_count(name: str, count: object, most: int | None = None) -> None:
    """Refuse an option that is not a whole number from 1, up to `most` if that is given."""
    if not is_whole(count, 1, most or float("inf")):
        raise bad_option(name, count, "a whole number from 1" + (f" to {most:,}" if most else ""))


def is_whole(value: object, low: int, high: float = float("inf")) -> bool:
    """Whether `value` is an integer, Python's or numpy's, from `low` to `high`."""
    number = plain_number(value)
    return isinstance(number, int) and low <= number <= high


def is_number(value: object) -> bool:
    """Whether `value` is a finite real number, Python's or numpy's."""
    number = plain_number(value)
    return number is not None and -1e300 < number < 1e300


def plain_number(value: object) -> int | float | None:
    """`value` as a number of Python's own, or None if it is no real number. Nor is a bool."""
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        value = value.item()
    return value if isinstance(value, (int, float)) and not isinstance(value, bool) else None


def checked_words(words: Iterable[str], name: str = "words") -> list[str]:
    """A copy of `words`, once each has proved fit to be a secret."""
    if isinstance(words, (str, bytes)) or not hasattr(words, "__iter__"):
        raise TypeError(f"{name} must be a list of strings, not {type(words).__name__}")
    copy = list(one_column(words, name))
    if not copy:
        raise MelbotError(f"{name} is empty: at least one word is needed")
    if len(copy) > MAX_WORDS:
        raise MelbotError(f"{name} has {len(copy):,} entries; the limit is {MAX_WORDS:,}")
    if not all_fit(copy):
        for index, word in enumerate(copy):
            check_word(word, f"{name}[{index}]")
    return copy


def one_column(words: Iterable[str], name: str) -> Iterable[str]:
    """A loop over a data frame gives its headings, so take its column instead."""
    columns = list(getattr(words, "columns", ()))
    if len(columns) > 1:
        raise MelbotError(f"{name} has the columns {columns}: pass just the one with the words")
    return words[columns[0]] if columns else words  # type: ignore[index]


def all_fit(words: list[str]) -> bool:
    """`check_word` for a whole list at once, without a Python loop."""
    try:
        return "_" not in "".join(words) and all(words) and max(map(len, words)) <= MAX_LETTERS
    except TypeError:
        return False


def check_word(word: object, place: str) -> None:
    if not isinstance(word, str):
        raise TypeError(f"{place} is {word!r}, which is not a string")
    if not word:
        raise MelbotError(f"{place} is an empty word")
    if len(word) > MAX_LETTERS:
        raise MelbotError(f"{place} has {len(word):,} letters; the limit is {MAX_LETTERS}")
    if "_" in word:
        raise MelbotError(f"{place} is {word!r}: an underscore stands for a hidden letter")


# ==== weights.py ==================================================================================
# How likely each secret is.


def weights_of(
    secrets: Iterable[str], words: list[str], weights: Iterable[float] | Mapping[str, float]
) -> list[float]:
    """[secret] Its weight, given a mapping, or a sequence beside `words` whose duplicates add up.

    >>> weights_of(["cat", "dog"], ["dog", "cat", "dog"], [1, 0.5, 2])
    [0.5, 3]
    """
    summed: dict[str, float] = dict.fromkeys(secrets, 0)
    # A pandas Series has `keys` too, and is a mapping only if those are words.
    if hasattr(weights, "keys") and all(isinstance(key, str) for key in weights.keys()):  # noqa: SIM118
        pairs = weights.items()  # type: ignore[union-attr]
        for secret in summed:
            if secret not in weights:
                raise MelbotError(f"{secret!r} has no weight")
    elif isinstance(weights, (str, bytes, set)) or not hasattr(weights, "__iter__"):
        raise MelbotError(f"weights must be a sequence or a mapping, not {type(weights).__name__}")
    else:
        values = list(weights)
        if len(values) != len(words):
            cause = f"{words[len(values)]!r} has no weight: " if len(values) < len(words) else ""
            raise MelbotError(f"{cause}there are {len(values):,} weights for {len(words):,} words")
        pairs = zip(words, values)
    for word, weight in pairs:
        if word in summed:
            summed[word] += checked_weight(word, weight)
    if not any(summed.values()):
        raise MelbotError(f"the weight of {next(iter(summed))!r} is 0, as are all the others")
    return list(summed.values())


def checked_weight(word: str, weight: object) -> float:
    number = plain_number(weight)
    if number is None or not is_number(number) or number < 0:
        raise bad_option(f"the weight of {word!r}", weight, "a finite number from 0")
    return number


def whole_weights(weights: Iterable[float], most: int) -> tuple[np.ndarray, bool]:
    """Integers in the same proportions that sum to about `most` at most; and whether exactly so.

    Sums of integers are the same on every machine. A weight above 0 stays above 0.

    >>> whole_weights([0.25, 0.5, 0], 100)[0].tolist(), whole_weights([1e-9, 1], 100)[0].tolist()
    ([1, 2, 0], [1, 100])
    """
    given = np.array(list(weights), float)
    largest = given.max()
    for scale in [1 / given[given > 0].min(), *(10**places for places in range(10))]:
        if largest < 2**53 / float(scale):
            whole = np.rint(given * scale).astype(np.int64)
            if np.allclose(given * scale, whole, rtol=2**-50, atol=0):
                whole //= np.gcd.reduce(whole)
                if sum(whole.tolist()) <= most:
                    return whole, True
    shares = np.rint(given / largest * 2**40).astype(np.int64)
    return np.maximum(
        np.rint(shares * (most / int(shares.sum()))).astype(np.int64), given > 0
    ), False


# ==== nodes.py ====================================================================================
# A batch of nodes, so that numpy can work on a whole level of the tree at once.


class Nodes:
    """The candidates of many nodes, laid end to end.

    candidates  [candidate]  secrets, node after node, ascending within each node
    owner       [candidate]  the node that each belongs to
    sizes       [node]       how many candidates the node has
    starts      [node]       where they begin
    history     [node, turn] the queries asked so far; None unless they restrict the next

    >>> nodes = Nodes(np.array([4, 7, 1, 2, 9]), np.array([2, 3]))
    >>> nodes.owner.tolist(), nodes.starts.tolist()
    ([0, 0, 1, 1, 1], [0, 2])
    """

    def __init__(
        self, candidates: np.ndarray, sizes: np.ndarray, history: np.ndarray | None = None
    ) -> None:
        self.candidates = candidates
        self.sizes = sizes
        self.history = history
        self.starts = sizes.cumsum() - sizes
        self.owner = np.arange(len(sizes)).repeat(sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def first(self) -> np.ndarray:
        """[node] The first candidate of each."""
        return self.candidates[self.starts]

    def slots(self, count: int) -> np.ndarray:
        """[count, node] Where the first `count` candidates stand; a small node repeats its last."""
        return self.starts + np.minimum(np.arange(count)[:, None], self.sizes - 1)

    def sample(self, count: int) -> np.ndarray:
        """[rank, node] At most `count` candidates, evenly spaced. A small node repeats its last."""
        sizes = np.minimum(self.sizes, count)
        ranks = np.minimum(np.arange(sizes.max())[:, None], sizes - 1)
        return self.candidates[self.starts + ranks * self.sizes // sizes]

    def hold(self, words: np.ndarray) -> np.ndarray:
        """[rank, node] 1 where `words[rank, node]` is among the node's candidates, else 0."""
        high_bits = np.arange(len(self), dtype=np.int64) << 32  # With these, all candidates ascend.
        held, sought = high_bits[self.owner] | self.candidates, (high_bits | words).T.copy()
        return (held.take(held.searchsorted(sought), mode="clip") == sought).T.astype(np.intp)

    def fingerprints(self) -> np.ndarray:
        """[node] A hash of the candidates, and of the history where that matters."""
        hashes = np.add.reduceat(scrambled(self.candidates), self.starts)
        return hashes if self.history is None else hashes + scrambled(~self.history).sum(axis=1)

    def take(self, which: np.ndarray | list[Any]) -> Nodes:
        """The nodes with these indices, in this order, repeats included."""
        sizes = self.sizes[which]
        shifts = (self.starts[which] - sizes.cumsum() + sizes).repeat(sizes)
        history = None if self.history is None else self.history[which]
        return Nodes(self.candidates[shifts + np.arange(len(shifts))], sizes, history)

    def cut(self, labels: np.ndarray) -> list[Nodes]:
        """The batch in consecutive parts, with a new part wherever `labels[node]` changes."""
        edges = [*run_starts(labels).tolist(), len(self)]
        return [self] if len(edges) == 2 else [*map(self.take, map(np.arange, edges, edges[1:]))]

    def portions(self, nodes: int) -> list[Nodes]:
        """The batch in parts of at most this many nodes."""
        return [self] if len(self) <= nodes else self.cut(np.arange(len(self)) // nodes)

    def batches(self, candidates: int) -> list[Nodes]:
        """The batch in parts of about this many candidates, to keep work arrays small."""
        if self.starts[-1] < candidates:
            return [self]
        return self.cut(self.starts // max(candidates, 1))


def scrambled(numbers: np.ndarray) -> np.ndarray:
    """64 bits for each number, so mixed that the sums of different sets all but surely differ."""
    bits = (2 * numbers + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(29)
    return bits * (bits | np.uint64(1))


def ranks_of(values: np.ndarray) -> np.ndarray:
    """The different values, numbered from 0 in their order.

    >>> ranks_of(np.array([[50, 8], [8, 9]])).tolist()
    [[2, 0], [0, 1]]
    """
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)


def repeats(values: np.ndarray) -> np.ndarray:
    """[row, column] Whether the value stands higher up in its column too."""
    order = values.argsort(axis=0, kind="stable"), np.arange(values.shape[1])
    in_order = values[order]
    repeated = np.zeros(values.shape, bool)
    repeated[order[0][1:], order[1]] = in_order[1:] == in_order[:-1]
    return repeated


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins, as flat indices. A new row begins a new run.

    >>> run_starts(np.array([5, 5, 8, 8, 8, 5])).tolist()
    [0, 2, 5]
    """
    is_start = np.ones(values.shape, bool)
    np.not_equal(values[..., 1:], values[..., :-1], out=is_start[..., 1:])
    return is_start.ravel().nonzero()[0]


def run_sizes(starts: np.ndarray, end: int) -> np.ndarray:
    """The length of each run, given where they begin and where the last one ends."""
    return np.concatenate([starts[1:], [end]]) - starts


# ==== game.py =====================================================================================
# All that the learner knows about a game.


# About what all weights sum to. Each fits the low half of a 64-bit key.
MAX_MASS = 1 << 31


class FastGame:
    """Rules applied to word lists, with words and responses as integers.

    The list of queries begins with the secrets, so query i wins exactly when the secret is i.
    No other secret gives the response that the win gives.

    lengths    [secret] what the player learns before the first query
    restricts  whether a response can make a query illegal
    weights    [secret] how likely each is, as a positive integer; None if all are alike
    has_twins  whether a symmetry may make many queries score alike; a race then tries only one

    A game that `hides_positions` gives as `responses_in` a bit for each position that is still to
    be found. Its candidates split well, so at the least effort it shortlists only those.
    """

    lengths: np.ndarray
    restricts = False
    weights: np.ndarray | None = None
    hides_positions = False
    has_twins = False

    def weigh(self, weights: Iterable[float]) -> None:
        """Make the secrets this likely. One that weighs nothing gets the least weight there is."""
        whole = whole_weights(weights, MAX_MASS // 2)[0]
        scaled = np.maximum(whole * (MAX_MASS // int(whole.sum())), 1)
        self.weights = scaled if whole.min() < whole.max() else None

    def without_weights(self) -> FastGame:
        """A copy that shares the tables. It is made by hand, as `core` imports only numpy."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), weights=None)
        return copy

    def masses(self, nodes: Nodes) -> np.ndarray:
        """[node] The weight of its candidates together."""
        if self.weights is None or not len(nodes):
            return nodes.sizes
        return np.add.reduceat(self.weights[nodes.candidates], nodes.starts)

    def likeliest(self, nodes: Nodes, count: int = 1) -> np.ndarray:
        """[rank, node] The heaviest candidates; of equals, the first."""
        if self.weights is None:
            return nodes.candidates[nodes.slots(count)]
        keys = (nodes.owner.astype(np.int64) << 32) - self.weights[nodes.candidates]
        return nodes.candidates[keys.argsort(kind="stable")[nodes.slots(count)]]

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        """[..., pair] The unsigned responses to `queries[..., pair]` for `secrets[pair]`."""
        raise NotImplementedError

    def responses_in(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        """[rank, candidate] Numbers that tell the responses to `queries[rank, node]` apart."""
        return self.responses(queries.take(nodes.owner, axis=1), nodes.candidates)

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        """[rank, node] Legal queries worth scoring exactly, a candidate among them.

        The list grows in proportion to `effort`, which starts at 1. A node with too few words for
        it repeats one.
        """
        raise NotImplementedError

    def distinct_queries(self, length: int) -> np.ndarray:
        """All the queries worth asking of a secret of this length."""
        raise NotImplementedError

    def legal_queries(self, asked: list[int], secret: int) -> np.ndarray:
        """In a game that `restricts`, all that may follow once these were asked of this secret."""
        raise NotImplementedError

    def certain_losses(self, candidates: np.ndarray, queries_left: int) -> int:
        """How many of one node's rounds every strategy must lose, as far as is plain to see."""
        return 0


# ==== letters.py ==================================================================================
# Words as a matrix of small integers.


def word_lengths(words: list[str]) -> np.ndarray:
    """[word] The number of letters."""
    return np.fromiter(map(len, words), np.intp, len(words))


def letter_matrix(words: list[str], lengths: np.ndarray, columns: int) -> np.ndarray:
    """[word, position] Letters numbered from 1 in Unicode order, and 0 past a word's end.

    The type is the narrowest that leaves its largest value unused.

    >>> letter_matrix(["ace", "ea"], np.array([3, 2]), 4).tolist()
    [[1, 2, 3, 0], [3, 1, 0, 0]]
    """
    points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
    if len(points) > lengths.sum():  # Some word takes several characters for one letter.
        points = ranks_of(np.array([letter for word in words for letter in word], object))
    used = np.zeros(int(points.max()) + 1, bool)
    used[points] = True
    numbers = used.cumsum()
    letters = np.zeros((len(words), columns), np.min_scalar_type(int(numbers[-1]) + 1))
    letters[np.arange(columns) < lengths[:, None]] = numbers.astype(letters.dtype)[points]
    return letters


def family_labels(letters: np.ndarray) -> np.ndarray:
    """[position, word] A label for each family: words that differ in that position only.

    >>> family_labels(np.array([[1, 5], [2, 5], [2, 6]])).tolist()
    [[0, 0, 1], [0, 1, 1]]
    """
    labels = np.empty(letters.shape[::-1], np.intp)
    for at in range(letters.shape[1]):
        rest = letters.copy()
        rest[:, at] = 0
        labels[at] = ranks_of(rest.view(f"S{rest[0].nbytes}").ravel())
    return labels


# ==== shortlist.py ================================================================================
# Shortlisting queries by their traits, without working out any response.
#
# A trait is a yes-or-no fact about a word that a response reveals, such as "has e in third place".
# A trait that half of a node's candidates share is worth a bit; one that all or none share is worth
# nothing. A query scores the sum over its traits. That ignores how traits go together, so the score
# only picks the few queries that are then scored exactly.


# A score and a place within a block share one uint16, so that `max` finds both at once.
PLACE_BITS = 6
TOP_SCORE = (1 << 16 - PLACE_BITS) - 1
BLOCKS_PER_RANK = 32  # With so many, two of the best words seldom share a block.
MAX_BLOCKS = 1 << 16  # A block's number takes half of a 32-bit key.
SHARE_STEPS = 512  # Shares are rounded, so that their entropies come from a table.


def share_entropies() -> np.ndarray:
    """[step] Thousandths of a bit in a trait that step / SHARE_STEPS of the candidates have."""
    share = np.linspace(1e-12, 1, SHARE_STEPS + 1)
    bits = -share * np.log2(share)
    return np.rint(1000 * (bits + bits[::-1])).astype(np.intp)


ENTROPY_OF_SHARE = share_entropies()


def best_candidates(
    nodes: Nodes, traits: np.ndarray, trait_count: int, weights: np.ndarray | None, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """[rank, node] The `count` candidates whose `traits[slot, word]` tell most.

    Also [trait, node] what each trait tells, scaled so that a word's traits fit in a score.
    """
    cells = traits.take(nodes.candidates, axis=1).astype(np.intp)  # in that table, flattened
    cells *= len(nodes)
    cells += nodes.owner
    each, masses = None, nodes.sizes
    if weights is not None:
        own = weights[nodes.candidates].astype(float)
        each, masses = np.tile(own, len(cells)), np.add.reduceat(own, nodes.starts)
    counts = np.bincount(cells.ravel(), each, trait_count * len(nodes)).reshape(-1, len(nodes))
    worth_of_share = (ENTROPY_OF_SHARE * TOP_SCORE // (1000 * len(cells))).astype(np.uint16)
    worth = worth_of_share.take((counts * (SHARE_STEPS / masses) + 0.5).astype(np.intp))
    scores = worth.take(cells).sum(axis=0, dtype=np.uint16)
    keys = (nodes.owner.astype(np.int64) * (TOP_SCORE + 1) + TOP_SCORE - scores) << 32
    keys |= nodes.candidates
    keys.sort()
    return keys[nodes.slots(count)] & 0xFFFFFFFF, worth


def most_typical(
    pool: np.ndarray, secrets: np.ndarray, traits: np.ndarray, trait_count: int, count: int
) -> np.ndarray:
    """The `count` words of the pool whose traits are commonest among `secrets`, in their order.

    A trait that no secret has is a wasted slot in any node, so the logarithm of the count suits.
    """
    counts = np.bincount(traits.take(secrets, axis=1).ravel(), minlength=trait_count)
    worth = np.rint(64 * np.log2(counts + 1)).astype(np.uint16)
    scores = worth.take(traits.take(pool, axis=1)).sum(axis=0, dtype=np.uint16)
    return pool[np.sort(scores.argsort(kind="stable")[-count:])]


class Pool:
    """Words to shortlist `count` from, in many more blocks of neighbours than that.

    Ranking only each block's winner is far cheaper than ranking the pool, and keeps words that
    are nearly alike from filling the list.
    """

    def __init__(self, words: np.ndarray, traits: np.ndarray, count: int) -> None:
        fewest_places = -(-len(words) // MAX_BLOCKS)
        places = min(max(len(words) // (BLOCKS_PER_RANK * count), fewest_places), 1 << PLACE_BITS)
        blocks = max(-(-len(words) // places), count)
        # [place, block]
        self._words = words.take(np.arange(blocks * places), mode="wrap").reshape(blocks, places).T
        self._traits = traits.take(self._words, axis=1)
        self._count = count

    def best(self, worth: np.ndarray, legal: np.ndarray | None = None) -> np.ndarray:
        """[rank, node] The winners of the best blocks. A word not `legal[node, word]` scores 0."""
        # Adding whole rows of 16-bit integers is exact, and far faster than a matrix product.
        keys = worth.take(self._traits[0], axis=0)  # [place, block, node]
        for slot in self._traits[1:]:
            keys += worth.take(slot, axis=0)
        if legal is not None:
            keys *= legal.take(self._words, axis=1).transpose(1, 2, 0)
        places, blocks = self._words.shape
        keys <<= PLACE_BITS
        keys |= np.arange(places, dtype=np.uint16)[:, None, None]
        winners = keys.max(axis=0).T.astype(np.uint32, order="C")
        winners <<= 16
        winners |= np.arange(blocks, dtype=np.uint32)
        winners.partition(-self._count)
        best = np.sort(winners[:, -self._count :]).T[::-1]
        return self._words[best >> 16 & (1 << PLACE_BITS) - 1, best & 0xFFFF]


# ==== mask_game.py ================================================================================
# The Melbot game, vectorised.


# Per unit of effort: the candidates and the other words shortlisted, and the words they come from.
CANDIDATES, OTHERS, POOL = 2, 12, 3072
# At the least effort a node tries so many candidates. Up to the second figure, it takes its first.
HASTY_CANDIDATES, UNRANKED = 6, 8
# In a list of up to so many words, numpy's overhead is most of a shortlist's time. There the
# lengths share one in bands. Short words stand apart, since many words are alike to them.
BANDED_WORDS, BAND_ENDS = 16_384, np.array([4, 6])
# Enough for any alphabet. Syllables and ideographs are folded onto these, to keep tables small.
TRAIT_LETTERS = 0b111111
# Trait scores are worked out so many at a time, to bound memory, but too few nodes are slow.
MAX_SCORES, MIN_NODES = 1 << 19, 16


class MaskGame(FastGame):
    """Responses are `mask_code`s. A word's traits are its letters, each in its position."""

    hides_positions = True

    def __init__(self, queries: list[str], secret_count: int) -> None:
        lengths = word_lengths(queries)
        self.lengths = lengths[:secret_count]
        longest = self.lengths.max()
        letters = letter_matrix(queries, lengths, mask_bits(lengths.max()))
        # Padding must never match, so that of the secrets wraps round from 0 to the unused largest.
        self._secrets = letters[:secret_count] - (letters[:secret_count] == 0)
        # Most work is on short words, which need only the first columns.
        self._cuts = {
            bits: [np.ascontiguousarray(words[:, :bits]) for words in (letters, self._secrets)]
            for bits in (8, 16, 32, 64)
        }
        folded = letters[:, :longest].T & TRAIT_LETTERS
        self._alphabet = int(folded.max()) + 1
        self._traits = folded.astype(np.int16, order="C")
        self._traits += np.arange(longest, dtype=np.int16)[:, None] * self._alphabet
        self._in_order = np.array(sorted(range(len(queries)), key=queries.__getitem__))
        self._shared_prefix = shared_prefixes(letters.take(self._in_order, axis=0))
        self._places = self._in_order.argsort(kind="stable")
        self._firsts_alike: np.ndarray | None = None  # [length, place]
        self._pools: dict[tuple[int, int], Pool] = {}

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        query_letters, secret_letters = self._cut_for(secrets)
        return mask_codes(query_letters.take(queries, axis=0), secret_letters.take(secrets, axis=0))

    def responses_in(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        query_letters, secret_letters = self._cut_for(nodes.first())
        # Each node's first candidate is asked too, to see in which positions the others differ.
        asked = query_letters.take(np.concatenate([nodes.first()[None], queries]), axis=0)
        secrets = secret_letters.take(nodes.candidates, axis=0)
        shown = mask_codes(asked.repeat(nodes.sizes, axis=1), secrets)
        whole, known = shown[0].take(nodes.starts), np.bitwise_and.reduceat(shown[0], nodes.starts)
        return ~shown[1:] & (whole ^ known).repeat(nodes.sizes)

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        if effort == 1:
            return self._some_candidates(nodes)
        lengths, is_banded = self.lengths[nodes.first()], len(self._in_order) <= BANDED_WORDS
        most = max(MAX_SCORES // min(POOL * effort, len(self._in_order)), MIN_NODES)
        bands = nodes.cut(BAND_ENDS.searchsorted(lengths) if is_banded else lengths)
        parts = [part for band in bands for part in band.portions(most)]
        listed = np.concatenate([self._best_words(part, effort) for part in parts], axis=1)
        return self._shortest_alike(listed, lengths) if is_banded else listed

    def certain_losses(self, candidates: np.ndarray, queries_left: int) -> int:
        """Of words that differ in one position only, each query singles out one at most."""
        labels = family_labels(self.masked_letters(candidates))
        return max(int(np.maximum(np.bincount(at) - queries_left, 0).sum()) for at in labels)

    def masked_letters(self, secrets: np.ndarray) -> np.ndarray:
        """[secret, position] The letters of secrets of one length."""
        return self._secrets[secrets, : self.lengths[secrets[0]]]

    def distinct_queries(self, length: int) -> np.ndarray:
        """One query for each different beginning of this length: the shortest that has it.

        So a query that extends a secret is never asked, and a mask without an underscore always
        is a win.
        """
        return self._in_order.compress(self._shared_prefix < length)

    def _longest(self, secrets: np.ndarray) -> int:
        return int(self.lengths.take(secrets).max(initial=1))

    def _cut_for(self, secrets: np.ndarray) -> list[np.ndarray]:
        """The letters of all queries and secrets, in as few columns as these secrets need."""
        return self._cuts[mask_bits(self._longest(secrets))]

    def _some_candidates(self, nodes: Nodes) -> np.ndarray:
        listed = nodes.candidates[nodes.slots(HASTY_CANDIDATES)]
        if len(large := (nodes.sizes > UNRANKED).nonzero()[0]):
            parts = nodes.take(large).portions(MAX_SCORES // POOL)
            listed[:, large] = np.hstack([self._ranked(p, HASTY_CANDIDATES)[0] for p in parts])
        return listed

    def _best_words(self, nodes: Nodes, effort: int) -> np.ndarray:
        candidates, worth = self._ranked(nodes, CANDIDATES * effort)
        pool = self._pool(len(worth) // self._alphabet, effort)
        return np.concatenate([candidates, pool.best(worth)])

    def _ranked(self, nodes: Nodes, count: int) -> tuple[np.ndarray, np.ndarray]:
        """`best_candidates`. Past the end of a node's words, no trait is worth a bit."""
        traits = self._traits[: self._longest(nodes.first())]
        return best_candidates(nodes, traits, len(traits) * self._alphabet, self.weights, count)

    def _shortest_alike(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """For each word, the one of `distinct_queries(length)` that begins as it does."""
        if self._firsts_alike is None:
            is_distinct = self._shared_prefix < np.arange(len(self._traits) + 1)[:, None]
            places = np.arange(len(self._in_order), dtype=np.uint16)
            self._firsts_alike = np.maximum.accumulate(is_distinct * places, axis=1)
        return self._in_order[self._firsts_alike[lengths, self._places[words]]]

    def _pool(self, length: int, effort: int) -> Pool:
        if (length, effort) not in self._pools:
            pool, traits = self.distinct_queries(length), self._traits[:length]
            if len(pool) > POOL * effort:
                secrets = (self.lengths == length).nonzero()[0]
                pool = most_typical(pool, secrets, traits, length * self._alphabet, POOL * effort)
            self._pools[length, effort] = Pool(pool, traits, OTHERS * effort)
        return self._pools[length, effort]


def mask_codes(queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
    """[...] The responses, given the letters of both as [..., position]."""
    matches = queries == secrets
    codes = np.packbits(matches.ravel(), bitorder="little").view(f"<u{matches.shape[-1] // 8}")
    return codes.reshape(matches.shape[:-1])


def mask_bits(length: int) -> int:
    """The width of the narrowest integer that holds a mask of this length."""
    return max(8, 1 << (int(length) - 1).bit_length())


def shared_prefixes(letters: np.ndarray) -> np.ndarray:
    """[word] How many letters each of these distinct words begins with like the one before."""
    return np.concatenate([[0], (letters[1:] != letters[:-1]).argmax(axis=1)])


# ==== splits.py ===================================================================================
# Splitting nodes by the responses to queries.


class Split:
    """A level of the tree: nodes, the query that each asks, and the groups that these leave.

    children   the groups, by parent and then by response; a candidate that was asked is in none
    parents    [child] the node that it came from
    responses  [child] the response that leads to it
    places     [candidate of the children] where it stood among those of the nodes
    """

    def __init__(self, game: FastGame, nodes: Nodes, queries: np.ndarray) -> None:
        asked = queries[nodes.owner]
        missed = (asked != nodes.candidates).nonzero()[0]
        owner = nodes.owner[missed]
        responses = game.responses(asked[missed], nodes.candidates[missed])
        keys, order = sorted_with(group_keys(owner, len(nodes), responses), np.arange(len(owner)))
        starts = run_starts(keys)
        self.nodes = nodes
        self.queries = queries
        self.parents = owner[starts]
        self.responses = responses[order[starts]]
        self.places = missed.take(order)
        self.children = Nodes(nodes.candidates[self.places], run_sizes(starts, len(order)))
        if nodes.history is not None:
            self.children.history = np.column_stack([nodes.history, queries])[self.parents]

    def sum(self, per_child: np.ndarray | None = None) -> np.ndarray:
        """[node] The sum of `per_child[child]` over its children; by default, their number."""
        return np.bincount(self.parents, per_child, len(self.nodes))


class Outcomes:
    """The groups that many trials end with. A secret already won is a group of one.

    A trial is one row of `keys[rank, candidate]` within one node, and trials run rank by rank.
    Each row of keys, once sorted, has the candidates of one group side by side:

        owner      0 0 0 1 1
        responses  5 2 5 2 2
        keys       0|2  0|5 0|5  1|2 1|2    so node 0 has groups of 1 and 2, and node 1 one of 2

    mass      [trial] the weight of its node, by default its size
    won       [trial] the weight of its secrets that need no further query
    spent     [trial] the queries asked so far, times the weight of the secrets that asked them
    floor     [trial] the total if each group wins its likeliest secret next, and the others after
    groups    [trial] how many it has
    starts    [trial] where its groups begin
    sizes     [group] trial after trial
    keys      [group] the key that its candidates share
    masses    [group] the weight of its secrets together
    heaviest  [group] that of its likeliest secret; None where every secret weighs 1
    hidden    [group] a bit for each position that is still to be found; None if that is unknown
    """

    heaviest: np.ndarray | None = None
    hidden: np.ndarray | None = None

    def __init__(
        self,
        game: FastGame,
        nodes: Nodes,
        keys: np.ndarray,
        won: np.ndarray,
        spent: np.ndarray | None = None,
    ) -> None:
        self.mass = game.masses(nodes)[None].repeat(len(keys), axis=0).ravel()
        self.won, self.spent = won, self.mass if spent is None else spent
        if game.weights is None:
            keys.sort()
        else:
            keys, weights = sorted_with(keys, game.weights[nodes.candidates])
        group_starts = run_starts(keys)
        opens_trial = np.zeros(keys.shape, bool)
        opens_trial[:, nodes.starts] = True
        self.starts = opens_trial.take(group_starts).nonzero()[0]
        self.sizes = self.masses = run_sizes(group_starts, keys.size)
        self.groups = won_next = run_sizes(self.starts, len(self.sizes))
        self.keys = keys.take(group_starts)
        if game.weights is not None:
            ends = group_starts + self.sizes - 1
            self.heaviest = weights.take(ends).astype(np.int64)
            self.masses = np.diff(weights.cumsum(dtype=np.int64).take(ends), prepend=0)
            won_next = self.sum(self.heaviest)
        self.floor = self.spent + 2 * self.mass - won_next - won

    def largest(self) -> np.ndarray:
        """[trial] The size of the largest group."""
        return np.maximum.reduceat(self.sizes, self.starts)

    def sum(self, per_group: np.ndarray) -> np.ndarray:
        """[trial] The sum of `per_group[group]`."""
        return np.add.reduceat(per_group, self.starts)


def try_queries(
    game: FastGame, nodes: Nodes, shortlist: np.ndarray, all_can_win: bool = False
) -> Outcomes:
    """The outcome of asking each of `shortlist[rank, node]`."""
    won = np.ones(shortlist.size, np.intp) if all_can_win else nodes.hold(shortlist).ravel()
    if game.weights is not None:
        won = won * game.weights.take(shortlist.ravel(), mode="clip")
    responses = game.responses_in(nodes, shortlist)
    outcomes = Outcomes(game, nodes, group_keys(nodes.owner, len(nodes), responses), won)
    if game.hides_positions and responses.itemsize <= 2:
        outcomes.hidden = outcomes.keys.astype(responses.dtype)  # without the node's bits
    return outcomes


def group_keys(owner: np.ndarray, nodes: int, responses: np.ndarray) -> np.ndarray:
    """One integer for each (node, response) that sorts like the pair, in 32 bits if they do."""
    bits = 8 * responses.itemsize
    if bits > 32:
        responses, bits = ranks_of(responses), responses.size.bit_length()
    key_type: type[np.unsignedinteger] = np.uint32 if nodes << bits < 1 << 32 else np.uint64
    keys = responses.astype(key_type)
    keys |= owner.astype(key_type) << key_type(bits)
    return keys


def sorted_with(keys: np.ndarray, riders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row of `keys` sorted, and `riders[column]` with them, ascending among equal keys.

    As the halves of one integer, they sort several times faster than by a stable `argsort`.
    """
    halves = np.empty((*keys.shape, 2), "<u4")
    halves[..., 0], halves[..., 1] = riders, ranks_of(keys) if keys.itemsize > 4 else keys
    halves.view("<u8")[..., 0].sort()
    return halves[..., 1].copy(), halves[..., 0].ravel()


# ==== criteria.py =================================================================================
# Criteria: how bad a split is, judged by its groups. Lower is better.
#
# Floating-point logarithms and sums differ between machines, so each term is rounded to an integer
# before it is summed. That keeps the tree the same everywhere.


UNIT = 1 << 16
# A group's bits cost less than the pace suggests, as its secrets are also won on the way. These two
# were fitted on three games and three languages, which hardly disagree on them.
QUERY_SHARE = 0.5
FREE_BITS = 0.3
# With weights they cost less still, as the heavy secrets of a group are won first.
WEIGHTED_SHARE = 0.4
# What a group totals above its floor where its hidden positions are known: see `crowded`. These
# were fitted to the totals of groups in ten languages.
BITS_POWER, HIDDEN_POWER, CROWDED_SHARE, CROWDED_WEIGHTED = 1.62, 1.15, 0.6, 0.3
STEP = 1 << 10  # Coarser than UNIT, since a weight and two such factors must fit in 63 bits.


def tabulated(formula: Formula) -> Formula:
    """`formula` of a group's size, rounded, and looked up in a table that grows as needed."""
    table = np.zeros(1, np.int64)

    def look_up(sizes: np.ndarray) -> np.ndarray:
        nonlocal table
        try:
            return table.take(sizes)
        except IndexError:
            table = np.rint(formula(np.arange(2 * sizes.max()).clip(1))).astype(np.int64)
            return look_up(sizes)

    return look_up


def tightness() -> np.ndarray:
    """[mask of 16 bits] One over a power of the number of its bits, in whole `STEP`s."""
    bits = np.array([bin(byte).count("1") for byte in range(256)])
    of_count = np.rint(STEP / np.arange(17).clip(1) ** HIDDEN_POWER).astype(np.int64)
    return of_count[np.add.outer(bits, bits).ravel()]


def excess(sizes: np.ndarray) -> np.ndarray:
    """The bits of each secret in such a group that its floor does not pay for."""
    return np.log2(sizes.clip(2)) - 1


def times_log(counts: np.ndarray) -> np.ndarray:
    """Each count times its base-2 logarithm, in whole `UNIT`s."""
    return counts * np.rint(np.log2(counts) * UNIT).astype(np.int64)


TIGHTNESS = tightness()
all_bits = tabulated(times_log)
excess_bits = tabulated(lambda sizes: sizes * np.rint(excess(sizes) * UNIT))
crowding = tabulated(lambda sizes: sizes * excess(sizes) ** BITS_POWER * STEP)
# With weights, these two fall on the secrets other than the likeliest, so much on each.
excess_bits_each = tabulated(lambda sizes: excess_bits(sizes) // (sizes - 1).clip(1))
crowding_each = tabulated(lambda sizes: crowding(sizes) // (sizes - 1).clip(1))


def estimated_queries(outcomes: Outcomes) -> np.ndarray:
    """The estimated average number of queries, from this one to the win.

    A group of k totals at least its floor, 2k - 1. Each of its secrets has log2(k / 2) bits beyond
    that, and what they cost depends on the game.
    """
    hidden = outcomes.hidden
    beyond = at_pace(outcomes) if hidden is None else crowded(outcomes, hidden)
    return (outcomes.floor + beyond) / outcomes.mass


def at_pace(outcomes: Outcomes) -> np.ndarray:
    """If a trial spent 100 queries and gained 250 bits, the rest should come at 2.5 a query."""
    sizes, heaviest = outcomes.sizes, outcomes.heaviest
    if heaviest is None:
        share, before, in_groups = QUERY_SHARE, excess_bits(outcomes.mass), excess_bits(sizes)
    else:
        others = outcomes.mass - np.maximum.reduceat(heaviest, outcomes.starts)
        share, before = WEIGHTED_SHARE, others * excess_bits_each(outcomes.sum(sizes))
        in_groups = (outcomes.masses - heaviest) * excess_bits_each(sizes)
    after = outcomes.sum(in_groups) / UNIT
    pace = (before / UNIT - after) / outcomes.spent
    return share * after / (pace + FREE_BITS)


def crowded(outcomes: Outcomes, hidden: np.ndarray) -> np.ndarray:
    """Five words that differ in one position total 15, but in four positions about 10.

    So a group costs a power of its bits, over a power of its hidden positions.
    """
    if outcomes.heaviest is None:
        share, costs = CROWDED_SHARE, crowding(outcomes.sizes)
    else:
        others = outcomes.masses - outcomes.heaviest
        share, costs = CROWDED_WEIGHTED, others * crowding_each(outcomes.sizes)
    return outcomes.sum(costs * TIGHTNESS.take(hidden)) * (share / STEP**2)


def entropy(outcomes: Outcomes) -> np.ndarray:
    """The bits still unknown, on average. With weights, minus the bits that have been told."""
    if outcomes.heaviest is None:
        return outcomes.sum(all_bits(outcomes.sizes)) / UNIT / outcomes.mass
    untold = outcomes.sum(times_log(outcomes.masses)) - times_log(outcomes.mass)
    return untold / UNIT / outcomes.mass


def expected_size(outcomes: Outcomes) -> np.ndarray:
    """The size of the secret's group, on average."""
    return outcomes.sum(outcomes.sizes.astype(np.int64) * outcomes.masses) / outcomes.mass


def own_criterion(function: Callable[[np.ndarray], float]) -> Criterion:
    """The user's function, called once for each different list of sizes, largest first."""
    scores: dict[tuple[int, ...], float] = {}

    def score(split: list[int]) -> float:
        sizes = tuple(sorted(split, reverse=True))
        if sizes not in scores:
            if not is_number(given := function(np.array(sizes))):
                raise MelbotError(f"criterion must return a finite number, but gave {given!r}")
            scores[sizes] = float(given)
        return scores[sizes]

    def criterion(outcomes: Outcomes) -> np.ndarray:
        sizes, starts = outcomes.sizes.tolist(), outcomes.starts.tolist()
        return np.array([score(sizes[a:b]) for a, b in zip(starts, [*starts[1:], None])])

    return criterion


CRITERIA: dict[str, Criterion] = {
    "queries": estimated_queries,
    "entropy": entropy,
    "expected_size": expected_size,
    "largest": Outcomes.largest,
    "groups": lambda outcomes: -outcomes.groups,
}
FINE_CRITERIA = estimated_queries, entropy, expected_size  # Different splits seldom tie by these.


# ==== grower.py ===================================================================================
# Growing a tree, a whole level at a time.


def remembering(game: FastGame, choose: Chooser) -> Chooser:
    """Asks `choose` once for each different node. Trials meet the same ones many times."""
    memory: dict[int, dict[int, int]] = {}  # [queries left][fingerprint] the query

    def recall(nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, large = game.likeliest(nodes)[0], (nodes.sizes > 2).nonzero()[0]
        keys, chosen = nodes.fingerprints()[large].tolist(), memory.setdefault(queries_left, {})
        if new := {key: node for key, node in zip(keys, large.tolist()) if key not in chosen}:
            unseen = nodes.take(np.array([*new.values()]))
            chosen.update(zip(new, choose(unseen, queries_left).tolist()))
        queries[large] = [*map(chosen.get, keys)]
        return queries

    return recall


def nodes_by_length(game: FastGame) -> Nodes:
    """The first level: all secrets, told apart only by their length."""
    order = game.lengths.argsort(kind="stable")
    sizes = run_sizes(run_starts(game.lengths[order]), len(order))
    return Nodes(order, sizes, np.empty((len(sizes), 0), np.intp) if game.restricts else None)


def grow(
    game: FastGame, nodes: Nodes, choose: Chooser, queries_left: int, max_levels: int | None = None
) -> list[Split]:
    """The levels from `nodes` down, until every round is won or no query is left.

    The children of the last level hold the secrets that have not been won.
    """
    levels: list[Split] = []
    while len(nodes) and len(levels) not in (queries_left, max_levels):
        levels.append(Split(game, nodes, choose(nodes, queries_left - len(levels))))
        nodes = levels[-1].children
    return levels


def tally(game: FastGame, levels: list[Split]) -> tuple[np.ndarray, np.ndarray]:
    """[node of the first level] The rounds not won under it, and its total."""
    lost = levels[-1].children.sizes
    total = 0 * lost
    for level in reversed(levels):
        lost, total = level.sum(lost), level.sum(total) + game.masses(level.nodes)
    return lost, total


def grafted(game: FastGame, levels: list[Split], new: list[Split]) -> list[Split]:
    """`levels`, with those subtrees of `new` that are better. It regrows some of the top nodes."""
    tops, regrown = levels[0].nodes, new[0].nodes
    at = np.isin(tops.first(), regrown.first())
    more_lost, more_asked = np.array(tally(game, new)) - np.array(tally(game, levels))[:, at]
    is_better = np.where(more_lost, more_lost, more_asked) < 0
    changed = regrown.candidates[is_better[regrown.owner]]
    # [depth, secret] The query asked on the way to it.
    paths, new_paths = np.zeros((2, max(len(levels), len(new)), len(game.lengths)), np.intp)
    for asked, level in [*zip(paths, levels), *zip(new_paths, new)]:
        asked[level.nodes.candidates] = level.queries[level.nodes.owner]
    paths[:, changed] = new_paths[:, changed]
    return grow(game, tops, lambda nodes, left: paths[-left, nodes.first()], len(paths))


# ==== greedy.py ===================================================================================
# Choosing each node's query by the split that it makes.


SMALL_NODE = 8  # Up to this size a candidate is often as good as any word.
SURE_NODE = 4  # Up to this size a node's cost is all but exact, so a trial need not split it.
SIFTED = 8  # Per unit of effort: the queries that a coarse criterion judges in a game with twins.
MAX_NODES = 1 << 13  # Judged at once, which bounds the memory for their scores.
MAX_PAIRS = 1 << 16  # Scored at once, so that the work arrays stay in the processor's cache.
# Handling a batch, however small, takes as long as scoring so many pairs; and one node's shortlist.
CALL_PAIRS, SHORTLIST_PAIRS = 20_000, 1500


class Scores:
    """How the queries of a shortlist fare. Each array is [rank, node].

    cost     the criterion plus the penalty; infinite for a query that must not be asked
    penalty  the weighted share of the largest group
    groups   the number of groups, the win included
    wins     the weight of the query if it is a candidate, else 0
    floor    the least that the node can average after it
    """

    def __init__(self, queries: np.ndarray, figures: np.ndarray) -> None:
        self.queries = queries
        self.cost, self.penalty, self.groups, self.wins, self.floor = figures

    def ranking(self) -> np.ndarray:
        """[place, node] Ranks from best to worst. Ties go to the likelier win, then by rank."""
        return np.lexsort((-self.wins, self.cost), axis=0)

    def best(self) -> tuple[np.ndarray, np.ndarray]:
        """The first row of `ranking`, found without sorting, as an index into each array."""
        merit = (self.cost == self.cost.min(axis=0)) * (1 + self.wins)
        return merit.argmax(axis=0), np.arange(merit.shape[1])


class Greedy:
    """Asks the shortlisted query with the best score. The least `effort`, 1, is for trials."""

    def __init__(
        self, game: FastGame, criterion: Criterion, balance: float, effort: int, meter: Meter
    ) -> None:
        self.game = game
        self.criterion = criterion
        self.balance = balance
        self.effort = effort
        self.meter = meter
        self.scores_totals = criterion is estimated_queries and not balance
        # A pace is that of a whole trial, but what masks leave is judged group by group.
        self.costs_add_up = self.scores_totals and game.hides_positions

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        parts = nodes.portions(MAX_NODES)
        return np.concatenate([self.judge(part, queries_left)[0] for part in parts])

    def judge(self, nodes: Nodes, queries_left: int) -> tuple[np.ndarray, np.ndarray]:
        """[node] The best query, and its cost."""
        small_node = 2 if self._is_hasty(self.effort) else SMALL_NODE
        queries, costs, undecided = self.obvious(nodes, queries_left, small_node)
        if len(undecided):
            scores = self.score_shortlist(nodes.take(undecided), queries_left, self.effort)
            best = scores.best()
            queries[undecided], costs[undecided] = scores.queries[best], scores.cost[best]
        return queries, costs

    def totals(self, split: Split, queries_left: int, depth: int) -> np.ndarray:
        """[node] What it will total after `split`, going by the costs so many levels below."""
        groups = split.children
        queries, costs = self.judge(groups, queries_left)
        later = costs * self.game.masses(groups)
        if depth > 1 and len(unsure := (groups.sizes > SURE_NODE).nonzero()[0]):
            below = Split(self.game, groups.take(unsure), queries[unsure])
            later[unsure] = self.totals(below, queries_left - 1, depth - 1)
        return self.game.masses(split.nodes) + split.sum(later)

    def obvious(
        self, nodes: Nodes, queries_left: int, small_node: int = SMALL_NODE
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[node] A candidate to ask, and its cost; and the nodes where another might be better.

        With one or two candidates, or one query left, the likeliest will do. In a small node a
        candidate often tells all the others apart, and then no shortlist is needed.
        """
        queries, weights = self.game.likeliest(nodes)[0], self.game.weights
        costs = 2 - (1 if weights is None else weights[queries]) / self.game.masses(nodes)
        undecided = (nodes.sizes > 2) & (queries_left > 1)
        small = (undecided & (nodes.sizes <= small_node)).nonzero()[0]
        if len(small):
            few = nodes.take(small)
            scores = self.score(few, few.sample(small_node), queries_left, all_can_win=True)
            best = scores.best()
            queries[small], costs[small] = scores.queries[best], scores.cost[best]
            apart = scores.groups[best] >= few.sizes - (queries_left > 2)
            undecided[small] = ~apart | (scores.floor[best] > 2)
        return queries, costs, undecided.nonzero()[0]

    def _is_hasty(self, effort: int) -> bool:
        """Whether the shortlist will hold only candidates."""
        return effort == 1 and self.game.hides_positions

    def score_shortlist(self, nodes: Nodes, queries_left: int, effort: int) -> Scores:
        if self.game.has_twins and self.criterion not in FINE_CRITERIA:
            # A coarse criterion would take its many ties for twins, so the usual one sifts first.
            usual = Greedy(self.game, estimated_queries, 0, effort, self.meter)
            scores = usual.score_shortlist(nodes, queries_left, effort)
            best = scores.ranking()[: SIFTED * effort]
            return self.score(nodes, np.take_along_axis(scores.queries, best, 0), queries_left)
        self.meter.spend(len(nodes) * SHORTLIST_PAIRS)
        shortlist = self.game.shortlist(nodes, effort)
        if self.game.weights is not None:
            shortlist = np.vstack([self.game.likeliest(nodes, effort), shortlist])
        scores = self.score(nodes, shortlist, queries_left, self._is_hasty(effort))
        if effort > 1:  # A race must not fill its places with twins, or with a list's padding.
            scores.cost[1:][shortlist[1:] == shortlist[:-1]] = np.inf
            if self.game.has_twins:
                scores.cost[repeats(scores.cost + scores.floor)] = np.inf
        return scores

    def score(
        self, nodes: Nodes, queries: np.ndarray, queries_left: int, all_can_win: bool = False
    ) -> Scores:
        """Score `queries[rank, node]`."""
        figures, done = [], 0
        for part in nodes.batches(MAX_PAIRS // len(queries)):
            asked, done = queries[:, done : done + len(part)], done + len(part)
            step = max(2 * MAX_PAIRS // len(part.candidates), 1)
            rows = [asked[at : at + step] for at in range(0, len(asked), step)]
            figures.append(np.concatenate([self._figures(part, r, all_can_win) for r in rows], 1))
        scores = Scores(queries, np.concatenate(figures, axis=2))
        # A query must split the node. If only one more can follow, each group is one round won.
        needed = scores.groups.max(axis=0) if queries_left == 2 else 2
        scores.cost[scores.groups < needed] = np.inf
        return scores

    def _figures(self, nodes: Nodes, queries: np.ndarray, all_can_win: bool) -> np.ndarray:
        """[figure, rank, node] The arrays of `Scores`."""
        self.meter.spend(len(queries) * len(nodes.candidates) + CALL_PAIRS)
        outcomes = try_queries(self.game, nodes, queries, all_can_win)
        penalty = self.penalty(outcomes)
        cost, floor = self.criterion(outcomes) + penalty, outcomes.floor / outcomes.mass
        figures = cost, penalty, outcomes.groups, outcomes.won, floor
        return np.array(figures).reshape(-1, *queries.shape)

    def penalty(self, outcomes: Outcomes) -> np.ndarray:
        if not self.balance:
            return np.zeros(len(outcomes.spent))
        return self.balance * (outcomes.largest() / outcomes.sum(outcomes.sizes))


# ==== settings.py =================================================================================
# The learner's options.


DEFAULT_CRITERION = "queries"
DEFAULT_LOOKAHEAD = 2
DEFAULT_WIDTH = None
DEFAULT_BALANCE = 0.0
DEFAULT_MAX_QUERIES = 15

USUAL_LOOKAHEAD = 2
USUAL_WIDTH, DEEP_WIDTH, MAX_WIDTH = 4, 32, 100  # Wider races cost time and gain little.


class Settings:
    """Options that have been checked. `my_fit` says what they mean."""

    greedy = Greedy  # What scores the queries of a node.

    def __init__(
        self,
        criterion: str | Callable[[np.ndarray], float] = DEFAULT_CRITERION,
        lookahead: int | str = DEFAULT_LOOKAHEAD,
        width: int | None = DEFAULT_WIDTH,
        balance: float = DEFAULT_BALANCE,
        max_queries: int = DEFAULT_MAX_QUERIES,
    ) -> None:
        if not (callable(criterion) or (isinstance(criterion, str) and criterion in CRITERIA)):
            raise bad_option("criterion", criterion, ", ".join(CRITERIA) + " or a function")
        if lookahead not in ("full", "deep") and not is_whole(lookahead, 0):
            raise bad_option("lookahead", lookahead, '"full", "deep" or a whole number from 0')
        if width is None:
            width = DEEP_WIDTH if lookahead == "deep" else USUAL_WIDTH
        check_count("width", width, MAX_WIDTH)
        if not is_number(balance) or balance < 0:
            raise bad_option("balance", balance, "a finite number from 0")
        check_count("max_queries", max_queries)
        self.criterion = criterion
        self.depth = None if isinstance(lookahead, str) else int(lookahead)
        self.lookahead = lookahead if self.depth is None else self.depth
        self.width = int(width)
        self.balance = float(balance)
        self.max_queries = int(max_queries)

    @property
    def is_thorough(self) -> bool:
        """Whether these take more trouble than the usual ones, for no aim but a low total."""
        depth = np.inf if self.depth is None else self.depth
        more = depth - USUAL_LOOKAHEAD, self.width - USUAL_WIDTH
        return max(more) > 0 and min(more) >= 0 and not self.balance

    def usual(self) -> Settings:
        return type(self)(self.criterion, USUAL_LOOKAHEAD, USUAL_WIDTH, 0, self.max_queries)

    def as_dict(self) -> dict[str, object]:
        """The options as plain values. The user's own criterion is known only by its name."""
        own_name = getattr(self.criterion, "__name__", "own")
        return {
            "criterion": own_name if callable(self.criterion) else str(self.criterion),
            "lookahead": self.lookahead,
            "width": self.width,
            "balance": self.balance,
            "max_queries": self.max_queries,
        }

    def make_criterion(self) -> Criterion:
        if callable(self.criterion):
            return own_criterion(self.criterion)
        return CRITERIA[self.criterion]


# ==== lookahead.py ================================================================================
# Choosing each node's query by a race: the best few are grown on, and judged by the result.
#
# A trial is one query of one node, with what grows below it. All nodes of a level race at once.


# The trials that run at once hold about this many candidates, which bounds their memory.
MAX_TRIAL_CANDIDATES = 1 << 16
# About half of the best queries split like a better one, so twice the width is looked at.
SEEN_PER_ENTRANT = 2

# A large node repays a long shortlist: a unit of effort for so many candidates, within bounds.
CANDIDATES_PER_EFFORT, MIN_EFFORT, MAX_EFFORT = 120, 3, 8
# In a huge dictionary nearly all nodes are large, so effort times secrets stays below this.
AFFORDABLE_EFFORT = 800_000
# A wide race needs a long shortlist to fill it: so much effort for each place, up to the second.
EFFORT_PER_PLACE, WIDEST_EFFORT = 2 / 3, 24
# Whoever asks for a wider race wants fewer queries given up early. The usual width has reach 1.
REACH_PER_PLACE = 1 / 4
# With so few candidates in all, numpy's overhead is most of the time, so twice the width is cheap.
FEW_CANDIDATES = 4096

# Traits misjudge some of the very best queries, so deep lookahead gives a large node a long
# shortlist: a unit of effort for so many candidates, from the second figure up to the width.
DEEP_CANDIDATES_PER_EFFORT, DEEP_MIN_EFFORT = 12, 16
# The final, and each race within its trials, has a place for so many of the first heat's.
PLACES_PER_FINALIST = 4
# A query's own split says little, so the first heat reaches far. Its trials say much more.
FIRST_REACH, INNER_REACH, FINAL_REACH = 2, 1, 0.75
# Few groups outlast three levels. The inner races are many, so their shortlists are short.
DEEP_DEPTH, INNER_EFFORT = 3, 4


class Heat:
    """A stage of a race: the `width` best queries so far are each grown on by `chooser`.

    depth  for how many more levels; None is to the leaves
    reach  how far behind the leader a query may be and still run: see `Trials.qualifiers`
    """

    def __init__(self, width: int, chooser: Chooser, depth: int | None, reach: float) -> None:
        self.width = width
        self.chooser = chooser
        self.depth = depth
        self.reach = reach


class Trials:
    """The standings of a race, node by node and best first. Each array is [trial].

    node     the node that it is for
    query    the query that it tries
    floor    the least that the node can average after this query
    penalty  the query's weighted share of the largest group
    score    the criterion after its last heat, with the penalty; at first, that of its own split
    lost     the rounds that it lost in that heat
    """

    def __init__(self, *columns: np.ndarray) -> None:
        self.node, self.query, self.floor, self.penalty, self.score, self.lost = columns

    def take(self, which: np.ndarray) -> Trials:
        return Trials(*(column[which] for column in vars(self).values()))

    def qualifiers(self, width: int, reach: float, node_sizes: np.ndarray) -> Trials:
        """Those that run in a heat: the first `width`, if they may yet overtake the leader.

        Any may if that loses rounds. Otherwise, what a trial totals above its floor is uncertain by
        about the square root of that. A query that has no rival need not run.
        """
        leader, sizes = self.node.searchsorted(self.node), node_sizes[self.node]
        total = self.score * sizes
        doubt = np.sqrt(np.maximum(total - self.floor * sizes, 1))
        in_reach = (total - total[leader] <= reach * doubt) | (self.lost[leader] > 0)
        running = in_reach & (np.arange(len(leader)) - leader < width)
        has_rival = np.bincount(self.node, running)[self.node] > 1
        return self.take(running & has_rival)


class Lookahead:
    """Races the best of a shortlist through heats, each narrower and more thorough.

    `plan` gives the effort of the shortlist, and the heats, for some nodes. If `log` is set to a
    list, each heat's nodes and standings go there.
    """

    log: list[tuple[Nodes, Trials]] | None = None

    def __init__(
        self, greedy: Greedy, width: int, plan: Callable[[Nodes], tuple[int, list[Heat]]]
    ) -> None:
        self.game = greedy.game
        self.greedy = greedy
        self.width = width
        self.plan = plan

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, _, undecided = self.greedy.obvious(nodes, queries_left)
        if len(undecided):
            parts = nodes.take(undecided).batches(MAX_TRIAL_CANDIDATES // self.width)
            queries[undecided] = np.concatenate([self.race(part, queries_left) for part in parts])
        return queries

    def race(self, nodes: Nodes, queries_left: int, scores: Scores | None = None) -> np.ndarray:
        """[node] The query that wins, of the shortlist or of `scores`."""
        effort, heats = self.plan(nodes)
        scores = scores or self.greedy.score_shortlist(nodes, queries_left, effort)
        winners = scores.queries[scores.best()]
        trials = self._entrants(nodes, scores, heats[0].width)
        for heat in heats:
            reach = heat.reach if self.greedy.scores_totals else np.inf  # It is measured in totals.
            trials = trials.qualifiers(heat.width, reach, nodes.sizes)
            if not len(trials.node):
                break
            spent = self._run(heat, trials, nodes.take(trials.node), queries_left)
            trials = trials.take(np.lexsort((spent, trials.score, trials.lost, trials.node)))
            leaders = run_starts(trials.node)
            winners[trials.node[leaders]] = trials.query[leaders]
            if self.log is not None:
                self.log.append((nodes, trials))
        return winners

    def _entrants(self, nodes: Nodes, scores: Scores, width: int) -> Trials:
        """The best queries by their own splits, less those that split like a better one."""
        ranks = scores.ranking()[: SEEN_PER_ENTRANT * width]
        seen = ranks, np.arange(len(nodes))
        is_new = ~repeats(
            split_fingerprints(self.game, nodes, scores.queries[seen], scores.wins[seen] > 0)
        )
        node, place = (is_new & np.isfinite(scores.cost[seen])).T.nonzero()
        entered = ranks[place, node], node
        columns = scores.queries, scores.floor, scores.penalty, scores.cost
        return Trials(node, *(column[entered] for column in columns), 0 * node)

    def _run(self, heat: Heat, trials: Trials, nodes: Nodes, queries_left: int) -> np.ndarray:
        """Ask each trial's query of `nodes[trial]`, grow on, and write down how it fared.

        Returns the queries that each spent, which settle a tie.
        """
        game = self.game
        levels, masses = [Split(game, nodes, trials.query)], game.masses(nodes)
        if heat.depth and self.greedy.costs_add_up and heat.depth + 1 < queries_left:
            trials.score = self.greedy.totals(levels[0], queries_left - 1, heat.depth) / masses
            return masses
        levels += grow(game, levels[0].children, heat.chooser, queries_left - 1, heat.depth)
        unfinished, spent = tally(game, levels)
        trials.lost = unfinished * (len(levels) == queries_left)
        score = (
            spent / masses
            if heat.depth is None
            else self.greedy.criterion(frontier(game, levels, spent))
        )
        trials.score = score + trials.penalty
        return spent


def quick_lookahead(greedy: Greedy, depth: int | None, width: int) -> Lookahead:
    """One heat of greedy trials, which spends its time where that repays most."""
    secrets = len(greedy.game.lengths)

    def plan(nodes: Nodes) -> tuple[int, list[Heat]]:
        # Hasty trials gain little from a wider race, so for them the whole list must be so short.
        candidates = secrets if greedy.game.hides_positions else len(nodes.candidates)
        places = 2 * width if candidates <= FEW_CANDIDATES else width
        largest = int(nodes.sizes.max())
        for_size = min(largest // CANDIDATES_PER_EFFORT, AFFORDABLE_EFFORT // secrets, MAX_EFFORT)
        for_width = min(int(EFFORT_PER_PLACE * places), WIDEST_EFFORT)
        heat = Heat(places, greedy.choose, depth, REACH_PER_PLACE * width)
        return max(for_size, for_width, MIN_EFFORT), [heat]

    return Lookahead(greedy, width, plan)


def deep_lookahead(greedy: Greedy, width: int) -> Lookahead:
    """Greedy trials misjudge, so the best of them run again with a lookahead of their own."""
    quick, finalists = remembering(greedy.game, greedy.choose), max(width // PLACES_PER_FINALIST, 2)
    inner_heat = Heat(finalists, quick, DEEP_DEPTH, INNER_REACH)
    inner = Lookahead(greedy, finalists, lambda nodes: (INNER_EFFORT, [inner_heat]))
    first = Heat(width, quick, DEEP_DEPTH, FIRST_REACH)
    final = Heat(finalists, remembering(greedy.game, inner.choose), None, FINAL_REACH)

    def plan(nodes: Nodes) -> tuple[int, list[Heat]]:
        for_size = max(int(nodes.sizes.max()) // DEEP_CANDIDATES_PER_EFFORT, DEEP_MIN_EFFORT)
        return max(min(for_size, width), INNER_EFFORT), [first, final]

    return Lookahead(greedy, width, plan)


def split_fingerprints(
    game: FastGame, nodes: Nodes, queries: np.ndarray, can_win: np.ndarray
) -> np.ndarray:
    """[place, node] A hash that is equal for queries which tell the same and win the same."""
    responses = game.responses_in(nodes, queries).astype(np.uint64)
    # A part of the response that all candidates share tells nothing, and cancels here.
    responses -= responses.take(nodes.starts, axis=1).repeat(nodes.sizes, axis=1)
    responses *= scrambled(nodes.candidates)
    return np.add.reduceat(responses, nodes.starts, axis=1) + scrambled(queries) * can_win


def frontier(game: FastGame, levels: list[Split], spent: np.ndarray) -> Outcomes:
    """The groups that are left at the foot of `levels`, as if one query had made them."""
    trials, left = levels[0].nodes, levels[-1].children
    keys = np.arange(len(trials.candidates), dtype=np.uint32)
    places = levels[0].places  # [candidate that is left] where it stood in the trials
    for level in levels[1:]:
        places = places[level.places]
    # A secret that was won keeps a key of its own. The others take that of their group's first.
    firsts = places[left.starts]
    keys[places] = firsts[left.owner]
    unfinished = np.bincount(trials.owner[firsts], game.masses(left), len(trials))
    return Outcomes(game, trials, keys[None], game.masses(trials) - unfinished, spent)


# ==== rescue.py ===================================================================================
# Winning back the rounds that a tree loses to the limit on queries.
#
# A round is mostly lost in a knot: a few words so alike that they had to be told apart early, by a
# query that splits the other candidates poorly. No shortlist offers such a query, so the rescue
# backtracks over all queries, and lets each knot that it meets decide which to try next. Each dead
# end also adds to the *blame* of its words. Every node tries hardest to tell the most blamed apart,
# so what one branch has learnt serves the others.


# The rescue may do this many times the work that the tree took. A few lost rounds can often all be
# won, so then it may do the second figure over their number, until all the work reaches the third.
WORK_SHARE, NEAR_WIN_SHARE, NEAR_WIN_WORK = 1.25, 120, 90_000_000
# Work is counted in pairs scored. These are the rates for a table, its responses and comparisons.
TABLE_PAIRS, RESPONSES_PER_PAIR, COMPARISONS_PER_PAIR = 8000, 2, 400
# How many queries a losing node tries, sweep after sweep. Each level below it tries about half.
WIDTHS = 2, 4, 8, 16, 32, 64, 128, 256, 512
# A large node is slow to search and dear to change. It waits for a sweep that is wide enough, and
# above the second figure it keeps to the best few of its shortlist.
CANDIDATES_PER_WIDTH, LARGE_NODE, LARGE_QUERIES, LARGE_EFFORT = 512, 256, 100, 8
# A losing node with so few queries left is a knot: a smaller one tells too little of what failed.
KNOT_QUERIES = 3
# Comparing all pairs takes quadratic time, so a set is judged by samples of its words. With many
# queries only small ones are quick enough. `_confusion` needs far fewer than 255 words.
MANY_QUERIES, SMALL_SAMPLE, LARGE_SAMPLE = 1000, 20, 64
# The words of a dead end share this much blame. Each starts with about one such share.
BLAME, FIRST_BLAME = 1000, 200
# A query must split the whole node well too, and that counts for so many knots. With half as many,
# small lists lose rounds more often; with twice as many, games that restrict the queries do.
NODE_WEIGHT = 6
MAX_DEPTH = 100  # The search recurses, and Python's stack is small.
# A tree that loses more than this share of its rounds, and this many, is hopeless. It is grown
# again for the most groups, with a shortlist and a race that are a little wider than usual.
HOPELESS_SHARE, HOPELESS_ROUNDS = 0.02, 40
HOPELESS_EFFORT, HOPELESS_WIDTH = 4, 6


class Finding:
    """What is known of a position: its best `query` so far, and the rounds `lost` after that.

    None of its first `width` queries loses fewer than `bound`, and `knot` stood in their way.
    """

    def __init__(self, node: Nodes) -> None:
        self.query, self.lost, self.knot = -1, len(node.candidates), node.candidates
        self.width = self.bound = 0


class Backtracker:
    """Looks depth first for queries that lose fewer rounds, whatever that does to the total."""

    def __init__(self, game: FastGame, meter: Meter) -> None:
        self._game = game
        self._meter = meter
        self._greedy = Greedy(game, estimated_queries, 0, 1, meter)
        self._findings: dict[tuple[int, int], Finding] = {}
        self._alike = np.ones_like(game.lengths, np.int64)  # [secret] weights that favour none
        self._blame = FIRST_BLAME * self._alike  # [secret]
        self._rows: dict[int, np.ndarray] = {}

    def finding(self, node: Nodes, queries_left: int) -> Finding:
        return self._findings.setdefault((node.fingerprints().item(), queries_left), Finding(node))

    def sweep(self, levels: list[Split], width: int) -> int:
        """Search each losing node, the lowest first, and return the rounds that are still lost."""
        lost = levels[-1].children.sizes
        for queries_left, level in enumerate(reversed(levels), 1):
            lost = level.sum(lost).astype(np.intp)
            ready = (lost > 0) & (level.nodes.sizes <= width * CANDIDATES_PER_WIDTH)
            for at in ready.nonzero()[0] if 1 < queries_left <= MAX_DEPTH else ():
                found = self._search(level.nodes.take([at]), queries_left, lost[at], width)
                lost[at] = min(lost[at], found.lost)
        return int(lost.sum())

    def _search(self, node: Nodes, queries_left: int, bound: int, width: int) -> Finding:
        """Try `width` queries for one that loses fewer than `bound` rounds, and than the best."""
        found = self.finding(node, queries_left)
        bound = min(bound, found.lost)
        if not bound or (found.width >= width and found.bound >= bound):
            return found
        if queries_left == 2:
            found.query, found.lost = self._most_groups(node)
            width, bound = WIDTHS[-1], found.lost
            self._blame[node.candidates] += (bound > 0) * BLAME // len(node.candidates)
        elif (least := self._game.certain_losses(node.candidates, queries_left)) < bound:
            queries = self._queries(node, queries_left)
            confusion, sample = self._confusion(queries, node.candidates, self._blame)
            # Pairs are compared within parts as large as that sample, which between them hold all.
            parts = len(node.candidates) // len(sample)
            for part in range(parts):
                evenly = self._confusion(queries, node.candidates[part::parts], self._alike)[0]
                confusion += NODE_WEIGHT * evenly // parts
            for tries_left in reversed(range(width)):
                best = confusion.argmin()
                split = Split(self._game, node, queries[best, None])
                lost, knot = self._lost_below(split, queries_left - 1, bound, max(width // 2, 2))
                if lost < bound:
                    found.query, found.lost, bound = queries[best], lost, lost
                if queries_left > KNOT_QUERIES:
                    found.knot = knot
                splits_alike = (sample == sample[:, best, None]).all(axis=0)
                confusion[splits_alike] = np.inf
                if bound <= least or not tries_left or confusion.min() == np.inf:
                    break
                confusion += self._confusion(queries, knot, self._alike)[0]
        found.width, found.bound = width, bound
        return found

    def _lost_below(
        self, split: Split, queries_left: int, bound: int, width: int
    ) -> tuple[int, np.ndarray]:
        """The rounds lost in its groups, counted until they reach `bound`; and the last knot."""
        groups, lost, knot = split.children, 0, split.nodes.candidates
        blame = np.bincount(groups.owner, self._blame[groups.candidates])
        hardest_first = (-blame).argsort(kind="stable")
        # A group with no more candidates than queries left is safe: they can be asked in turn.
        for at in hardest_first[groups.sizes[hardest_first] > queries_left]:
            found = self._search(groups.take([at]), queries_left, bound - lost, width)
            if found.lost:
                lost, knot = lost + (bound if found.query < 0 else found.lost), found.knot
            if lost >= bound:
                break
        return lost, knot

    def _most_groups(self, node: Nodes) -> tuple[int, int]:
        """The best query if only one more can follow, and its losses: each group wins one round."""
        queries = self._queries(node, 2)
        table = self._table(queries, node.candidates)
        lost = sum((table[:at] == row).any(axis=0) for at, row in enumerate(table))
        return queries[np.argmin(lost)], np.min(lost)

    def _confusion(
        self, queries: np.ndarray, secrets: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """[query] The weight of the pairs that respond alike, among the heaviest of the secrets.

        Also their `_table`. Their weights are scaled to sum to about 255, so that bytes will do.
        """
        size = SMALL_SAMPLE if len(queries) > MANY_QUERIES else LARGE_SAMPLE
        sample = secrets[weights[secrets].argsort(kind="stable")[-size:]]
        table, own = self._table(queries, sample), weights[sample]
        shares = (1 + own * (255 - len(own)) // own.sum()).astype(np.uint8)
        alike = (table[:, None] == table).view(np.uint8)  # [secret, secret, query]
        alike *= shares[:, None, None]
        group_shares = alike.sum(axis=0, dtype=np.uint8)  # [secret, query]
        return np.einsum("s,sq", shares, group_shares, dtype=np.uint16).astype(float), table

    def _queries(self, node: Nodes, queries_left: int) -> np.ndarray:
        secret = node.candidates[0]
        if len(node.candidates) > LARGE_NODE:
            scores = self._greedy.score_shortlist(node, queries_left, LARGE_EFFORT)
            return scores.queries[scores.ranking()[:LARGE_QUERIES, 0], 0]
        if node.history is None:
            return self._game.distinct_queries(self._game.lengths[secret])
        return self._game.legal_queries(node.history[0].tolist(), secret)

    def _table(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        """[secret, query] The responses. A secret's row for all the queries is kept."""
        self._meter.spend(TABLE_PAIRS + len(queries) * len(secrets) ** 2 // COMPARISONS_PER_PAIR)
        if not np.array_equal(queries, self._game.distinct_queries(self._game.lengths[secrets[0]])):
            self._meter.spend(len(queries) * len(secrets) // RESPONSES_PER_PAIR)
            pairs = np.tile(queries, len(secrets)), secrets.repeat(len(queries))
            return self._game.responses(*pairs).reshape(len(secrets), -1)
        for secret in set(secrets).difference(self._rows):
            self._meter.spend(len(queries) // RESPONSES_PER_PAIR)
            self._rows[secret] = self._game.responses(queries, np.array([secret]))
        return np.array([self._rows[secret] for secret in secrets])


def rescue(game: FastGame, levels: list[Split], chooser: Chooser, meter: Meter) -> list[Split]:
    """`levels` with as few rounds lost as can be found. `chooser` grows what has to change."""
    if not (lost := len(levels[-1].children.candidates)):
        return levels
    tree_work, backtracker = meter.work, Backtracker(game, meter)
    meter.allowed, meter.doing = np.inf, f"trying to win back {lost:,} lost rounds"
    try:
        if lost > max(HOPELESS_SHARE * len(levels[0].nodes.candidates), HOPELESS_ROUNDS):
            levels = regrown_for_groups(game, levels, meter)
        for width in WIDTHS:
            near_win = min(tree_work * NEAR_WIN_SHARE // lost, NEAR_WIN_WORK - tree_work)
            meter.allowed = tree_work + max(tree_work * WORK_SHARE, near_win)
            if not (lost := backtracker.sweep(levels, width)):
                break
    except OutOfWork:
        pass
    meter.allowed = None
    return mended(game, levels, backtracker, chooser)


def regrown_for_groups(game: FastGame, levels: list[Split], meter: Meter) -> list[Split]:
    """Under a hopeless limit each group is about one more round won. Entropy only breaks ties."""

    def most_groups(outcomes: Outcomes) -> np.ndarray:
        return entropy(outcomes) / 32 - outcomes.groups  # No node holds 32 bits.

    greedy = Greedy(game, most_groups, 0, 2, meter)
    heat = Heat(HOPELESS_WIDTH, remembering(game, greedy.choose), None, np.inf)
    racing = Lookahead(greedy, HOPELESS_WIDTH, lambda nodes: (HOPELESS_EFFORT, [heat]))
    return grafted(game, levels, grow(game, levels[0].nodes, racing.choose, len(levels)))


def mended(
    game: FastGame, levels: list[Split], backtracker: Backtracker, chooser: Chooser
) -> list[Split]:
    """`levels`, grown again in place wherever the backtracker knows a better query."""
    for depth in reversed(range(len(levels) - 1)):
        subtrees, better = levels[depth:], {}
        nodes, lost, left = subtrees[0].nodes, tally(game, subtrees)[0], len(subtrees)
        for at in lost.nonzero()[0]:
            if (found := backtracker.finding(nodes.take([at]), left)).lost < lost[at]:
                better[at] = found.query
        if better:
            split = Split(game, nodes.take(list(better)), np.array([*better.values()]))
            below = mended(
                game, grow(game, split.children, chooser, left - 1), backtracker, chooser
            )
            levels[depth:] = grafted(game, subtrees, [split, *below])
    return levels


# ==== packing.py ==================================================================================
# A tree as few bytes: three plain bit codes, and no compression.


POWERS_OF_TWO = np.uint64(1) << np.arange(64, dtype=np.uint64)
HEADER_BITS = POWERS_OF_TWO[:32]


def pack_tree(queries: np.ndarray, responses: np.ndarray, child_counts: np.ndarray) -> bytes:
    """The arrays of a `Tree` as bytes."""
    bits = [
        header(len(queries)),
        *uniform_code(queries.astype(np.uint64)),
        *small_code(child_counts.astype(np.uint64)),
        *small_code(response_steps(responses, child_counts)),
    ]
    return np.packbits(np.concatenate(bits)).tobytes()


def unpack_tree(packed: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The queries, responses and child counts that `pack_tree` was given."""
    reader = BitReader(packed)
    try:
        count = reader.header()
        if count <= 4 * len(packed):  # Each node takes two bits at least.
            queries = reader.uniform(count).astype(np.intp)
            child_counts = reader.small(count).astype(np.intp)
            if is_tree(child_counts):
                steps = reader.small(count)
                return queries, responses_from_steps(steps, child_counts), child_counts
    except (IndexError, ValueError):
        pass
    raise MelbotError("this pickled tree is damaged")


def is_tree(child_counts: np.ndarray) -> bool:
    """Whether each node but the first is the child of one that comes before it."""
    waiting = child_counts.cumsum() - np.arange(len(child_counts))
    return bool(child_counts.min() >= 0 and (waiting[:-1] > 0).all() and waiting[-1] == 0)


def response_steps(responses: np.ndarray, child_counts: np.ndarray) -> np.ndarray:
    """[node] Responses as small numbers.

    A first child mostly shows the letters that its parent showed, so it keeps only the bits that
    differ. Its siblings ascend, so each keeps only the gap from the one before.
    """
    parents = child_counts.nonzero()[0]
    firsts = (child_counts.cumsum() - child_counts + 1)[parents]
    steps = responses - np.roll(responses, 1) - np.uint64(1)
    steps[firsts] = responses[firsts] ^ responses[parents]
    steps[0] = 0
    return steps


def responses_from_steps(steps: np.ndarray, child_counts: np.ndarray) -> np.ndarray:
    """The inverse of `response_steps`, a level at a time."""
    responses = np.zeros(len(steps), np.uint64)
    climbed = (steps + np.uint64(1)).cumsum()
    start, end = 0, 1
    while end < len(steps):
        parents = start + child_counts[start:end].nonzero()[0]
        counts = child_counts[parents]
        firsts = end + counts.cumsum() - counts
        start, end = end, end + int(counts.sum())
        bases = (steps[firsts] ^ responses[parents]) - climbed[firsts]
        responses[start:end] = bases.repeat(counts) + climbed[start:end]
    return responses


def header(number: int) -> np.ndarray:
    return HEADER_BITS & np.uint64(number) > 0


def low_bits(numbers: np.ndarray, widths: np.ndarray) -> Iterator[np.ndarray]:
    """The lowest `widths[i]` bits of `numbers[i]`: all first bits, then all second bits..."""
    for bit in range(widths.max()):
        yield numbers[widths > bit] & POWERS_OF_TWO[bit] > 0


def uniform_code(numbers: np.ndarray) -> list[np.ndarray]:
    """For numbers that are all equally likely. The top bit is left out where it cannot be set."""
    largest = int(numbers.max())
    width = (largest // 2).bit_length()
    top = 1 << width
    top_bits = numbers[numbers % top + top <= largest] >= top
    return [header(largest), *low_bits(numbers, np.full(len(numbers), width)), top_bits]


def small_code(numbers: np.ndarray) -> list[np.ndarray]:
    """For numbers that are mostly small: an exponential Golomb code of the best order.

    A prefix says in unary how many bits the number has beyond `order`; its low bits follow.
    """
    lengths = POWERS_OF_TWO.searchsorted(numbers, side="right")
    counts = np.bincount(lengths)  # [length]

    def size(order: int) -> int:
        prefixes = np.maximum(np.arange(len(counts)) - order, 0)
        return int(counts @ (prefixes + golomb_widths(prefixes, order)))

    order = min(range(len(counts)), key=size)
    prefixes = np.maximum(lengths - order, 0)
    unary = np.bincount((prefixes + 1).cumsum() - 1) > 0
    return [header(order), unary, *low_bits(numbers, golomb_widths(prefixes, order))]


def golomb_widths(prefixes: np.ndarray, order: int) -> np.ndarray:
    """The low bits that follow each prefix. The prefix itself implies the top bit."""
    return np.maximum(prefixes - 1, 0) + order


class BitReader:
    """Reads those codes, one after another, as uint64. Too few bits raise `IndexError`."""

    def __init__(self, packed: bytes) -> None:
        self._bits = np.unpackbits(np.frombuffer(packed, np.uint8)).view(bool)

    def header(self) -> int:
        return int(self._chosen(HEADER_BITS).sum())

    def uniform(self, count: int) -> np.ndarray:
        largest = self.header()
        width = (largest // 2).bit_length()
        numbers = self._low_bits(np.full(count, width))
        self._set_bit(numbers, width, numbers + (1 << width) <= largest)
        return numbers

    def small(self, count: int) -> np.ndarray:
        order = min(self.header(), len(POWERS_OF_TWO))
        ends = self._bits.nonzero()[0][:count]
        self._bits = self._bits[ends[count - 1] + 1 :]
        prefixes = np.diff(ends, prepend=-1) - 1
        widths = golomb_widths(prefixes, order)
        numbers = self._low_bits(widths)
        numbers[prefixes > 0] |= POWERS_OF_TWO[widths[prefixes > 0]]
        return numbers

    def _low_bits(self, widths: np.ndarray) -> np.ndarray:
        numbers = np.zeros(len(widths), np.uint64)
        for bit in range(widths.max()):
            self._set_bit(numbers, bit, widths > bit)
        return numbers

    def _set_bit(self, numbers: np.ndarray, bit: int, where: np.ndarray) -> None:
        numbers[self._chosen(where.nonzero()[0])] |= POWERS_OF_TWO[bit]

    def _chosen(self, items: np.ndarray) -> np.ndarray:
        """Read a bit for each item, and give those whose bit is set."""
        if len(items) > len(self._bits):
            raise IndexError
        bits, self._bits = self._bits[: len(items)], self._bits[len(items) :]
        return items[bits]


# ==== tree.py =====================================================================================
# The decision tree, and the nodes through which a grader walks it.


PICKLE_VERSION = 1


def check_version(kind: str, version: object, known: int) -> None:
    if version != known:
        raise MelbotError(
            f"this {kind} was pickled in format {version!r}, and only format {known} is known "
            "here: load it with a newer Melbot"
        )


class Tree:
    """A strategy. Each round starts at `root`, whose children are the lengths of the secrets.

    Nodes are numbered level by level from the root, and siblings by ascending response.

    queries       [node] an index into the list of queries; the root asks nothing
    responses     [node] the response that leads to it, or under the root the length
    child_counts  [node] how many children it has
    """

    def __init__(
        self, queries: np.ndarray, responses: np.ndarray, child_counts: np.ndarray
    ) -> None:
        self.queries = queries
        self.responses = responses
        self.child_counts = child_counts
        self.first_children = child_counts.cumsum() - child_counts + 1
        self.root = Node(self, 0, mask_code)

    def __repr__(self) -> str:
        return f"<Tree of {len(self.queries):,} nodes>"

    # The state holds no array: one pickled by numpy 2 does not load under numpy 1.
    def __getstate__(self) -> tuple[int, bytes]:
        return PICKLE_VERSION, pack_tree(self.queries, self.responses, self.child_counts)

    def __setstate__(self, state: tuple[int, bytes]) -> None:
        check_version("tree", state[0], PICKLE_VERSION)
        Tree.__init__(self, *unpack_tree(state[1]))


class Node:
    """A view of one node of a `Tree`. `encode` turns a response into the tree's integer."""

    __slots__ = ("_children", "_encode", "_index", "_length", "_tree", "is_leaf")

    def __init__(
        self, tree: Tree, index: int, encode: Callable[[str], int], length: int = 0
    ) -> None:
        self._tree = tree
        self._index = index
        self._encode = encode
        self._length = length
        self._children: dict[int, Node] | None = None
        self.is_leaf = not tree.child_counts[index]

    # The children made so far stay behind: pickling them would recurse as deep as the tree.
    def __reduce__(self) -> tuple[type[Node], tuple[object, ...]]:
        return Node, (self._tree, self._index, self._encode, self._length)

    def get_query(self) -> int:
        """The index of the word to ask here."""
        return self._tree.queries.item(self._index)

    def get_child(self, response: str) -> Node:
        """The node that follows `response`; at the root, the blank mask."""
        if self._children is None:
            self._children = self._make_children()
        child = self._children.get(self._key(response))
        if child is None:
            raise MelbotError(f"the response {response!r} fits no child of this node")
        return child

    def _key(self, response: str) -> int:
        if self._index == 0:
            return -1 if mask_code(response) else len(mask_cells(response))
        code = self._encode(response)
        # A mask's code does not show its length, so a mask of another length might pass.
        if self._encode is mask_code and len(response) != 2 * self._length - 1:
            # Only a mask with letters of several characters is worth a second reading.
            return code if len(mask_cells(response)) == self._length else -1
        return code

    def _make_children(self) -> dict[int, Node]:
        tree = self._tree
        first, count = tree.first_children.item(self._index), tree.child_counts.item(self._index)
        keys = tree.responses[first : first + count].tolist()
        return {
            key: Node(tree, index, self._encode, self._length or key)
            for index, key in enumerate(keys, first)
        }


# ==== learner.py ==================================================================================
# From a game and settings to a tree.


GREEDY_EFFORT = 8  # With no race to pay for, the shortlist can be long.
# Trials are grown many times over, so they make do with little effort: more only in a wide race.
PLACES_PER_TRIAL_EFFORT, MAX_TRIAL_EFFORT = 7, 3
TIGHT_LIMIT = 8  # Within so few queries, a trial that asks only candidates loses rounds needlessly.


def make_chooser(game: FastGame, settings: Settings, meter: Meter) -> Greedy | Lookahead:
    criterion, width = settings.make_criterion(), settings.width
    if settings.depth == 0 or width == 1:
        return settings.greedy(game, criterion, settings.balance, GREEDY_EFFORT, meter)
    is_deep = settings.lookahead == "deep"
    effort = 1 if is_deep else min(1 + width // PLACES_PER_TRIAL_EFFORT, MAX_TRIAL_EFFORT)
    if game.hides_positions and settings.max_queries <= TIGHT_LIMIT:
        effort = max(effort, 2)
    greedy = settings.greedy(game, criterion, settings.balance, effort, meter)
    if is_deep:
        return deep_lookahead(greedy, width)
    return quick_lookahead(greedy, settings.depth, width)


def learn_from(
    game: FastGame,
    nodes: Nodes,
    settings: Settings,
    queries_left: int,
    openers: np.ndarray | None,
    meter: Meter,
) -> list[Split]:
    """The levels from `nodes` down. Each node asks its query in `openers`, if those are given."""
    if not len(nodes) or queries_left < 1:
        return []
    if openers is not None:
        opening = Split(game, nodes, openers)
        return [
            opening,
            *learn_from(game, opening.children, settings, queries_left - 1, None, meter),
        ]
    keep_freed_memory()
    chooser, secrets = make_chooser(game, settings, meter), len(nodes.candidates)

    def choose(level: Nodes, left: int) -> np.ndarray:
        asked, won = settings.max_queries - left, secrets - len(level.candidates)
        meter.doing = f"query {asked + 1}, {won:,} of {secrets:,} rounds won"
        return chooser.choose(level, left)

    def learnt_again(game: FastGame, settings: Settings) -> list[Split]:
        return learn_from(game, nodes, settings, queries_left, None, Meter(meter.watch))

    levels = rescue(game, grow(game, nodes, choose, queries_left), chooser.choose, meter)
    if game.weights is not None and len(levels[-1].children):
        # Haste for the heavy secrets may be what loses the light ones.
        levels = grafted(game, levels, learnt_again(game.without_weights(), settings))
    if settings.is_thorough:
        # Every trial is an estimate, and the more of them, the likelier that one flatters a query.
        levels = grafted(game, levels, learnt_again(game, settings.usual()))
    return levels


def keep_freed_memory() -> None:
    """Spare the work arrays their page faults, which otherwise take a fifth of the time.

    glibc hands freed blocks back to the system unless it has already seen a larger one freed.
    This block is never touched, so it costs nothing.
    """
    np.empty(1 << 24, np.uint8)


def to_tree(game: FastGame, levels: list[Split]) -> Tree:
    """The levels under a root that tells the lengths apart. The last level's nodes are leaves."""
    *inner, last = levels
    lengths = game.lengths[levels[0].nodes.first()]
    responses = [[0], lengths, *(level.responses for level in inner)]
    return Tree(
        np.concatenate([[0], *(level.queries for level in levels)]),
        np.concatenate(responses, dtype=np.uint64, casting="unsafe"),
        np.concatenate([[len(lengths)], *map(Split.sum, inner), 0 * last.nodes.sizes]),
    )


# ==== fit.py ======================================================================================
# `my_fit`, the function that the grader calls.


# Non Editable Region Starting #
def my_fit(
    words: Iterable[str],
    verbose: bool = False,
    *,
    criterion: str | Callable[[np.ndarray], float] = DEFAULT_CRITERION,
    lookahead: int | str = DEFAULT_LOOKAHEAD,
    width: int | None = DEFAULT_WIDTH,
    balance: float = DEFAULT_BALANCE,
    max_queries: int = DEFAULT_MAX_QUERIES,
    weights: Iterable[float] | Mapping[str, float] | None = None,
) -> Tree:
    #  Non Editable Region Ending  #
    """Learn a tree that plays Melbot on `words`. Its queries are indices into that list.

    verbose      Print a line for each level of the tree.
    criterion    What makes a split good: "queries" (the estimated total), "entropy",
                 "expected_size", "largest", "groups", or a function from an array of group
                 sizes, largest first, to a score. Lower is better.
    lookahead    How many more levels the best queries are grown before they are judged. 0 is
                 greedy; "full" grows them to the leaves and judges by the true total; "deep"
                 also looks ahead within those trials, and comes close to the optimum.
    width        How many queries are tried in that way at each node: 4, or 32 if deep.
    balance      Adds this weight times the largest group's share of the node to each score.
    max_queries  The limit of a round. Winning within it comes before a low total.
    weights      How likely each word is: numbers beside the words, or a mapping from them. The
                 total then counts each secret's queries times its weight. Only proportions matter.

    More lookahead or width than the default never gives a worse tree, unless `balance` is set.
    The list may be unsorted or hold duplicates, and is left as it is. Words are compared exactly,
    and may have any character but `_`. A bad word or option raises `MelbotError`, a `ValueError`.

    >>> words = ["cat", "cot", "dog"]
    >>> node = my_fit(words).root.get_child("_ _ _")
    >>> words[node.get_query()], words[node.get_child("c _ t").get_query()]
    ('cat', 'cot')
    """
    settings = Settings(criterion, lookahead, width, balance, max_queries)
    words = list(map(str, checked_words(words)))  # The course counts characters, in any word.
    first_places = dict(zip(reversed(words), reversed(range(len(words)))))
    distinct = sorted(first_places)  # So the strategy does not depend on the order of the list.
    game = MaskGame(distinct, len(distinct))
    if weights is not None:
        game.weigh(weights_of(distinct, words, weights))
    levels = learn_from(game, nodes_by_length(game), settings, settings.max_queries, None, Meter())
    if verbose:
        print_levels(levels)
    tree = to_tree(game, levels)
    tree.queries[1:] = np.fromiter(map(first_places.get, distinct), np.intp)[tree.queries[1:]]
    return tree


def print_levels(levels: list[Split]) -> None:
    for asked, level in enumerate(levels, 1):
        won = len(level.nodes.candidates) - len(level.children.candidates)
        print(f"query {asked}: {len(level.nodes):,} nodes, {won:,} rounds won")
    total = sum(len(level.nodes.candidates) for level in levels)
    print(f"total: {total:,} queries, {len(levels[-1].children.candidates):,} rounds lost")
