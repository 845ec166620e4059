"""The Calls screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.calls import (
        call_screen,
        listing,
        playback,
        preview,
        screen,
        speaker,
        transcript,
    )
else:
    __getattr__ = lazy_modules(__name__)
