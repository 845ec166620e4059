"""Parts of a screen: data in, messages out."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.widgets import (
        bar,
        buttons,
        checklist,
        dialogs,
        field,
        keys,
        matrix,
        page,
        paint,
        paired_page,
        pane,
        rows,
        textual_patches,
        turns,
    )
else:
    __getattr__ = lazy_modules(__name__)
