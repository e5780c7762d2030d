"""Learn, prove and play decision trees for word-guessing games."""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names

if TYPE_CHECKING:
    from melbot.core.errors import MelbotError
    from melbot.core.fit import my_fit
    from melbot.core.tree import Node, Tree
    from melbot.estimator import QueryTree
    from melbot.evaluation import evaluate
    from melbot.evaluation.models import import_tree
    from melbot.model import Model, export, fit, import_strategy, load
    from melbot.rules import Rules
    from melbot.submission import make_submission
    from melbot.words import read_words

__version__ = "2.0.0"
__all__ = [
    "MelbotError",
    "Model",
    "Node",
    "QueryTree",
    "Rules",
    "Tree",
    "evaluate",
    "export",
    "fit",
    "import_strategy",
    "import_tree",
    "load",
    "make_submission",
    "my_fit",
    "read_words",
]

__getattr__ = lazy_names(
    __name__,
    {
        "core.errors": "MelbotError",
        "core.fit": "my_fit",
        "core.tree": "Node Tree",
        "estimator": "QueryTree",
        "evaluation": "evaluate",
        "evaluation.models": "import_tree",
        "model": "Model export fit import_strategy load",
        "rules": "Rules",
        "submission": "make_submission",
        "words": "read_words",
    },
)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
