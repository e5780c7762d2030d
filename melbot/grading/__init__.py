"""Grading files that define `my_fit`. Start at `grader.py`."""
