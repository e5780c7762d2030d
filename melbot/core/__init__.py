"""The learner. It imports numpy alone and runs on Python 3.9, because it becomes `submit.py`."""
