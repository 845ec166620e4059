"""Where each turn of a spoken call lies in its recording."""

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.wire.log import Entry

# A turn's sound has been found up to half a second from where its log puts it.
LEAD_IN_S = 0.6
_SIDES = {"turn.user": "user", "turn.agent": "agent", "user.state": "user", "agent.state": "agent"}
_SECONDS_A_WORD = 0.4
# A caller's turn is written this long after they stop.
_WRITTEN_AFTER_S = {"user": 2.5, "agent": 0.0}


def spans_of(call: Call) -> dict[int, tuple[float, float]]:
    """The seconds at which each turn starts and stops, by its seq."""
    zero = _zero_of(call)
    spans: dict[int, tuple[float, float]] = {}
    # For each side, when it began and ceased to speak since its last turn.
    floors: dict[str, list[float]] = {}
    for entry in call.entries:
        kind, at = str(entry.get("type")), _seconds(entry.get("ts")) or zero
        if (side := _SIDES.get(kind)) is None:
            continue
        if kind.startswith("turn."):
            start, stop = _span_of(entry, floors.pop(side, []), at - _WRITTEN_AFTER_S[side])
            spans[entry.get("seq") or 0] = (max(start - zero, 0.0), max(stop - zero, 0.0))
        elif (entry.get("data") or {}).get("state") == "speaking":
            floors.setdefault(side, []).append(at)
        elif len(floors.get(side, ())) % 2:
            floors[side].append(at)
    return spans


def start_of(call: Call, seq: int) -> float:
    """Just before a turn's first word. Any other entry counts as the turn that follows it."""
    if not (spans := spans_of(call)):
        return 0.0
    turn = next((span for span in spans if span >= seq), max(spans))
    return max(spans[turn][0] - LEAD_IN_S, 0.0)


def _zero_of(call: Call) -> float:
    """No entry says when the recording began; the room's opening is nearest."""
    for kind in ("room.opened", "call.started"):
        for entry in call.entries:
            if entry.get("type") == kind and (at := _seconds(entry.get("ts"))):
                return at
    return next(filter(None, (_seconds(entry.get("ts")) for entry in call.entries)), 0.0)


def _span_of(turn: Entry, floor: list[float], ended_at: float) -> tuple[float, float]:
    """By the turn's own metrics, else by who had the floor, else by the count of its words."""
    data = turn.get("data") or {}
    metrics = data.get("metrics") or {}
    length = len(str(data.get("text") or "").split()) * _SECONDS_A_WORD
    start = _seconds(metrics.get("started_speaking_at")) or (floor[0] if floor else None)
    stop = _seconds(metrics.get("stopped_speaking_at")) or (floor[-1] if floor[1:] else None)
    if start is None:
        start = (stop or ended_at) - length
    return start, max(stop or start + length, start)


def _seconds(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) else None
