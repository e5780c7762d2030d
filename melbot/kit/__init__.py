"""What a teacher hands out for an assignment, and the solution that they keep.

`starter.py` and `solution.py` are whole submissions for the Melbot game. They are never imported.
For another game, `writing` replaces the rules at their end.
"""
