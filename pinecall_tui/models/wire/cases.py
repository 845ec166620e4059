"""Cases and their groups."""

from typing import Annotated, Any, NotRequired

from typing_extensions import TypedDict

from pinecall_tui.core.text import Json
from pinecall_tui.models.wire.checks import CheckedAs, Unchecked


class BrokeOn(TypedDict):
    judge: str
    reason: NotRequired[str | None]


class GoldenTurn(TypedDict, total=False):
    say: str | None


class GoldenOutline(TypedDict, total=False):
    """As much of a golden as is checked. The rest is the user's."""

    turns: list[GoldenTurn]
    expect: Json | None


class CaseRow(TypedDict):
    id: str
    agent: str
    name: str
    status: str
    golden: Annotated[Json, CheckedAs(GoldenOutline)]
    source_env: str
    created_at: float
    broke: NotRequired[list[BrokeOn]]
    group: NotRequired[str | None]
    source: NotRequired[str | None]
    source_call: NotRequired[str | None]
    persona: NotRequired[str | None]
    held_out: NotRequired[bool]
    kept_in_repo: NotRequired[bool]
    decided_by: NotRequired[str | None]
    author: NotRequired[Unchecked[str]]
    source_version: NotRequired[Unchecked[int | None]]


class CaseList(TypedDict):
    cases: list[CaseRow]
    pending: int
    pending_at_most: NotRequired[int]


class ProposalRow(TypedDict):
    cause: str
    kind: str
    where: str
    confidence: float
    change: NotRequired[Any]


class GroupRow(TypedDict):
    id: str
    agent: str
    judge: str
    cause: str
    status: str
    since: float | None
    cases: int
    simulations: NotRequired[int]
    proposal: NotRequired[ProposalRow | None]
    proposed_at: NotRequired[float | None]


class GroupList(TypedDict):
    groups: list[GroupRow]


class GroupWhole(TypedDict):
    group: GroupRow
    cases: list[CaseRow]
