"""The Cases screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.cases import (
        case_table,
        cursor,
        decide,
        judge_wrong,
        keep_and_pull,
        not_kept_tab,
        outbox,
        preview,
        replay_column,
        run_case,
        screen,
        shrink,
        unseen,
    )
else:
    __getattr__ = lazy_modules(__name__)
