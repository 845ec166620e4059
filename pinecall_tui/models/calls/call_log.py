"""What a call's log shows about whether the call can be believed. It keeps nobody's turns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pinecall_tui.core.text import Json, as_words
from pinecall_tui.models.wire.log import Entry, EntryData

# By family, as in `agent.state`. Any other type may be a new way for a call to go wrong.
_FAMILIES = {
    "agent": "configured detached draining registered state transcript",
    "attention": "answered requested",
    "call": "attached claimed dialing ended line ringing score started summary transferred",
    "callback": "requested",
    "code": "claimed issued",
    "confirm": "declined granted request",
    "docs": "sources",
    "dtmf": "received",
    "evals": "spent",
    "event": "received",
    "judge": "broke",
    "log": "caught_up",
    "memory": "ops",
    "message": "taken waiting",
    "metrics": "avatar eot eou interruption llm realtime stt tts vad",
    "monitor": "fired",
    "participant": "joined left speaking",
    "prompt": "changed",
    "release": "changed",
    "room": "opened sent",
    "run": "changed",
    "spend": "unusual",
    "state": "changed",
    "supervisor": "ended released said took_over transferred whispered",
    "tool": "call failed ran result",
    "tools": "changed",
    "track": "published unpublished",
    "turn": "agent user",
    "user": "state transcript",
    "vendor": "switched",
    "worker": "changed",
    "dev": "request",
}
# Types that are errors in themselves, each with what it means.
FAILURE_TYPES = {
    "app.failed": "the agent's process failed",
    "credits.exhausted": "one of the org's quotas ran out",
    "fleet.full": "every worker of the gateway was busy",
    "log.gap": "a stretch of the log is missing",
}
KNOWN_TYPES = frozenset(
    {f"{family}.{name}" for family, names in _FAMILIES.items() for name in names.split()}
    | {"custom", "error", "pong", *FAILURE_TYPES}
)
# The `custom` entries that the SDK writes. Any other is a note of the agent's own.
_HOOK_FAILED, _RENDER_FAILED = "hook.failed", "render.failed"
_ENDED_BY_AGENT = ("agent_hung_up", "transferred")
_VENDOR_ERROR = re.compile(
    r"type='\w+' timestamp=\S+ label='(?:livekit\.plugins\.)?(?P<label>\w+)[^']*' "
    r"""error=\w+\((?P<quote>['"])(?P<cause>(?:\\.|[^\\])*?)(?P=quote)"""
)


@dataclass(frozen=True)
class LogError:
    # The gateway's error code; for a crash, what raised and its class: "on_call raised KeyError".
    code: str
    # Free text, which may quote the caller.
    message: str = ""

    def __str__(self) -> str:
        return f"{self.code}: {self.message}" if self.message else self.code


@dataclass(frozen=True)
class CallLog:
    caller_turns: int = 0
    # How many of the caller's turns got words or a tool call before the next one.
    answered_turns: int = 0
    # It spoke, hung up or transferred after the first turn or event. A greeting is no answer.
    has_answered: bool = False
    # None while the call goes on.
    end_reason: str | None = None
    channel: str | None = None
    crashes: tuple[LogError, ...] = ()
    errors: tuple[LogError, ...] = ()
    unknown_types: tuple[str, ...] = ()
    is_spoken: bool = False

    @classmethod
    def from_json(cls, kept: Json) -> "CallLog":
        lists = {
            key: tuple(LogError(**error) for error in kept[key]) for key in ("crashes", "errors")
        }
        fields: Json = kept | lists | {"unknown_types": tuple(kept["unknown_types"])}
        return cls(**fields)


def read_log(entries: Iterable[Entry]) -> CallLog:
    caller_turns = answered_turns = 0
    was_addressed = is_waiting = has_answered = is_spoken = False
    end_reason = channel = None
    crashes: list[LogError] = []
    errors: list[LogError] = []
    # Those of this turn that stop counting once the agent answers it.
    retried: list[LogError] = []
    unknown: list[str] = []
    for entry in entries:
        kind, data = str(entry.get("type")), entry.get("data") or {}
        if (is_answer := _is_answer(kind, data)) or kind == "tool.call":
            answered_turns += is_waiting
            is_waiting, has_answered = False, has_answered or (is_answer and was_addressed)
        if is_answer:
            retried.clear()
        elif kind == "turn.user":
            errors, retried = errors + retried, []
        if kind == "turn.user":
            caller_turns += 1
            was_addressed = is_waiting = True
        elif kind == "event.received":
            was_addressed = True
        elif kind == "call.started":
            channel, is_spoken = data.get("channel"), data.get("medium") == "voice"
        elif kind == "call.ended":
            end_reason = str(data.get("reason"))
        elif kind == "custom" and (crash := crash_in(data)):
            crashes.append(crash)
        elif kind == "error":
            error = LogError(str(data.get("code")), error_words(data))
            (retried if data.get("recoverable") and _is_retried(data) else errors).append(error)
        elif kind in FAILURE_TYPES:
            errors.append(LogError(kind))
        elif kind not in KNOWN_TYPES:
            unknown.append(kind)
    return CallLog(
        caller_turns,
        answered_turns,
        has_answered,
        end_reason,
        channel,
        tuple(dict.fromkeys(crashes)),
        tuple(dict.fromkeys(errors + retried)),
        tuple(dict.fromkeys(unknown)),
        is_spoken,
    )


def _is_answer(kind: str, data: EntryData) -> bool:
    if kind == "turn.agent":
        return bool(str(data.get("text") or "").strip())
    return kind == "call.ended" and data.get("reason") in _ENDED_BY_AGENT


def error_words(error: EntryData) -> str:
    """The gateway reports a vendor's failure as a Python object, of which one part is the cause."""
    message = as_words(error.get("message") or "")
    found = _VENDOR_ERROR.match(message)
    return ": ".join(found.group("label", "cause")) if found else message


def _is_retried(error: EntryData) -> bool:
    """The model is asked again after its vendor fails, or after it calls a tool that is closed.

    The gateway calls nearly every error recoverable, even a timeout that a stock line answers.
    """
    code, message = error.get("code"), as_words(error.get("message") or "")
    if code == "component_failed":
        return message.startswith("type='llm_error'")
    return code == "refused" and message.endswith(" is not available now")


def crash_in(custom: EntryData) -> LogError | None:
    """The exception of the agent's own code, if this `custom` entry reports one."""
    if (name := custom.get("name")) not in (_HOOK_FAILED, _RENDER_FAILED):
        return None
    said = custom.get("data") or {}
    where = "view" if name == _RENDER_FAILED else said.get("hook") or "hook"
    code = f"{where} raised {said.get('error') or 'an error'}"
    return LogError(code, as_words(said.get("message") or ""))
