"""A decision on its way to the gateway."""

from dataclasses import dataclass

from pinecall_tui.core.text import listed
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING

WAITING = "waiting"
SENDING = "sending"
CONFLICT = "conflict"
REFUSED = "refused"

PAST_TENSE = {APPROVED: "approved", DISMISSED: "dismissed", PENDING: "reopened"}


@dataclass(frozen=True)
class Verdict:
    """What a person wants of a case."""

    status: str
    wrong_judges: tuple[str, ...] = ()
    note: str | None = None

    @property
    def words(self) -> str:
        if self.wrong_judges:
            return f"dismissed: {listed(self.wrong_judges)} was wrong"
        return PAST_TENSE[self.status]


@dataclass(frozen=True)
class Decision:
    """One row of the outbox. It has no caller's words, so an erasure leaves none here."""

    case_id: str
    agent: str
    env: str
    group: str | None
    seen_status: str
    seen_by: str | None
    verdict: Verdict
    not_before: float
    state: str = WAITING
    # For a conflict, what the gateway had instead; for a refusal, a failed try or a doubt, why.
    found_status: str | None = None
    found_by: str | None = None
    problem: str | None = None
    id: int = 0

    @property
    def is_unsent(self) -> bool:
        return self.state in (WAITING, SENDING)

    @property
    def is_in_doubt(self) -> bool:
        """A conflict with nobody that we can see: its label may have arrived, and been replaced."""
        return self.state == CONFLICT and self.problem is not None

    @property
    def has_failed(self) -> bool:
        """A try went wrong while the gateway answered otherwise. It will be tried again."""
        return self.is_unsent and self.problem is not None
