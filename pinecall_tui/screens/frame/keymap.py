"""Every key of every screen, for checking the config and for the reference in the docs."""

import importlib
import pkgutil
from collections.abc import Mapping

from textual.binding import Binding

from pinecall_tui.core.text import suggestion
from pinecall_tui.widgets.keys import DECLARED


def all_bindings() -> dict[str, Binding]:
    for package in map(importlib.import_module, ("pinecall_tui.screens", "pinecall_tui.widgets")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    return DECLARED


def keymap_warnings(keys: Mapping[str, str]) -> list[str]:
    known = list(all_bindings())
    return [
        f"The config rebinds {name}, which is no key's id.{suggestion(name, known)}"
        for name in keys
        if name not in known
    ]
