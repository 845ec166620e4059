"""The Groups screen."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.screens.groups import (
        fix_actions,
        group_list,
        pair_screen,
        proof_board,
        proof_options,
        proof_screen,
        proof_tracker,
        screen,
        seen_cases,
        stage_board,
    )
else:
    __getattr__ = lazy_modules(__name__)
