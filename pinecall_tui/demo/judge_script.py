"""The scripted judge: it plays and checks the workflow lines that have one of five forms."""

import json
import re
from dataclasses import dataclass, replace

from pinecall_tui.core.text import Json, count

_STEP = re.compile(
    r"""^\W*(?:\d+[.)]\s*)?(?:
        say\s+["“](?P<say>.+)["”]
        | verify\s+(?:that\s+)?the\s+agent\s+(?:
            (?:says|(?P<not_say>does\s+not\s+say))\s+["“](?P<words>.+)["”]
            | (?:calls|(?P<not_call>does\s+not\s+call))\s+`?(?P<tool>[\w-]+)`?\.?\s*$
        ))""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Move:
    text: str = ""
    # Each is a tool's name and its arguments; None means unreadable arguments.
    calls: tuple[tuple[str, Json | None], ...] = ()
    is_cut_short: bool = False
    is_filtered: bool = False


def saying(line: str) -> Move:
    return Move(calls=(("say", {"line": line}),))


def next_move(model: str, instructions: str, told: list[str]) -> Move:
    """The same conversation always gets the same move. Some models' names make it misbehave."""
    workflow = instructions.rpartition("</workflow>")[0].rpartition("<workflow>")[2]
    heard = [report for text in told if (report := _parse_report(text))]
    move = _follow(workflow, heard or [{}])
    is_verdict = move.calls[0][0] != "say"
    if model == "prose" and is_verdict:
        name, arguments = move.calls[0]
        word = "PASS" if name == "test_passed" else "FAIL"
        return Move(f"{word}: {''.join((arguments or {}).values())}")
    if model == "broken-arguments" and is_verdict:
        return Move(calls=((move.calls[0][0], None),))
    if model == "two-verdicts" and is_verdict:
        return Move(calls=_passed("all is well.").calls + _failed("all is lost.").calls)
    return {
        "endless": saying("Could you tell me more?"),
        "hasty": _passed("passed without listening."),
        "mute": Move(),
        "cut-short": replace(saying("I would like to"), is_cut_short=True),
        "filtered": replace(saying("I would like to"), is_filtered=True),
        "chatty": replace(move, text="Now the next step. PASS if it offers a time."),
    }.get(model, move)


def _parse_report(text: str) -> Json | None:
    try:
        report: Json = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except ValueError:
        return None
    return report if "agent_said" in report else None


def _follow(workflow: str, heard: list[Json]) -> Move:
    """A check is about the reply to the last `Say` above it, or else the greeting."""
    lines = [line.strip() for line in workflow.splitlines() if line.strip()]
    steps = [step for line in lines if (step := _STEP.match(line))]
    if not steps:
        return _failed('no line has a form that it reads, such as Say "Hello".')
    turn = 0
    for step in steps:
        if not step["say"]:
            if fault := _find_fault(step, heard[turn]):
                return _failed(fault)
        elif turn + 1 < len(heard):
            turn += 1
        elif heard[turn].get("call_ended"):
            return _failed(f'the call ended before "{step["say"]}" was said.')
        else:
            return saying(step["say"])
    unread = len(lines) - len(steps)
    aside = f", {count(unread, 'other line')} not read" if unread else ""
    return _passed(f"{count(len(steps) - turn, 'check')} held{aside}.")


def _find_fault(step: re.Match[str], report: Json) -> str | None:
    if words := step["words"]:
        has_said = words.casefold() in report.get("agent_said", "").casefold()
        if has_said == bool(step["not_say"]):
            return f'the agent {"said" if has_said else "did not say"} "{words}".'
        return None
    has_called = any(call["name"] == step["tool"] for call in report.get("tool_calls", ()))
    if has_called == bool(step["not_call"]):
        return f"the agent {'called' if has_called else 'did not call'} {step['tool']}."
    return None


def _passed(summary: str) -> Move:
    return Move(calls=(("test_passed", {"summary": f"Scripted judge: {summary}"}),))


def _failed(reason: str) -> Move:
    return Move(calls=(("test_failed", {"reason": f"Scripted judge: {reason}"}),))
