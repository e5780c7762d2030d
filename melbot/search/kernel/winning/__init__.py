"""A second kernel, which decides only whether a position can be won. Start at `traps.py`."""
