"""Diagnosing a group, fixing it and proving the fix."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.groups import (
        brief,
        fix,
        hand_over,
        may_prove,
        proof_report,
        prove,
        prove_player,
        prove_subject,
        sides,
        stage,
        stage_check,
    )
else:
    __getattr__ = lazy_modules(__name__)
