"""Packages whose modules load on first use, so that launch pays only for what it needs."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType


def lazy_modules(package: str) -> Callable[[str], ModuleType]:
    """A package's `__getattr__`. Unlike `importlib.util.LazyLoader`, it is safe on threads."""

    def load(name: str) -> ModuleType:
        try:
            return import_module(f"{package}.{name}")
        except ModuleNotFoundError as missing:
            if missing.name != f"{package}.{name}":
                raise
            raise AttributeError(f"{package} has no module {name}") from None

    return load
