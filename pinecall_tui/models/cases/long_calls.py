"""Calls with more turns than a case can have. The gateway makes no case of one, and never says."""

from typing import NamedTuple

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.wire.log import Entry

MAX_TURNS = 40


class Cut(NamedTuple):
    """Where a long call is cut, so that its last turns are left."""

    turns: int
    # The entries up to this one are left out.
    after_seq: int
    # Of the last turn that is left out.
    last_lost_seq: int
    # The judges that broke on a turn which is left out.
    lost_judges: list[str]


def cut_of(call: Call) -> Cut | None:
    """None for a call that fits whole."""
    seqs = turn_seqs(call)
    if len(seqs) <= MAX_TURNS:
        return None
    after = seqs[-MAX_TURNS] - 1
    lost = [broke.judge for broke in call.broken if any(seq <= after for seq in broke.seqs)]
    return Cut(len(seqs), after, seqs[-MAX_TURNS - 1], lost)


def turn_seqs(call: Call) -> list[int]:
    """Of the entries that become a golden's turns."""
    return [entry["seq"] for entry in call.entries if _is_turn(entry)]


def _is_turn(entry: Entry) -> bool:
    """A caller's line, or an event from the agent's backend."""
    data = entry.get("data") or {}
    if entry.get("type") == "event.received":
        return data.get("source") == "app"
    return entry.get("type") == "turn.user" and bool(str(data.get("text") or "").strip())


def recalled_facts(call: Call) -> list[str]:
    facts = (
        fact["text"]
        for entry in call.entries
        if entry.get("type") == "memory.ops"
        for operation in (entry.get("data") or {}).get("ops") or ()
        if operation.get("op") == "recall"
        for fact in operation.get("facts") or ()
    )
    return list(dict.fromkeys(facts))
