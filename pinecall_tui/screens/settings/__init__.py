"""The Settings screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.settings import (
        confirm_write,
        knob_form,
        knowledge,
        refusals,
        screen,
        versions,
    )
else:
    __getattr__ = lazy_modules(__name__)
