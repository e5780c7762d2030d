"""Learn, prove and play decision trees for word-guessing games."""

__version__ = "1.0.0"
