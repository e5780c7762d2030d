"""A tree with its words and rules: learning it, its file, and imports and exports."""

from melbot.model.exports import export
from melbot.model.fitting import fit
from melbot.model.imports import import_strategy
from melbot.model.model import Model, load

__all__ = ["Model", "export", "fit", "import_strategy", "load"]
