"""Putting Today together, and keeping it up to date."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.today import read, refresh
else:
    __getattr__ = lazy_modules(__name__)
