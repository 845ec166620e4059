"""Finding, deciding and keeping cases."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.cases import (
        decide_now,
        decision_queue,
        find,
        inbox,
        keep_and_pull,
        replays,
        shrink,
        throwaway,
    )
else:
    __getattr__ = lazy_modules(__name__)
