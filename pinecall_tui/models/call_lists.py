"""A list of calls: what it was asked for, and the rows of it that are cached."""

from dataclasses import dataclass, field

from pinecall_tui.models.calls import CallRow
from pinecall_tui.models.wire.calls import SessionPage


@dataclass(frozen=True)
class CallFilter:
    """What the gateway can narrow its list by."""

    env: str
    agent: str | None = None
    channel: str | None = None
    words: str | None = None

    @property
    def is_search(self) -> bool:
        return bool(self.channel or self.words)

    def takes(self, row: CallRow) -> bool:
        """As near to the gateway's own search as a cached row allows."""
        fields = (row.wire.get(name) or "" for name in ("call", "from", "to", "caller", "outcome"))
        return (
            self.agent in (None, row.agent)
            and self.channel in (None, row.wire.get("channel"))
            and (self.words or "").casefold() in " ".join(map(str, fields)).casefold()
        )


def parse_filter(typed: str, env: str, agent: str | None) -> CallFilter:
    """`agent:` and `channel:` are filters; the rest is one phrase."""
    named, words = dict[str, str](), []
    for term in typed.split():
        name, colon, value = term.lower().partition(":")
        if colon and name in ("agent", "channel"):
            named[name] = value
        else:
            words.append(term)
    phrase = " ".join(words).strip('"')
    return CallFilter(
        env, named.get("agent") or agent, named.get("channel") or None, phrase or None
    )


@dataclass(frozen=True)
class CallList:
    """Newest first, with no call missing between the first row and the last."""

    rows: list[CallRow] = field(default_factory=list)
    total: int | None = None
    has_more: bool = False

    @property
    def wire(self) -> SessionPage:
        return {
            "calls": [row.wire for row in self.rows],
            "total": self.total,
            "next": self.rows[-1].id if self.has_more and self.rows else None,
        }
