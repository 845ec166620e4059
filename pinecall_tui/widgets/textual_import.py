"""Importing Textual without the widgets that only its command palette would load."""

import sys
from importlib import import_module

_PUBLIC_TYPES = "textual.types"


def import_textual() -> None:
    """The palette takes one alias from `textual.types`, which loads Select, Tree and more."""
    if _PUBLIC_TYPES in sys.modules:
        return
    sys.modules[_PUBLIC_TYPES] = import_module("textual._types")
    try:
        import_module("textual.app")
    finally:
        del sys.modules[_PUBLIC_TYPES]
