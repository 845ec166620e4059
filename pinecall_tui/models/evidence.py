"""What is kept of a played call's log, so that its run can be judged without the log."""

import re
from dataclasses import asdict, dataclass, replace

from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.asked import Asked
from pinecall_tui.models.call_log import CallLog, LogError
from pinecall_tui.models.calls import Call
from pinecall_tui.models.preflight import ignored_state
from pinecall_tui.models.verdict import Check
from pinecall_tui.models.wire.runs import JudgeScore, ScoreRow

_STEP = re.compile(r"t(\d+)\.reply(#\d+)?")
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

    @classmethod
    def of(cls, call: Call, row: ScoreRow, asked: Asked | None) -> "Evidence":
        if call.log is None:
            return cls(None, call.unreadable or "")
        found = (_correction(call, score, asked) for score in row["scores"]) if asked else ()
        ignored = ignored_state(asked.state, call.entries) if asked else ()
        return cls(call.log, "", tuple(filter(None, found)), tuple(ignored))

    @property
    def is_whole(self) -> bool:
        """Reading the log again would show nothing new."""
        return bool(self.log and self.log.end_reason)

    def without_words(self) -> "Evidence":
        """An error's message may quote the caller, and a case's phrases come from a real call."""
        log = self.log and replace(
            self.log,
            crashes=tuple(LogError(crash.code) for crash in self.log.crashes),
            errors=tuple(LogError(error.code) for error in self.log.errors),
        )
        corrections = tuple(replace(check, reason="erased") for check in self.corrections)
        return replace(self, log=log, corrections=corrections)

    @classmethod
    def from_json(cls, kept: Json) -> "Evidence":
        log = kept["log"] and CallLog.from_json(kept["log"])
        corrections = tuple(Check(**check) for check in kept["corrections"])
        return cls(log, kept["why_unread"], corrections, tuple(kept.get("ignored_state", ())))

    def to_json(self) -> Json:
        return asdict(self)


def _correction(call: Call, score: JudgeScore, asked: Asked) -> Check | None:
    metric = score["metric"]
    if (phrases := asked.phrases.get(metric)) is None:
        return None
    replies = _replies_read_by(score, call)
    if not score["passed"] and (
        phrases.are_said_exactly_in(replies) or not phrases.are_said_in(replies)
    ):
        return None
    if forbidden := phrases.forbidden_in(replies):
        said = listed([repr(phrase) for phrase in forbidden])
        return Check(metric, False, f"the golden forbids {said}, and the agent said it")
    if score["passed"]:
        return None
    said = f"the agent said it with {_TYPOGRAPHY}, which the gateway counts as a failure"
    if metric in asked.timed:
        return Check(metric, None, f"{said}, so the reply was not timed")
    return Check(metric, True, said)


def _replies_read_by(score: JudgeScore, call: Call) -> list[str]:
    """All of the agent's turns; for a step, the one reply that the gateway's reason quotes."""
    turns, number = list[tuple[int, str]](), 0
    for entry in call.entries:
        number += entry["type"] in ("turn.user", "event.received")
        if entry["type"] == "turn.agent":
            turns.append((number, (entry.get("data") or {}).get("text") or ""))
    if not (step := _STEP.fullmatch(score["metric"])):
        return [text for _, text in turns]
    quoted = [text for _, text in turns if (score.get("reason") or "").endswith(repr(text))]
    # With no quote to go by, a failure stands, and a pass must hold for the whole turn.
    whole_turn = [text for at, text in turns if at == int(step[1]) and score["passed"]]
    return quoted or whole_turn
