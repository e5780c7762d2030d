"""The process in which a submission runs. `processes` is the grader's side of it."""
