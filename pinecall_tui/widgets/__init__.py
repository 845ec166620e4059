"""Parts of a screen: data in, messages out."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.widgets import (
        bar,
        buttons,
        chart_page,
        checklist,
        choice_field,
        dialogs,
        drafts,
        field,
        form,
        keys,
        matrix,
        note_picker,
        page,
        paint,
        paired_page,
        pane,
        rows,
        table,
        text_field,
        textual_import,
        textual_patches,
        turns,
    )
else:
    __getattr__ = lazy_modules(__name__)
