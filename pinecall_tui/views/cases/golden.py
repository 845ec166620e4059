"""What a golden demands, in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pinecall_tui.core.text import Json, compact, listed
from pinecall_tui.models.calls.call import CALLER, EVENT, Moment, signature

if TYPE_CHECKING:
    from pinecall_tui.models.goldens.checks import GoldenCheck


def demands_of(golden: Json) -> list[str]:
    steps = [
        f"after line {number}, {_step_words(step)}"
        for number, turn in enumerate(golden.get("turns") or (), start=1)
        for step in turn.get("then") or ()
    ]
    return [*steps, *_expect_words(golden.get("expect") or {})]


def demands(golden: Json) -> str:
    return f"Its checks: {'; '.join(demands_of(golden))}."


def check_words(check: "GoldenCheck") -> str:
    if check.field == "grounded":
        return "grounded must hold"
    if check.turn is None:
        return listed(list(_expect_words(check.as_golden["expect"])))
    return _step_words(check.value)


def _quoted(phrases: list[str], joiner: str) -> str:
    return listed([f"“{phrase}”" for phrase in phrases], joiner)


def _expect_words(expect: Json) -> Iterator[str]:
    for name, value in expect.items():
        if not value:
            continue
        match name:
            case "judges":
                yield f"{listed(value)} must hold"
            case "grounded":
                yield "never state a fact that the call did not carry"
            case "tools":
                yield f"call {listed(value)}"
            case "not_tools":
                yield f"never call {listed(value, 'or')}"
            case "says":
                yield f"say {_quoted(value, 'and')}"
            case "says_any":
                yield f"say {_quoted(value, 'or')}"
            case "not":
                yield f"never say {_quoted(value, 'or')}"
            case "register":
                yield f"address the caller as “{value}”"
            case "intent":
                yield f"mean “{value}”"
            case "within_ms":
                yield f"answer within {value} ms"
            case _:
                yield f"{name}: {compact(value)}"


def _step_words(step: Json) -> str:
    match step:
        case {"tool": tool}:
            return f"call {signature(tool, step['args']) if step.get('args') else tool}"
        case {"no_tool": tool}:
            return f"do not call {tool}"
        case {"reply": reply}:
            return listed(list(_expect_words(reply))) or "reply"
        case {"end": side}:
            return f"the {side} ends the call"
        case {"nothing_else": _}:
            return "do nothing else"
    return compact(step)


def moments_of_golden(golden: Json) -> list[Moment]:
    """The caller's side of the conversation, which is all that a golden contains."""
    moments = []
    for turn in golden.get("turns") or ():
        if event := turn.get("event"):
            moments.append(Moment(0, EVENT, signature(event.get("name"), event.get("data"))))
        elif turn.get("say"):
            moments.append(Moment(0, CALLER, turn["say"]))
    return moments
