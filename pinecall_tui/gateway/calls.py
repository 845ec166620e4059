"""Calls and their logs. Each is read in its own environment, and the gateway audits the read."""

from dataclasses import dataclass

from pinecall_tui.core.errors import Refused
from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.wire.calls import CallSettings, SessionPage
from pinecall_tui.models.wire.log import Entry, LogPage

MOST_A_PAGE = 200
_ENTRIES_A_PAGE = 500


LOG = Route("GET", "/v1/calls/{call}/events", LogPage, query=("after", "limit"))
GOLDEN: Route[Json] = Route("GET", "/v1/calls/{call}/golden", query=("name", "from_seq"))
STATE = Route("GET", "/v1/calls/{call}/state")
SETTINGS = Route("GET", "/v1/calls/{call}/settings", CallSettings)
SESSIONS = Route(
    "GET", "/v1/sessions", SessionPage, query=("agent", "limit", "before", "channel", "q")
)


@dataclass(frozen=True)
class CallPage:
    rows: list[CallRow]
    total: int | None
    next: str | None


def read_call(gateway: Gateway, call: str) -> Call:
    """The whole log so far. 404 for a call that is erased, unknown or in another's corner."""
    entries: list[Entry] = []
    while page := gateway.ask_or_none(
        LOG, call=call, after=entries[-1]["seq"] if entries else 0, limit=_ENTRIES_A_PAGE
    ):
        entries += page["entries"]
        if len(page["entries"]) < _ENTRIES_A_PAGE:
            break
    if not entries:
        # An erased call reads as a live one with no entries; only its state says 404.
        gateway.ask(STATE, call=call)
    return Call(call, gateway.env or SANDBOX, entries)


def golden_of_call(gateway: Gateway, call: str, name: str | None, from_seq: int | None) -> Json:
    """The caller's lines from that entry on, expecting what the broken verdicts ask for."""
    return gateway.ask(GOLDEN, call=call, name=name, from_seq=from_seq)


def settings_version(gateway: Gateway, call: str) -> int | None:
    """None for a call that ran with no settings. This read is not audited."""
    return gateway.ask(SETTINGS, call=call)["config_version"]


def exists(gateway: Gateway, call: str) -> bool:
    """A call of an agent that this key may not work on is there, though it cannot be read."""
    return _state_status(gateway, call) != 404


def is_readable(gateway: Gateway, call: str) -> bool:
    return _state_status(gateway, call) == 200


def _state_status(gateway: Gateway, call: str) -> int:
    try:
        gateway.ask(STATE, call=call)
    except Refused as refusal:
        if refusal.status not in (403, 404):
            raise
        return refusal.status
    return 200


def list_calls(gateway: Gateway, *, limit: int = MOST_A_PAGE, **filters: str | None) -> CallPage:
    """Newest first, of this key's corner alone."""
    reply = gateway.ask(SESSIONS, limit=limit, **filters)
    rows = [CallRow.from_wire(wire, gateway.env or SANDBOX) for wire in reply["calls"]]
    return CallPage(rows, reply.get("total"), reply.get("next"))
