"""One group for each judge of an agent that has cases waiting.

The gateway closes a group when its last case is decided, and never opens it again. A reopened case
therefore waits in a closed group, while the judge's next case starts a second one.
"""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import cast

from pinecall_tui.models.cases.case import PENDING, Group
from pinecall_tui.models.wire.cases import GroupRow

_TOTALS = ("status", "since", "cases", "simulations", "merged_with")


def merged_groups(groups: Iterable[Group], with_waiting: Container[str | None]) -> list[Group]:
    """The open ones first. `with_waiting` has the ids of the groups in which a case waits."""
    open_by_judge: dict[tuple[str, str], list[Group]] = {}
    closed = []
    for group in groups:
        if group.id in with_waiting or group.status == PENDING:
            open_by_judge.setdefault((group.agent, group.judge), []).append(group)
        else:
            closed.append(group)
    return [*(_merged(parts, with_waiting) for parts in open_by_judge.values()), *closed]


def _merged(parts: list[Group], with_waiting: Container[str | None]) -> Group:
    """It goes by the newest diagnosed part, else the oldest: a new case never changes its id."""
    lead, *others = sorted(
        parts,
        key=lambda part: (
            part.id not in with_waiting,
            part.proposal is None,
            -part.since if part.proposal else part.since,
        ),
    )
    if not others and lead.status == PENDING:
        return lead
    other_ids = tuple(part.id for part in others)
    totals = {
        "status": PENDING,
        "since": min(part.since for part in parts),
        "cases": sum(part.size for part in parts),
        "simulations": sum(part.simulations for part in parts),
        "merged_with": list(other_ids),
    }
    return replace(Group.from_wire(cast(GroupRow, {**lead.wire, **totals})), other_ids=other_ids)


def with_diagnosis(group: Group, diagnosed: Group) -> Group:
    """`diagnosed` is the gateway's reply, which knows nothing of the other parts."""
    totals = {name: value for name, value in group.wire.items() if name in _TOTALS}
    wire = cast(GroupRow, {**diagnosed.wire, **totals})
    return replace(Group.from_wire(wire), other_ids=group.other_ids)
