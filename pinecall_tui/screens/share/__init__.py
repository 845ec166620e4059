"""Markdown for a colleague who has no terminal."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.share import dialog, key
else:
    __getattr__ = lazy_modules(__name__)
