"""Which checks of a golden cannot be made. The gateway would play most of them, and say "held"."""

import difflib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pinecall_tui.core.text import Json, listed, suggestion
from pinecall_tui.models.cases.case import checks_nothing
from pinecall_tui.models.judges.judge import LIBRARY, Judge
from pinecall_tui.models.wire.declaration import Declaration
from pinecall_tui.models.wire.log import Entry

# The gateway's own tools. It does not log a lookup as a tool call, so only a step sees one.
_HANG_UP = "end_call"
_LOOKUPS = ("recall", "search")
# The library's judges that pass any golden unasked, each with the calls that it is for.
ONLY_FOR = {"expected-outcome": "simulations", "identified": "outbound calls"}
_CONSENT = "consent"
# From this likeness on, a name is taken for a typo and not for another tool's.
_TYPO = 0.85


@dataclass(frozen=True)
class AgentParts:
    """What a golden may name."""

    agent: str
    # Each tool with its arguments; None when it takes any.
    tools: Mapping[str, Sequence[str] | None]
    irreversible_tools: Sequence[str]
    # Those that the agent takes from its backend.
    events: Sequence[str]
    # A golden may ask any of them, switched on or not.
    judges: Mapping[str, Judge]

    @classmethod
    def of(cls, agent: str, declared: Declaration, judges: Sequence[Judge]) -> "AgentParts":
        tools = declared.get("tools", [])
        return cls(
            agent,
            {tool["name"]: _arguments_of(tool["parameters"]) for tool in tools},
            [tool["name"] for tool in tools if tool.get("side_effect") == "irreversible"],
            [name for name, senders in declared.get("events", {}).items() if "app" in senders],
            {judge.name: judge for judge in judges},
        )


def _arguments_of(schema: Json) -> list[str] | None:
    is_closed = "properties" in schema and not schema.get("additionalProperties")
    return list(schema["properties"]) if is_closed else None


@dataclass(frozen=True)
class Fault:
    # The field, and what is wrong with it.
    problem: str
    next_step: str
    # The agent may have lost what is named since a call was made, which may well be the fix.
    may_be_removed: bool = False

    @property
    def sentence(self) -> str:
        return f"{self.problem}. {self.next_step}"


def faults_in_itself(golden: Json) -> Iterator[Fault]:
    """Those that need no agent to be seen. The golden has the shape that the gateway takes."""
    turns, expect = golden.get("turns") or [], golden.get("expect") or {}
    must_act = any(expect.get(field) for field in ("says", "says_any", "tools"))
    if not (turns or must_act or checks_nothing(golden)):
        yield Fault("it has no turns, so its expect would hold whatever the agent does", "Add one.")
    for at, turn in enumerate(turns):
        steps = turn.get("then") or []
        # Before another step, an empty reply is how a line is passed over.
        if steps and (reply := steps[-1].get("reply")) is not None and not any(reply.values()):
            yield Fault(
                f"turns[{at}].then[{len(steps) - 1}].reply is empty, so any reply would pass",
                "Give it says, says_any, not, intent or within_ms.",
            )
        if at + 1 < len(turns) and any("end" in step for step in steps):
            yield Fault(
                f"turns[{at}] ends the call, so the turns after it are never played",
                "Remove them, or move them to another golden.",
            )


def faults_against(golden: Json, parts: AgentParts) -> list[Fault]:
    """Where it names what the agent or the org does not have, or a judge that cannot fail."""
    expect = golden.get("expect") or {}
    faults: list[Fault] = []
    for at, turn in enumerate(golden.get("turns") or ()):
        if (event := turn.get("event")) and event["name"] not in parts.events:
            lacks = f"an event that {parts.agent} does not take from its backend"
            faults.append(_unknown(f"turns[{at}].event", event["name"], lacks, parts.events))
        for number, step in enumerate(turn.get("then") or ()):
            faults += _step_faults(f"turns[{at}].then[{number}]", step, parts)
    for field in ("tools", "not_tools"):
        for name in expect.get(field) or ():
            faults += _tool_faults(f"expect.{field}", name, parts, [_HANG_UP])
    for name in expect.get("judges") or ():
        faults += _judge_faults(name, parts)
    return faults


def _step_faults(place: str, step: Json, parts: AgentParts) -> Iterator[Fault]:
    for field in ("tool", "no_tool"):
        if (name := step.get(field)) is not None:
            yield from _tool_faults(f"{place}.{field}", name, parts, [_HANG_UP, *_LOOKUPS])
    if (known := parts.tools.get(step.get("tool") or "")) is not None:
        lacks = f"an argument that {step['tool']} does not take"
        unknown = (name for name in step.get("args") or () if name not in known)
        yield from (_unknown(f"{place}.args", name, lacks, known) for name in unknown)


def _tool_faults(place: str, name: str, parts: AgentParts, built_in: list[str]) -> Iterator[Fault]:
    if name in parts.tools or name in built_in:
        return
    if name in _LOOKUPS:
        yield Fault(f"{place} cannot see {name}, a lookup", "Check it in a tool or no_tool step.")
    else:
        yield _unknown(place, name, f"a tool that {parts.agent} does not have", parts.tools)


def _judge_faults(name: str, parts: AgentParts) -> Iterator[Fault]:
    place, step = f"expect.judges names {name}", "Name another judge, or write a check."
    if (judge := parts.judges.get(name)) is None:
        unknown = _unknown("expect.judges", name, "a judge that does not exist", parts.judges)
        yield replace(unknown, may_be_removed=False)
    elif judge.answer != "verdict":
        yield Fault(f"{place}, which answers with a {judge.answer} and so never breaks", step)
    elif judge.owner == LIBRARY and name in ONLY_FOR:
        yield Fault(f"{place}, which judges only {ONLY_FOR[name]} and passes any golden", step)
    elif name == _CONSENT and not parts.irreversible_tools:
        yield Fault(
            f"{place}, which cannot break, since {parts.agent} declares no tool irreversible",
            "Give the tool a confirm line, or forbid it in not_tools.",
            may_be_removed=True,
        )


def _unknown(place: str, name: str, what: str, known: Collection[str]) -> Fault:
    choices = f"Choose from {listed(list(known))}." if known else "Remove it."
    return Fault(
        f"{place} names {name}, {what}",
        suggestion(name, list(known)).strip() or choices,
        may_be_removed=not difflib.get_close_matches(
            name.lower(), [*map(str.lower, known)], cutoff=_TYPO
        ),
    )


def ignored_state(given: Collection[str], log: Sequence[Entry]) -> list[str]:
    """An agent does not declare its state's fields, and drops others: only a call shows them."""
    states = [
        (entry.get("data") or {}).get("state") or {}
        for entry in log
        if entry["type"] == "state.changed"
    ]
    fields = list({name: None for state in states for name in state})
    lacks = "a field that the agent does not have, so the call began without it"
    unknown = [name for name in given if states and name not in fields]
    return [_unknown("state", name, lacks, fields).sentence for name in unknown]
