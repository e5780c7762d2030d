"""A tree with its words and rules: learning it, its file, and imports and exports."""

from melbot.model.exports import export
from melbot.model.fitting import fit
from melbot.model.imports import import_strategy
from melbot.model.model import Model, load
from melbot.model.position_view import PositionView

__all__ = ["Model", "PositionView", "export", "fit", "import_strategy", "load"]
