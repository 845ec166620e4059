"""A call, cut into the turns that a golden made of it has."""

from dataclasses import dataclass, field

from pinecall_tui.core.text import Json, compact
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.long_calls import turn_seqs
from pinecall_tui.models.goldens.checks import inputs_of, matching_turns
from pinecall_tui.models.wire.log import Entry


@dataclass(frozen=True)
class ToolRun:
    seq: int
    name: str
    arguments: Json


@dataclass
class PlayedTurn:
    # As `golden_checks.inputs_of` gives it.
    input: str
    is_event: bool
    tools: list[ToolRun] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    # What its tools returned, as JSON.
    results: list[str] = field(default_factory=list)
    # False when tools ran side by side, or the model made a lookup: a step takes that for a tool.
    has_fixed_order: bool = True
    has_failed_tool: bool = False


def played_turns(call: Call) -> list[PlayedTurn]:
    """Without the greeting, which a run leaves out, or what follows a supervisor's first move."""
    starts, turns = set(turn_seqs(call)), list[PlayedTurn]()
    is_steered = False
    for entry in call.entries:
        data = entry.get("data") or {}
        is_steered |= entry["type"].startswith("supervisor.")
        if entry["type"] == "turn.user" and entry["seq"] in starts:
            turns.append(PlayedTurn(data["text"], is_event=False))
        elif entry["type"] == "event.received" and entry["seq"] in starts:
            turns.append(PlayedTurn(compact(data.get("name")), is_event=True))
        elif turns and not is_steered:
            _add(turns[-1], entry)
    return turns


def seq_of_turn(call: Call, golden: Json, index: int) -> int | None:
    """Of the log's entry that a turn of the golden was, if the call had that turn."""
    now_at = matching_turns([turn.input for turn in played_turns(call)], inputs_of(golden))
    return next((turn_seqs(call)[old] for old, new in now_at.items() if new == index), None)


def _add(turn: PlayedTurn, entry: Entry) -> None:
    data = entry.get("data") or {}
    match entry["type"]:
        case "tool.call":
            turn.has_fixed_order &= len(turn.tools) == len(turn.results)
            name, arguments = str(data.get("name")), data.get("arguments") or {}
            turn.tools.append(ToolRun(entry["seq"], name, arguments))
        case "tool.result":
            turn.results.append(compact(data.get("output")))
            turn.has_failed_tool |= data.get("error") is not None
        case "turn.agent" if text := (data.get("text") or "").strip():
            turn.replies.append(text)
        # A lookup that the gateway makes by itself, before each turn, has no speech's id.
        case "docs.sources" | "memory.ops" if data.get("speech_id"):
            turn.has_fixed_order = False
