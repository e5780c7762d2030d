"""The error for bad input."""


class MelbotError(ValueError):
    """Input that cannot be used. The message names the cause and the place."""
