"""The Ship screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.ship import auto, questions, screen
else:
    __getattr__ = lazy_modules(__name__)
