"""A call as it grows: its stored entries, and the words that are not yet final."""

from dataclasses import replace

from pinecall_tui.models.calls.call import AGENT, CALLER, Call, Moment
from pinecall_tui.models.wire.log import Entry, EntryData

_NEVER_STORED = ("agent.transcript", "user.transcript", "participant.speaking")
_TURNS = {"turn.agent": AGENT, "turn.user": CALLER}


def is_marker(entry: Entry) -> bool:
    """About the stream, not the call. A marker's seq is another entry's."""
    return str(entry.get("type")).startswith(("log.", "stream."))


def is_stored(entry: Entry) -> bool:
    return not (is_marker(entry) or entry.get("ephemeral") or entry.get("type") in _NEVER_STORED)


class LiveCall:
    """One thread adds. Any may read: `call` and `in_flight` are replaced, never changed."""

    def __init__(self, call_id: str, env: str) -> None:
        self._call = Call(call_id, env)
        self._entries: list[Entry] = []
        self.in_flight: list[Moment] = []
        self.last_seq = 0
        self._last_passing_seq = 0
        self._types: set[str] = set()

    @property
    def call(self) -> Call:
        """Copied when it is read, not at each entry: a long log arrives all at once."""
        if len((call := self._call).entries) != len(self._entries):
            call = self._call = Call(call.id, call.env, self._entries.copy())
        return call

    def has(self, entry_type: str) -> bool:
        return entry_type in self._types

    @property
    def has_ended(self) -> bool:
        """The line is closed; the judges may still be at work."""
        return self.has("call.ended") or self.is_over

    @property
    def is_over(self) -> bool:
        return self.has("call.score")

    def add(self, entry: Entry) -> bool:
        """False for a marker, and for an entry that was added before."""
        seq = entry.get("seq") or 0
        if is_marker(entry) or seq <= self.last_seq:
            return False
        if is_stored(entry):
            self._store(entry)
            return True
        if seq <= self._last_passing_seq:
            return False
        self._last_passing_seq = seq
        self._hear(entry)
        return True

    def _store(self, entry: Entry) -> None:
        entry_type = str(entry.get("type"))
        if entry_type in ("call.ended", "call.score"):
            self.in_flight = []
        elif who := _TURNS.get(entry_type):
            speech = (entry.get("data") or {}).get("speech_id")
            self.in_flight = [
                entry
                for entry in self.in_flight
                if entry.kind != who or (entry.speech_id not in (None, speech) and speech)
            ]
        self._entries.append(entry)
        self.last_seq = entry["seq"]
        self._types.add(entry_type)

    def _hear(self, entry: Entry) -> None:
        who = {"agent.transcript": AGENT, "user.transcript": CALLER}.get(str(entry.get("type")))
        if who is None or self.has_ended:
            return
        data = entry.get("data") or {}
        speech = data.get("speech_id") if who == AGENT else None
        heard = Moment(entry["seq"], who, data.get("text") or "", speech)
        before = next((m for m in self.in_flight if (m.kind, m.speech_id) == (who, speech)), None)
        if before is None:
            self.in_flight = [*(entry for entry in self.in_flight if entry.kind != who), heard]
            return
        # The agent's words come as deltas; the caller's as the whole line so far.
        text = _joined(before.text, heard.text, data) if who == AGENT else heard.text
        self.in_flight = [replace(m, text=text) if m is before else m for m in self.in_flight]


def _joined(said: str, delta: str, data: EntryData) -> str:
    """A timed delta is a whole word, and may come without its space."""
    is_glued = said[-1:].strip() and delta[:1].strip()
    return f"{said} {delta}" if is_glued and data.get("start") is not None else said + delta
