"""Two calls side by side."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.compare import marks, page, screen
else:
    __getattr__ = lazy_modules(__name__)
