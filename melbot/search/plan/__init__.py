"""What to try next, from the aim down to the single task, and what is known so far."""
