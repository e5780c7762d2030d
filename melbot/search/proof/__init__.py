"""Proving a search's bounds again, in steps that `melbot/verifier.py` can follow."""
