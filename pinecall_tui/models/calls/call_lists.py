"""A list of calls: what it was asked for, and the rows of it that are cached."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.filters import (
    BadFilter,
    chosen,
    since_of,
    terms_of,
    values_of,
    versions_of,
)
from pinecall_tui.models.query import starts_a_word
from pinecall_tui.models.wire.calls import SessionPage

FILTERS = ("verdict", "judge", "since", "version", "agent", "channel")
_CHANNELS = ("phone", "web", "whatsapp")
_VERDICTS = ("broken", "passed", "unjudged", "live")

# What a list's row lacks, and takes a request for each call: the judges that broke it, and the
# version of the settings that it ran on, which is 0 when it had none.
JUDGES, VERSION = "judges", "version"
# A fact is absent until it is asked for, and None when the gateway refused.
CallFacts = Mapping[str, Any]


@dataclass(frozen=True)
class CallFilter:
    env: str
    # The gateway narrows its list by these three.
    agent: str | None = None
    channel: str | None = None
    words: str | None = None
    # For these we scan its list. Commas part the values of which any one may match.
    since: float | None = None
    verdicts: str | None = None
    judges: str | None = None
    versions: str | None = None

    @property
    def is_scan(self) -> bool:
        return self.since is not None or bool(self.verdicts or self.judges or self.versions)

    @property
    def is_search(self) -> bool:
        return bool(self.channel or self.words) or self.is_scan

    def takes(self, row: CallRow) -> bool:
        """As near to the gateway's own search as a cached row allows."""
        fields = (row.wire.get(name) or "" for name in ("call", "from", "to", "caller", "outcome"))
        return (
            self.agent in (None, row.agent)
            and self.channel in (None, row.wire.get("channel"))
            and (self.words or "").casefold() in " ".join(map(str, fields)).casefold()
        )

    @property
    def facts_needed(self) -> list[str]:
        return [JUDGES] * bool(self.judges) + [VERSION] * bool(self.versions)

    @property
    def most_scanned(self) -> int:
        """Before the user is asked. A version takes a request for each call."""
        return 2_000 if self.versions else 20_000

    def passes(self, row: CallRow, facts: CallFacts) -> bool | None:
        """Whether a scan keeps the row. None when that depends on a fact that is not known."""
        judges, version = facts.get(JUDGES), facts.get(VERSION)
        if (
            is_before(row, self.since)
            or (self.verdicts and _verdict_word(row) not in values_of(self.verdicts))
            or (self.judges and not row.has_broken)
            or (self.judges and judges is not None and not _names_any(self.judges, judges))
            or (
                self.versions
                and version is not None
                and str(version) not in values_of(self.versions)
            )
        ):
            return False
        return all(facts.get(name) is not None for name in self.facts_needed) or None


def is_before(row: CallRow, moment: float | None) -> bool:
    """A call that is still ringing has no start."""
    return 0 < row.started_at < (moment or 0)


def _verdict_word(row: CallRow) -> str:
    if row.is_live:
        return "live"
    passed = (row.wire.get("score") or {}).get("passed")
    return "unjudged" if passed is None else "passed" if passed else "broken"


def _names_any(typed: str, judges: list[str]) -> bool:
    return any(starts_a_word(value, judge) for value in values_of(typed) for judge in judges)


def parse_filter(typed: str, env: str, agent: str | None) -> CallFilter:
    """What is not a filter is one phrase. Raises BadFilter."""
    terms = list(terms_of(typed, FILTERS))
    named = {name: value.lower() for name, value in terms if name}
    channels = chosen("channel", named.get("channel", ""), _CHANNELS)
    verdicts = chosen("verdict", named.get("verdict", ""), _VERDICTS)
    if len(channels) > 1 or "," in named.get("agent", ""):
        raise BadFilter("Calls are listed for one agent and one channel, or for all. Name one.")
    if "judge" in named and verdicts and "broken" not in verdicts:
        raise BadFilter("judge: finds the calls that a judge broke. Drop it, or drop verdict:.")
    return CallFilter(
        env,
        named.get("agent") or agent,
        channels[0] if channels else None,
        " ".join(value for name, value in terms if name is None) or None,
        since_of(named["since"]) if "since" in named else None,
        ",".join(verdicts) or None,
        named.get("judge"),
        ",".join(map(str, versions_of(named.get(VERSION, "")))) or None,
    )


@dataclass(frozen=True)
class Scan:
    """How far down the gateway's list a scan has come."""

    last_call: str | None = None
    last_started_at: float = 0
    looked_at: int = 0
    # Calls that may match, but whose judges or version could not be read.
    unchecked: int = 0
    # The calls that started before this had ended, so a later look at the top can stop here.
    settled_at: float = 0
    has_more: bool = True


@dataclass(frozen=True)
class CallList:
    """Newest first, with no matching call missing between the first row and the last."""

    rows: list[CallRow] = field(default_factory=list)
    total: int | None = None
    has_more: bool = False
    scan: Scan | None = None

    @property
    def last_call(self) -> str | None:
        """Where the next page starts."""
        return self.scan.last_call if self.scan else self.rows[-1].id if self.rows else None

    @property
    def wire(self) -> SessionPage:
        return {
            "calls": [row.wire for row in self.rows],
            "total": self.total,
            "next": self.last_call if self.has_more else None,
        }
