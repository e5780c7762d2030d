"""The libraries of the `explore` extra are optional, and their absence is explained."""

from collections.abc import Iterator
from contextlib import contextmanager

from melbot.core.errors import MelbotError


class MissingExtra(MelbotError, ImportError):
    """A library of the extra is not installed."""


def missing_extra(library: str) -> MissingExtra:
    return MissingExtra(f'this needs {library}: run pip install ".[explore]" in a clone of Melbot')


@contextmanager
def from_extra(library: str) -> Iterator[None]:
    """Wraps the import of `library`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise missing_extra(library) from error
