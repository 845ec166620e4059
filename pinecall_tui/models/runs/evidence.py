"""What is kept of a played call's log, so that its run can be judged without the log."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from pinecall_tui.core.text import Json, as_words, listed
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.call_log import CallLog, LogError
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.goldens.preflight import ignored_state
from pinecall_tui.models.verdict import Check
from pinecall_tui.models.wire.log import EntryData
from pinecall_tui.models.wire.runs import JudgeScore, ScoreRow

_STEP = re.compile(r"t(\d+)\.reply(#\d+)?")
# The gateway times a reply only once it has accepted its words.
_LATE = "it came "
# What follows lists every spelling that we sent.
_NONE_OF = "it said none of "
_TYPOGRAPHY = "another kind of quote, space, hyphen or accent"


@dataclass(frozen=True)
class Evidence:
    # None when the log cannot be read, and `why_unread` says why.
    log: CallLog | None
    why_unread: str = ""
    # In place of the scores that the gateway decided on typography alone.
    corrections: tuple[Check, ...] = ()
    # A sentence for each field of the golden's `state` that the agent dropped.
    ignored_state: tuple[str, ...] = ()
    # By name, where the golden requires nothing of what the agent then says.
    failed_tools: tuple[LogError, ...] = ()

    @classmethod
    def of(cls, call: Call, row: ScoreRow, asked: Asked | None) -> "Evidence":
        if call.log is None:
            return cls(None, call.unreadable or "")
        found = (_correction(call, score, asked) for score in row["scores"]) if asked else ()
        ignored = ignored_state(asked.state, call.entries) if asked else ()
        failed = _failed_tools(call, asked.last_required_reply) if asked else ()
        return cls(call.log, "", tuple(filter(None, found)), tuple(ignored), failed)

    @property
    def is_whole(self) -> bool:
        """Reading the log again would show nothing new."""
        return bool(self.log and self.log.end_reason)

    def without_failures_of(self, source: Call) -> "Evidence":
        """A golden made of a call may be about a tool that failed in it."""
        known = {tool.code for tool in _failed_tools(source, -1)}
        failed = tuple(tool for tool in self.failed_tools if tool.code not in known)
        return replace(self, failed_tools=failed)

    def without_words(self) -> "Evidence":
        """An error's message may quote the caller, and a case's phrases come from a real call."""
        log = self.log and replace(
            self.log,
            crashes=tuple(LogError(crash.code) for crash in self.log.crashes),
            errors=tuple(LogError(error.code) for error in self.log.errors),
        )
        corrections = tuple(replace(check, reason="erased") for check in self.corrections)
        failed = tuple(LogError(tool.code) for tool in self.failed_tools)
        return replace(self, log=log, corrections=corrections, failed_tools=failed)

    @classmethod
    def from_json(cls, kept: Json) -> "Evidence":
        log = kept["log"] and CallLog.from_json(kept["log"])
        corrections = tuple(Check(**check) for check in kept["corrections"])
        ignored = tuple(kept.get("ignored_state", ()))
        failed = tuple(LogError(**tool) for tool in kept.get("failed_tools", ()))
        return cls(log, kept["why_unread"], corrections, ignored, failed)

    def to_json(self) -> Json:
        return asdict(self)


def _failed_tools(call: Call, after_turn: int | None) -> tuple[LogError, ...]:
    """Not one that worked when it was called again in the same turn."""
    errors = {
        (number, str(data.get("name"))): data.get("error")
        for number, data in _by_turn(call, "tool.result")
        if after_turn is not None and number > after_turn
    }
    failed = {name: error for (_, name), error in errors.items() if error is not None}
    return tuple(LogError(name, as_words(error)) for name, error in failed.items())


def _by_turn(call: Call, kind: str) -> Iterator[tuple[int, EntryData]]:
    """The entries of one type, each with the number of the golden's turn."""
    number = 0
    for entry in call.entries:
        number += entry["type"] in ("turn.user", "event.received")
        if entry["type"] == kind:
            yield number, entry.get("data") or {}


def _correction(call: Call, score: JudgeScore, asked: Asked) -> Check | None:
    metric = score["metric"]
    if (phrases := asked.phrases.get(metric)) is None:
        return None
    replies = _replies_read_by(score, call)
    if (score.get("reason") or "").startswith(_NONE_OF) and (unsaid := phrases.unsaid_in(replies)):
        said = f": {replies[0]!r}" if _STEP.fullmatch(metric) and replies else ""
        return Check(metric, False, f"it never said {listed([*map(repr, unsaid)], 'or')}{said}")
    if not score["passed"] and (
        phrases.are_said_exactly_in(replies) or not phrases.are_said_in(replies)
    ):
        return None
    if forbidden := phrases.forbidden_in(replies):
        said = listed([repr(phrase) for phrase in forbidden])
        return Check(metric, False, f"the golden forbids {said}, and the agent said it")
    if score["passed"] or (score.get("reason") or "").startswith(_LATE):
        return None
    said = f"the agent said it with {_TYPOGRAPHY}, which the gateway counts as a failure"
    if metric in asked.timed:
        return Check(metric, None, f"{said}, so the reply was not timed")
    return Check(metric, True, said)


def _replies_read_by(score: JudgeScore, call: Call) -> list[str]:
    """All of the agent's turns; for a step, the one reply that the gateway's reason quotes."""
    turns = [(number, data.get("text") or "") for number, data in _by_turn(call, "turn.agent")]
    if not (step := _STEP.fullmatch(score["metric"])):
        return [text for _, text in turns]
    quoted = [text for _, text in turns if (score.get("reason") or "").endswith(repr(text))]
    # With no quote to go by, a failure applies, and a pass must hold for the whole turn.
    whole_turn = [text for at, text in turns if at == int(step[1]) and score["passed"]]
    return quoted or whole_turn
