"""What a file imports, found without running it."""

import ast
import warnings
from collections.abc import Iterator

ALLOWED = {"numpy", "__future__"}


def foreign_imports(source: bytes) -> list[str]:
    """What `source` imports beyond numpy. A file that does not parse fails later, with its line.

    >>> foreign_imports(b"import numpy.random, os.path; from math import log")
    ['math', 'os']
    >>> foreign_imports(b"def my_fit(words):\\n try: import re\\n finally: __import__('os')")
    ['re', 'modules through __import__']
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    names = {name.partition(".")[0] for name in _imported(tree)} - ALLOWED
    return sorted(names) + ["modules through __import__"] * (b"__import__" in source)


def _imported(tree: ast.AST) -> Iterator[str]:
    """An expression holds no import, and is most of a file, so none is entered."""
    nodes = [tree]
    for node in nodes:
        match node:
            case ast.expr():
                continue
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(str(module)):
                yield module
        nodes += ast.iter_child_nodes(node)
