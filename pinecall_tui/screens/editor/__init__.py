"""The editor of goldens."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.editor import own_editor, questions, saving, screen, start
else:
    __getattr__ = lazy_modules(__name__)
