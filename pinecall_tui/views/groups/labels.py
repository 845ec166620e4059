"""What the gateway's route for a whole group will label, said before it is used."""

from collections import Counter
from collections.abc import Sequence

from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases.case import PENDING, Case
from pinecall_tui.models.cases.decisions import PAST_TENSE


def whole_group_words(judge: str, meant: Sequence[Case], labelled: Sequence[Case]) -> str:
    meant_ids = {case.id for case in meant}
    others = Counter(_state_of(case) for case in labelled if case.id not in meant_ids)
    parts = [f"{len(meant):,} to be dismissed now"]
    parts += [f"{number:,} {state}" for state, number in sorted(others.items())]
    return (
        f"It labels {judge} as wrong on {count(len(labelled), 'call')}: {listed(parts)}. "
        "That replaces any earlier label on them, and has no undo."
    )


def _state_of(case: Case) -> str:
    if case.status == PENDING:
        return "left waiting for another judge"
    return f"already {PAST_TENSE.get(case.status, case.status)}"
