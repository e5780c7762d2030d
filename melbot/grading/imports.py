"""What a file imports, found without running it."""

import ast
import warnings

ALLOWED = {"numpy", "__future__"}


def foreign_imports(source: bytes) -> list[str]:
    """What `source` imports beyond numpy. A file that does not parse fails later, with its line.

    >>> foreign_imports(b"import numpy.random, os.path; from math import log")
    ['math', 'os']
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    names: list[str] = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                names += [alias.name for alias in aliases]
            case ast.ImportFrom(str(name)) | ast.Name("__import__" as name):
                names.append(name)
    return sorted({name.partition(".")[0] for name in names} - ALLOWED)
