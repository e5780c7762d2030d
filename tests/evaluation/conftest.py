import pytest

# Asks the words in the order of the list, so n words cost 1 + 2 + ... + n queries.
IN_ORDER = """
class Node:
    is_leaf = False
    def __init__(self, index): self.index = index
    def get_child(self, response): return Node(self.index + 1)
    def get_query(self): return self.index

class Tree:
    def __init__(self, first=0): self.root = Node(first - 1)
"""


@pytest.fixture
def words():
    return ["abler", "able", "bear", "pear"]


@pytest.fixture
def submission(tmp_path):
    """Write a submission whose my_fit starts with `body`, on line 2, and then asks in order."""

    def write(body="pass", *, after="", name="submit.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        my_fit = f"def my_fit(words, first=0, **options):\n    {body}\n    return Tree(first)\n"
        path.write_text(my_fit + IN_ORDER + after, encoding="utf-8")
        return path

    return write
