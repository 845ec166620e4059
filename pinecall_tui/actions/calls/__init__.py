"""Finding, following and hearing calls."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.calls import (
        background,
        find,
        follow,
        judging_time,
        recordings,
        speaker,
        watch,
    )
else:
    __getattr__ = lazy_modules(__name__)
