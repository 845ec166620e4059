"""Picking an agent, and the state and output of its process."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.agents import output_screen, picker, start, status
else:
    __getattr__ = lazy_modules(__name__)
