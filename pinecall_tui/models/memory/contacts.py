"""The people behind a list of calls, under the names that the gateway's memory uses."""

from collections.abc import Iterable

from pinecall_tui.models.calls.call import CallRow

_NUMBERED_CHANNELS = ("phone", "whatsapp")


def contact_of(row: CallRow) -> str | None:
    """The id that the call carried, else the far end's number. A web visitor has neither."""
    if contact_id := (row.wire.get("caller") or {}).get("id"):
        return str(contact_id)
    if row.wire.get("channel") not in _NUMBERED_CHANNELS:
        return None
    return row.wire.get("to") if row.wire.get("direction") == "outbound" else row.wire.get("from")


def calls_by_contact(rows: Iterable[CallRow]) -> dict[str, list[CallRow]]:
    calls: dict[str, list[CallRow]] = {}
    for row in rows:
        if contact := contact_of(row):
            calls.setdefault(contact, []).append(row)
    return calls
