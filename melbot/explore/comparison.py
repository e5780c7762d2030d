"""Comparisons are made in `evaluation`, and offered here with the pictures of them."""

from melbot.evaluation.comparison import Comparison, compare

__all__ = ["Comparison", "compare"]
