"""Learners, submissions, models and solvers side by side. Start at `comparison`."""
