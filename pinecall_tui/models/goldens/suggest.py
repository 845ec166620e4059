"""Checks for a golden, from what happened in a call."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pinecall_tui.core.text import Json
from pinecall_tui.models.calls.call import CALLER, TOOL, Call
from pinecall_tui.models.goldens.checks import (
    STEP,
    GoldenCheck,
    can_fail,
    checks_of,
    inputs_of,
    matching_turns,
    with_check,
    with_check_replaced,
)
from pinecall_tui.models.goldens.happened import PlayedTurn, ToolRun, played_turns
from pinecall_tui.models.goldens.lasting import is_lasting, is_said, lasting_phrase
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.outcome import Outcome

CONSENT, GROUNDED = "consent", "grounded"
_CUT_SHORT = (Outcome.OUTAGE, Outcome.ERROR, Outcome.NO_ANSWER, Outcome.STOPPED)


@dataclass(frozen=True)
class Suggestion:
    check: GoldenCheck
    # What happened, in a few words.
    why: str
    # It is added without asking. The others are only offered.
    is_picked: bool
    # The turn that it comes from. None when it comes from the whole call.
    turn: int | None = None
    # For a tool's step: how many tools ran before it in its turn.
    position: int | None = None


def suggest_checks(call: Call, parts: AgentParts | None) -> list[Suggestion]:
    """Each can fail. Without `parts`, the tools that did not run are unknown.

    Of a call that broke, only what forbids the fault is picked: the rest may be part of it.
    Of one that was cut short, only what did happen: the rest may have been still to come.
    """
    turns = played_turns(call)
    seen = [
        *_tools_that_ran(call, turns, parts),
        *_tools_that_did_not(call, parts, has_run_any=any(turn.tools for turn in turns)),
        *_judges_that_held(call, has_run_any=any(turn.tools for turn in turns)),
    ]
    seen = [found for found in seen if can_fail(found.check, parts)]
    if (call.log and call.log.crashes) or call.verdict.outcome in _CUT_SHORT:
        seen = [found if found.turn is not None else _doubted(found) for found in seen]
    seen += _phrases(call, turns, is_last_resort=not any(found.is_picked for found in seen))
    if call.broken:
        faults = [found for found in _faults(call, turns) if can_fail(found.check, parts)]
        seen = faults + [replace(found, is_picked=False) for found in seen]
    checks = [(found.check, found.position) for found in seen]
    return [found for at, found in enumerate(seen) if checks[at] not in checks[:at]]


def _doubted(found: Suggestion) -> Suggestion:
    return replace(found, why="call cut short", is_picked=False)


def suggestions_for(golden: Json, call: Call, parts: AgentParts | None) -> list[Suggestion]:
    """Fitted to a golden that may have lost or gained turns since the call."""
    played, inputs = [turn.input for turn in played_turns(call)], inputs_of(golden)
    now_at, fitted = matching_turns(played, inputs), []
    for found in suggest_checks(call, parts):
        if found.turn is None:
            fitted.append(found)
        elif (turn := now_at.get(found.turn)) is not None:
            check = found.check if found.check.turn is None else replace(found.check, turn=turn)
            # After other lines the agent may rightly do something else.
            is_picked = found.is_picked and played[: found.turn] == inputs[:turn]
            fitted.append(replace(found, check=check, turn=turn, is_picked=is_picked))
    return fitted


def with_picked(golden: Json, suggestions: Sequence[Suggestion]) -> Json:
    for found in suggestions:
        if found.is_picked and not is_taken(golden, found):
            golden = with_suggestion(golden, found, suggestions)
    return golden


def is_taken(golden: Json, found: Suggestion) -> bool:
    if found.position is None:
        return found.check in checks_of(golden)
    return found.check in _tool_steps(golden, found.check.turn)[found.position :][:1]


def with_suggestion(golden: Json, found: Suggestion, among: Sequence[Suggestion]) -> Json:
    """A step takes the turn's next tool call, so the tools that ran before it get steps too."""
    if found.position is None:
        return with_check(golden, found.check)
    turn = found.check.turn or 0
    for position in range(found.position + 1):
        alike = (other for other in among if (other.turn, other.position) == (turn, position))
        check = (found if position == found.position else next(alike, found)).check
        steps = golden["turns"][turn].get(STEP) or []
        places = [at for at, step in enumerate(steps) if "tool" in step][position:]
        if not places or steps[places[0]]["tool"] != check.tool:
            golden = with_check(golden, check, places[0] if places else None)
        elif position == found.position:
            golden = with_check_replaced(golden, check, steps[places[0]] | check.value, places[0])
    return golden


def _tool_steps(golden: Json, turn: int | None) -> list[GoldenCheck]:
    return [check for check in checks_of(golden) if check.turn == turn and check.tool]


def as_expect(golden: Json) -> Json:
    """For a case kept from a call, which the gateway gives no steps: a tool may run in any turn."""
    flat: Json = {"expect": golden.get("expect") or {}}
    for tool in filter(None, (check.tool for check in checks_of(golden))):
        flat = with_check(flat, GoldenCheck("tools", tool))
    expect: Json = flat["expect"]
    return expect


def _tools_that_ran(
    call: Call, turns: Sequence[PlayedTurn], parts: AgentParts | None
) -> Iterator[Suggestion]:
    faulty = _faulty_tools(call)
    irreversible = parts.irreversible_tools if parts else ()
    for index, turn in enumerate(turns):
        # Speech is cut into turns at its pauses, so in writing a tool may run a turn sooner.
        takes_steps = turn.has_fixed_order and not (turn.is_event or call.is_spoken)
        heard = _heard_by(turns, index)
        for position, tool in enumerate(turn.tools):
            if tool.seq in faulty:
                break
            if takes_steps:
                yield from _steps_of(tool, index, position, heard)
            else:
                yield Suggestion(GoldenCheck("tools", tool.name), "it ran", True, index)
            if takes_steps and index and tool.name in irreversible:
                yield from _waited(tool.name, turns[index - 1], index - 1)


def _steps_of(tool: ToolRun, turn: int, position: int, heard: str) -> Iterator[Suggestion]:
    """With the arguments that the caller gave; and, not picked, with those from elsewhere too."""
    lasting = {
        name: value for name, value in tool.arguments.items() if is_lasting(name, value, heard)
    }
    given = {name: value for name, value in lasting.items() if is_said(value, heard)}
    step = {"tool": tool.name} | ({"args": given} if given else {})
    yield Suggestion(GoldenCheck(STEP, step, turn), "it ran", True, turn, position)
    if lasting != given:
        exact = GoldenCheck(STEP, {"tool": tool.name, "args": lasting}, turn)
        yield Suggestion(exact, "value may vary", False, turn, position)


def _waited(tool: str, before: PlayedTurn, index: int) -> Iterator[Suggestion]:
    if not before.is_event and all(run.name != tool for run in before.tools):
        check = GoldenCheck(STEP, {"no_tool": tool}, index)
        yield Suggestion(check, "it waited", True, index)


def _tools_that_did_not(
    call: Call, parts: AgentParts | None, *, has_run_any: bool
) -> Iterator[Suggestion]:
    """One more look-up is no fault, so beside other checks only an irreversible tool is picked."""
    ran = {moment.data.get("name") for moment in call.moments if moment.kind == TOOL}
    for name in parts.tools if parts else ():
        if parts and name not in ran:
            is_picked = name in parts.irreversible_tools or not (
                has_run_any or parts.irreversible_tools
            )
            yield Suggestion(GoldenCheck("not_tools", name), "it did not run", is_picked)


def _judges_that_held(call: Call, *, has_run_any: bool) -> Iterator[Suggestion]:
    """A judge is paid for at each play, so beside a tool's check only consent is picked."""
    for judgment in call.judgments:
        if judgment.verdict == Outcome.HELD:
            is_picked = judgment.judge == CONSENT or not has_run_any
            yield Suggestion(judge_check(judgment.judge), "it held", is_picked)


def judge_check(name: str) -> GoldenCheck:
    """As the gateway writes it in a case."""
    return GoldenCheck(GROUNDED, True) if name == GROUNDED else GoldenCheck("judges", name)


def _phrases(call: Call, turns: Sequence[PlayedTurn], *, is_last_resort: bool) -> list[Suggestion]:
    """A model words its replies anew each time, so one is picked only for want of anything else.

    Or after a tool has failed: a play in which one fails holds only if it requires an answer.
    """
    faulty = {moment.text.strip() for moment in call.moments if moment.seq in call.cited()}
    found = []
    for index, turn in enumerate(turns):
        replies = [reply for reply in turn.replies if reply not in faulty]
        if phrase := lasting_phrase(replies, turn.results, _heard_by(turns, index)):
            why = "a tool failed" if turn.has_failed_tool else "it said so"
            found.append(Suggestion(GoldenCheck("says", phrase), why, turn.has_failed_tool, index))
    if found and is_last_resort:
        found[-1] = replace(found[-1], is_picked=True)
    return found


def _heard_by(turns: Sequence[PlayedTurn], index: int) -> str:
    return "\n".join(turn.input for turn in turns[: index + 1] if not turn.is_event)


def _faults(call: Call, turns: Sequence[PlayedTurn]) -> Iterator[Suggestion]:
    yield from (Suggestion(judge_check(broke.judge), "it broke", True) for broke in call.broken)
    if forbidden := unconsented_tools(call):
        yield Suggestion(GoldenCheck("not_tools", forbidden[0]), "ran before a yes", True)
        return
    faulty = _faulty_tools(call)
    for index, turn in enumerate(turns):
        for tool in (tool for tool in turn.tools if tool.seq in faulty and not turn.is_event):
            check = GoldenCheck(STEP, {"no_tool": tool.name}, index)
            yield Suggestion(check, "a judge cites it", False, index)


def _faulty_tools(call: Call) -> set[int]:
    """Their seqs. A cited turn brings its harmless tools too, so the reason decides."""
    return _tools_blamed_by(call, [broke.judge for broke in call.broken])


def _tools_blamed_by(call: Call, judges: Iterable[str]) -> set[int]:
    return {
        moment.seq
        for judgment in call.judgments
        if judgment.judge in judges
        for moment in call.moments
        if moment.kind == TOOL
        and moment.seq in call.cited([judgment.judge])
        and str(moment.data.get("name")) in judgment.reason
    }


def unconsented_tools(call: Call) -> list[str]:
    """The tool that the judge means, if it ran on the caller's last line and nowhere else.

    Had the caller spoken after it, a later line might be the yes that allows it.
    """
    last_line = max((moment.seq for moment in call.moments if moment.kind == CALLER), default=0)
    tools = [moment for moment in call.moments if moment.kind == TOOL]
    blamed = _tools_blamed_by(call, [j.judge for j in call.broken if j.judge == CONSENT])
    named = {str(tool.data.get("name")) for tool in tools if tool.seq in blamed}
    earlier = {tool.data.get("name") for tool in tools if tool.seq < last_line}
    return [name for name in named if name not in earlier] if len(named) == 1 else []
