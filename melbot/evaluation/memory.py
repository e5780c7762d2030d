"""Measuring and capping the memory of this process, as far as each system allows."""

import sys
from pathlib import Path

_STATUS = Path("/proc/self/status")


def peak_bytes() -> int:
    """The most memory that has been resident so far; 0 on Windows."""
    if sys.platform == "win32":
        return 0
    import resource

    # Linux starts ru_maxrss at the size of the parent, which may be a notebook of gigabytes.
    unit = 1 if sys.platform == "darwin" else 1024
    return _status_bytes("VmHWM") or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def cap_memory(max_bytes: int) -> None:
    """On Linux, make allocations fail once `max_bytes` more have been reserved."""
    if sys.platform == "linux":
        import resource

        # Counted from now, because numpy has already reserved room for a thread on every core.
        cap = _status_bytes("VmSize") + max_bytes
        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        if ceiling != resource.RLIM_INFINITY:
            cap = min(cap, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def _status_bytes(field: str) -> int:
    lines = _STATUS.read_text(errors="replace").splitlines() if _STATUS.exists() else []
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(field)), 0)
