"""Names that load on first use, so that a program pays only for the libraries that it needs."""

from collections.abc import Callable
from importlib import import_module


def lazy_names(package: str, homes: dict[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for `package`. `homes` gives modules of `melbot`, each with its names."""

    def get(name: str) -> object:
        for home, names in homes.items():
            if name in names.split():
                return getattr(import_module(f"melbot.{home}"), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return get
