"""Learn, prove and play decision trees for word-guessing games."""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names

if TYPE_CHECKING:
    from melbot.core.errors import MelbotError
    from melbot.core.fit import my_fit
    from melbot.core.tree import Node, Tree
    from melbot.estimator import QueryTree
    from melbot.evaluation import evaluate
    from melbot.model import Model, export, fit, import_strategy, load
    from melbot.rules import Rules
    from melbot.submission import make_submission
    from melbot.words import read_words

__version__ = "1.0.0"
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
    "load",
    "make_submission",
    "my_fit",
    "read_words",
]

_HOMES = {
    "MelbotError": "core.errors",
    "Model": "model",
    "Node": "core.tree",
    "QueryTree": "estimator",
    "Rules": "rules",
    "Tree": "core.tree",
    "evaluate": "evaluation",
    "export": "model",
    "fit": "model",
    "import_strategy": "model",
    "load": "model",
    "make_submission": "submission",
    "my_fit": "core.fit",
    "read_words": "words",
}
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
