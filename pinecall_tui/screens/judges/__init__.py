"""The Judges screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.judges import (
        blanks,
        calls_dialog,
        form,
        label_screen,
        learning,
        screen,
        trials,
    )
else:
    __getattr__ = lazy_modules(__name__)
