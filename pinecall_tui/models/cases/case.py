"""Cases and their groups. `wire` keeps all that the gateway sent, unknown fields included."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinecall_tui.core.text import Json, one_line
from pinecall_tui.models.wire.cases import CaseRow, GroupRow

PENDING = "pending"
APPROVED = "approved"
DISMISSED = "dismissed"
STATUSES = (PENDING, APPROVED, DISMISSED)
STATUS_NAMES = {PENDING: "Waiting", APPROVED: "Nightly", DISMISSED: "Dismissed"}
DEFAULT_CAP = 50
GROUP_PREFIX = "grp_"
# The kinds of diagnosis.
SETTING, CODE, KNOWLEDGE, NO_FAULT = "setting", "code", "knowledge", "none"


class Broke(NamedTuple):
    judge: str
    reason: str


class Headline(NamedTuple):
    """As much of a case as a printed list shows."""

    name: str
    agent: str
    status: str
    created_at: float
    judge: str | None
    what_broke: str
    judges: int


@dataclass(frozen=True)
class Case:
    id: str
    agent: str
    name: str
    status: str
    golden: Json
    broke: tuple[Broke, ...]
    group: str | None
    source: str
    source_call: str | None
    source_env: str
    persona: str | None
    held_out: bool
    kept_in_repo: bool
    decided_by: str | None
    created_at: float
    wire: CaseRow = field(repr=False)
    # The tool call or sentence that its first judge cites. Only the cache has it.
    cited: str | None = field(default=None, compare=False)

    @classmethod
    def from_wire(cls, wire: CaseRow, cited: str | None = None) -> "Case":
        return cls(
            id=wire["id"],
            agent=wire["agent"],
            name=wire["name"],
            status=wire["status"],
            golden=wire["golden"],
            broke=tuple(Broke(b["judge"], b.get("reason") or "") for b in wire.get("broke") or ()),
            group=wire.get("group"),
            source=wire.get("source") or "call",
            source_call=wire.get("source_call"),
            source_env=wire["source_env"],
            persona=wire.get("persona"),
            held_out=bool(wire.get("held_out")),
            kept_in_repo=bool(wire.get("kept_in_repo")),
            decided_by=wire.get("decided_by"),
            created_at=wire["created_at"],
            wire=wire,
            cited=cited,
        )

    @property
    def judges(self) -> tuple[str, ...]:
        return tuple(broke.judge for broke in self.broke)

    @property
    def first_judge(self) -> str:
        """Empty for a case that a person kept."""
        return one_line(self.broke[0].judge) if self.broke else ""

    @property
    def what_broke(self) -> str:
        return self.cited or (self.broke[0].reason if self.broke else "") or self.opening_line

    def what_broke_on(self, judge: str | None) -> str:
        """The cited turn is the first judge's, so any other judge gives its reason."""
        later = (broke.reason for broke in self.broke[1:] if broke.judge == judge)
        return next(later, "") or self.what_broke

    @property
    def lines(self) -> list[str]:
        """What the caller said."""
        return [turn["say"] for turn in self.golden.get("turns") or () if turn.get("say")]

    @property
    def opening_line(self) -> str:
        return next(iter(self.lines), self.name)

    @property
    def headline(self) -> Headline:
        judge = next(iter(self.judges), None)
        whose = (self.name, self.agent, self.status, self.created_at)
        return Headline(*whose, judge, self.what_broke, len(self.broke))

    @property
    def checks_nothing(self) -> bool:
        return checks_nothing(self.golden)


def checks_nothing(golden: Json) -> bool:
    """Such a golden runs green whatever the agent does."""
    has_steps = any(turn.get("then") for turn in golden.get("turns") or ())
    return not has_steps and not any((golden.get("expect") or {}).values())


class CaseListing(NamedTuple):
    """One reply of the gateway's list of cases."""

    cases: list[Case]
    pending: int
    cap: int


class Proposal(NamedTuple):
    cause: str
    kind: str
    where: str
    change: Any
    confidence: float


@dataclass(frozen=True)
class Group:
    id: str
    agent: str
    judge: str
    cause: str
    status: str
    since: float
    size: int
    simulations: int
    proposal: Proposal | None
    wire: GroupRow = field(repr=False)
    # The gateway's other groups that `merged_groups` has made part of this one.
    other_ids: tuple[str, ...] = ()

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.other_ids)

    def is_named_in(self, note: str) -> bool:
        return any(group_id in note for group_id in self.ids)

    @classmethod
    def from_wire(cls, wire: GroupRow) -> "Group":
        said = wire.get("proposal")
        proposal = said and Proposal(
            said["cause"], said["kind"], said["where"], said.get("change"), said["confidence"]
        )
        return cls(
            id=wire["id"],
            agent=wire["agent"],
            judge=wire["judge"],
            cause=wire["cause"],
            status=wire["status"],
            since=wire["since"] or 0.0,
            size=wire["cases"],
            simulations=wire.get("simulations") or 0,
            proposal=proposal or None,
            wire=wire,
        )
