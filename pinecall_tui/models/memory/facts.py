"""What the gateway remembers of a contact. It is personal, so it is never cached."""

from dataclasses import dataclass

from pinecall_tui.models.wire.memory import FactRow


@dataclass(frozen=True)
class Fact:
    id: str | None
    text: str
    category: str
    since: float
    # When a later call superseded it, or a person ended it.
    until: float | None

    @classmethod
    def from_wire(cls, wire: FactRow) -> "Fact":
        category, until = wire.get("category") or "", wire.get("invalidated_at")
        return cls(wire.get("id"), wire["text"], category, wire["valid_from"], until)

    @property
    def is_current(self) -> bool:
        return self.until is None


@dataclass(frozen=True)
class ContactPage:
    """One page of current facts, newest first. A contact may go on in the next page."""

    texts_by_contact: dict[str, list[str]]
    next: str | None


@dataclass(frozen=True)
class Forgetting:
    """What forgetting a contact did, and what it could not do."""

    # How many facts the gateway erased, superseded ones included.
    count: int
    # What still contains them on the gateway: calls by id, cases by name.
    calls: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()
    # Whose memory of the contact this key cannot reach.
    unreached: str | None = None
    # Why the two lists may be short, or this machine not clean.
    problem: str | None = None
