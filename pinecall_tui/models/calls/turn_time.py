"""Where the time before a spoken answer went, by what the call's log measured."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pinecall_tui.models.wire.log import Entry, TurnMetrics

HEARING, THINKING, TOOLS, SPEAKING = "hearing", "thinking", "tools", "speaking"


@dataclass(frozen=True)
class TurnTime:
    """In seconds. The parts overlap and leave gaps, so none is ever worked out from the others."""

    # From the caller's last word to the agent's first sound. Only the first answer has it.
    waited: float | None = None
    # Only the parts that this turn had, with None for one that was not measured.
    parts: dict[str, float | None] = field(default_factory=dict)
    # From the caller's last word until the agent took the turn to be over. Hearing runs within it.
    end_of_turn: float | None = None

    @property
    def has_measured_part(self) -> bool:
        return any(seconds is not None for seconds in (*self.parts.values(), self.end_of_turn))


def turn_times(entries: Iterable[Entry]) -> dict[int, TurnTime]:
    """By the `seq` of each turn of the agent. Empty for a written call."""
    times: dict[int, TurnTime] = {}
    heard: TurnMetrics | None = None
    results: list[Entry] = []
    is_spoken = False
    for entry in entries:
        kind, data = entry.get("type"), entry.get("data") or {}
        if kind == "call.started":
            is_spoken = data.get("medium") == "voice"
        elif kind == "turn.user":
            heard, results = data.get("metrics") or {}, []
        elif kind == "tool.result":
            results.append(entry)
        elif kind == "turn.agent" and is_spoken:
            said = data.get("metrics") or {}
            # A turn is logged at its end, so a tool may have run under "Let me look that up".
            # That tool's time belongs to the answer that follows.
            began = _seconds(said.get("started_speaking_at"))
            done = sum(began is None or result.get("ts", began) <= began for result in results)
            times[entry["seq"]] = _time_of(heard, results[:done], said)
            heard, results = None, results[done:]
    return times


def _time_of(heard: TurnMetrics | None, results: list[Entry], said: TurnMetrics) -> TurnTime:
    parts: dict[str, float | None] = {}
    if heard is not None:
        parts[HEARING] = _seconds(heard.get("transcription_delay"))
    parts[THINKING] = _seconds(said.get("llm_node_ttft"))
    if results:
        each = [_seconds((result.get("data") or {}).get("duration_s")) for result in results]
        parts[TOOLS] = None if None in each else sum(filter(None, each))
    parts[SPEAKING] = _seconds(said.get("tts_node_ttfb"))
    end_of_turn = _seconds((heard or {}).get("end_of_turn_delay"))
    return TurnTime(_seconds(said.get("e2e_latency")), parts, end_of_turn)


def _seconds(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and value >= 0 else None
