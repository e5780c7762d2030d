"""What the search claimed of a model. Its settings keep that, and nothing here checks it."""

from collections.abc import Mapping
from typing import Any

from melbot.core.checks import is_number

KEYS = "proven", "lower_bound"


def claim_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    """`proven` and `lower_bound`; or nothing, for a model that no search has vouched for."""
    is_sound = isinstance(settings.get("proven"), bool) and is_number(settings.get("lower_bound"))
    return {key: settings[key] for key in KEYS} if is_sound else {}


def without_claim(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in KEYS}
