"""Personas, and the calls that they make."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.simulations import (
        expectations,
        inbox_room,
        personas,
        preflight,
        runner,
        simulate,
    )
else:
    __getattr__ = lazy_modules(__name__)
