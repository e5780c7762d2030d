"""Sharing the checker's work out among processes. All the checking is that of `verifier.py`."""

import signal
from collections.abc import Iterator
from itertools import starmap
from typing import Any

from joblib import Parallel, cpu_count, delayed

from melbot.search.proof.reading import proof_in
from melbot.verifier import Proof

Share = tuple[int, int, int]  # The arguments of `Proof.check`.

# Of a length's proof, as text. One share is a few seconds' work for words of four letters.
BYTES_PER_SHARE = 12_000
# Each further process works out all responses again, which pays only with so many shares.
WORTH_SHARING = 4

_proof: Proof  # In a further process, its own reading of the certificate.


def shares_of(proof: Proof) -> Iterator[Share]:
    for length in proof.lengths:
        own = proof.file["proofs"][str(length)]
        # A claim is packed into about four bytes.
        count = (sum(map(len, own["generations"])) + 4 * len(own["claims"])) // BYTES_PER_SHARE + 1
        yield from ((length, share, count) for share in range(count))


def checked(proof: Proof, shares: list[Share], rules: str | None, jobs: int) -> Iterator[None]:
    """Check every share, and yield after each."""
    if jobs < 0 and len(shares) - len(proof.lengths) >= WORTH_SHARING:
        jobs = cpu_count()
    if (jobs := min(jobs, len(shares))) <= 1:
        return starmap(proof.check, shares)
    proof.claims.cache_clear()
    # The others get what this process has read, since the file might change meanwhile.
    pool = Parallel(jobs, return_as="generator", initializer=_adopt, initargs=(proof.file, rules))
    return pool(map(delayed(_check), shares))


def _adopt(file: dict[str, Any], rules: str | None) -> None:
    global _proof
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The first process answers Ctrl-C for all.
    _proof = proof_in(file, rules)


def _check(share: Share) -> None:
    _proof.check(*share)
