"""This kernel's one job as a plain method, and the memory that it works in."""

from contextlib import suppress

import numpy as np

from melbot.core.letters import family_labels, letter_matrix, word_lengths
from melbot.search.kernel.engine import Stopped
from melbot.search.kernel.state import BLOCK, MAX_SECRETS
from melbot.search.kernel.table import FilledTable, TablePosition
from melbot.search.kernel.toolchain import check_compiler
from melbot.search.kernel.winning.state import CONTROL, GROUP, NODE, NONE, Shortcut, State

# For each thread. It holds some hundred thousand traps, and looking through more would be slow.
MEMORY_BYTES = 64 << 20
SKETCH_COLUMNS = 128  # A count of them fits in a byte.


class Decider:
    """Not for use by two threads at once. Setting `stop[0]` makes it raise `Stopped`.

    It keeps what it has learnt for as long as the table is the same, in about `most_bytes`.
    """

    def __init__(self, most_bytes: int, stop: np.ndarray, shortcuts: int = Shortcut.ALL) -> None:
        self._bytes, self._shortcuts = min(most_bytes, MEMORY_BYTES), shortcuts
        self._stop = stop.view(np.int8)
        self._state: State | None = None

    def losers(
        self, table: FilledTable, at: TablePosition, queries: np.ndarray, largest: int = MAX_SECRETS
    ) -> int:
        """How many of these legal queries, from the first on, cannot win every round.

        The next one can, unless it loses in a group of more than `largest` candidates.
        """
        check_compiler()
        from melbot.search.kernel.winning.descent import first_winner

        state = self._prepare(table, at)
        state.control["largest"] = largest
        winner = first_winner(state, np.array(queries, np.int64))
        if self._stop[0]:
            raise Stopped
        return len(queries) if winner < 0 else queries.tolist().index(winner)

    def _prepare(self, table: FilledTable, at: TablePosition) -> State:
        """Put the position on top of the stack."""
        if self._state is None or self._state.responses is not table.responses:
            self._state = self._new_state(table)
        state, size = self._state, len(at.rows)
        offered = np.unique(table.offered[list(at.asked)] if table.offered.size else [])
        hints = [hint for hint in offered.tolist() if table.revealed[hint, at.rows[0]]]
        top = state.nodes[0]
        # One more than the candidates leaves room for a query that splits nothing.
        top["size"], top["left"], top["hints"] = size, min(at.left, size + 1), len(hints)
        state.candidates[0, :size] = at.rows
        state.in_force[: len(hints)] = hints
        return state

    def _new_state(self, table: FilledTable) -> State:
        secrets, queries, hints = len(table.secrets), len(table.words), len(table.kept)
        depths = min(table.problem.max_queries, secrets + 1) + 1
        families = _families(table)
        sketched = np.linspace(0, queries - 1, min(queries, SKETCH_COLUMNS)).astype(np.intp)
        # However little memory there is, the largest trap must fit.
        trap_cells = self._bytes * 3 // 4 // 4 + 2 * (secrets + hints + 2)
        win_cells = 1 << max(self._bytes // 4 // 8, 1).bit_length() - 1
        return State(
            responses=table.responses,
            sketches=np.ascontiguousarray(table.responses[:, sketched]),
            families=families,
            hashes=table.hashes,
            everything=table.bit_sets(np.ones((1, queries), bool))[0],
            offered=table.offered,
            revealed=table.revealed,
            kept=table.kept,
            offering=_offering(table),
            control=np.array([(self._shortcuts, MAX_SECRETS, NONE + 1)], CONTROL),
            stop=self._stop,
            traps=np.zeros(trap_cells, np.int32),
            latest=np.zeros((depths, secrets), np.int32),
            wins=np.zeros(win_cells, np.int64),
            nodes=np.zeros(depths, NODE),
            in_force=np.zeros(hints, np.int32),
            candidates=np.zeros((depths, 2 * secrets + 1), np.int32),
            groups=np.zeros((depths, secrets), GROUP),
            alive=np.zeros((depths, table.width // BLOCK), np.int64),
            queue=np.zeros((depths, table.width), np.int64),
            blamed=np.zeros((depths, secrets), bool),
            marked=np.zeros(secrets, bool),
            counts=np.zeros(max(table.code_count, families.size), np.int32),
            pairs=np.zeros((1, BLOCK), np.uint16),
            chosen=np.zeros(secrets, np.int32),
            spare=np.zeros(secrets + hints + 1, np.int64),
        )


def _families(table: FilledTable) -> np.ndarray:
    """[secret, position] Numbered so that no two positions share a family."""
    words = [table.problem.secrets[secret] for secret in table.secrets.tolist()]
    labels = family_labels(letter_matrix(words, word_lengths(words), table.length)).T
    return (labels + len(words) * np.arange(table.length)).astype(np.int32, order="C")


def _offering(table: FilledTable) -> np.ndarray:
    offers = np.zeros((len(table.kept), len(table.words)), bool)
    offers[table.offered, np.arange(len(table.offered))[:, None]] = True
    return table.bit_sets(offers)


def prepare_decider(table: FilledTable) -> None:
    """As `prepare_kernel`, for this kernel."""
    stopped = Decider(0, np.ones(1, np.int8))
    with suppress(Stopped):
        stopped.losers(table, TablePosition(table.scope, np.arange(1), 1), np.arange(1))
