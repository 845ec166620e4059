"""Writing goldens: from a call, in the editor, and into the project."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.goldens import (
        draft,
        draft_file,
        from_call,
        open_draft,
        play_draft,
        save,
        save_draft,
    )
else:
    __getattr__ = lazy_modules(__name__)
