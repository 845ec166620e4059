"""Writing goldens: from a call, in the editor, and into the project."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.goldens import from_call, save
else:
    __getattr__ = lazy_modules(__name__)
