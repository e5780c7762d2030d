"""Where a search runs, and what can stop it. Start at `session`."""
