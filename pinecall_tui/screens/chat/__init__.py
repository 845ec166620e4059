"""Talking to an agent by hand."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.chat import line_field, screen, step_in
else:
    __getattr__ = lazy_modules(__name__)
