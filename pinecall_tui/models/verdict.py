"""Green needs evidence: the one rule that every verb, screen and report asks for a result."""

from collections.abc import Iterable
from dataclasses import dataclass

from pinecall_tui.models.calls.call_log import FAILURE_TYPES, CallLog, LogError
from pinecall_tui.models.outcome import SETTLED, Outcome

# The gateway's error codes. After one of these the agent could not have done its best, so a
# check that failed is not held against it. The clearest comes first.
_OUTAGES = {
    "llm_timeout": "the model did not answer in time",
    "component_failed": "a model's vendor failed",
    "component_dead_end": "a model's vendor refused the call",
    "recall_skipped": "the caller's memory could not be read",
    "search_skipped": "the documents could not be searched",
}
_OTHER_ERRORS = FAILURE_TYPES | {
    "refused": "the gateway refused something that the agent asked for",
    "bad_shape": "the gateway could not read a command of the agent's",
    "no_code": "the agent claimed a code that nobody was given",
    "room_verb_failed": "a command on the call's room failed",
    "remember_failed": "the call could not be written to memory",
    "whatsapp_not_sent": "a WhatsApp message was not sent",
    "token_spent": "the caller's token was already used",
    "stopped": "the agent's process was stopped",
    "killed": "the agent was killed",
}

_NORMAL_ENDS = ("caller_hung_up", "agent_hung_up", "transferred")
_OTHER_ENDS = {
    "no_answer": "nobody picked up",
    "busy": "the line was busy",
    "dial_failed": "the call could not be dialled",
    "timeout": "the gateway ended the call at a time limit",
    "drained": "the gateway ended the call to shut down",
    "app_detached": "the agent's process left during the call",
    "error": "the call ended in an error",
}


@dataclass(frozen=True)
class Check:
    name: str
    # None when it was asked for, but not made.
    passed: bool | None
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}" if self.reason else self.name


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    # Why it did not hold, as a clause. Empty when it held.
    cause: str = ""


def decide(checks: Iterable[Check], log: CallLog | None) -> Verdict:
    """Of one call. `log` is `Call.log`, or None when the log was not read."""
    verdict = decide_checks(checks)
    if log is None:
        is_held = verdict.outcome == Outcome.HELD
        return Verdict(Outcome.UNREAD, "the call's log was not read") if is_held else verdict
    if log.crashes:
        return Verdict(Outcome.BROKEN, f"the agent's {log.crashes[0]}")
    outages = (error for code in _OUTAGES for error in log.errors if error.code == code)
    if outage := next(outages, None):
        return Verdict(Outcome.OUTAGE, _explained(outage))
    return verdict if verdict.outcome == Outcome.BROKEN else _doubt_in(log) or verdict


def decide_checks(checks: Iterable[Check]) -> Verdict:
    """Of a result that has no single call, such as a week's drift."""
    checks = list(checks)
    if failed := [check for check in checks if check.passed is False]:
        return Verdict(Outcome.BROKEN, "; ".join(map(str, failed)))
    if unmade := [check for check in checks if check.passed is not True]:
        return Verdict(Outcome.NO_VERDICT, "; ".join(map(str, unmade)))
    return Verdict(Outcome.HELD) if checks else Verdict(Outcome.UNCHECKED, "nothing was checked")


def exit_code(outcomes: Iterable[Outcome]) -> int:
    """0 when there is a result and all held, 1 when the agent broke any, else 2."""
    found = set(outcomes)
    return 0 if found == {Outcome.HELD} else 1 if any(outcome.is_fault for outcome in found) else 2


def _doubt_in(log: CallLog) -> Verdict | None:
    if log.errors:
        return Verdict(Outcome.ERROR, _explained(log.errors[0]))
    if doubt := doubt_in_ending(log.end_reason, log.channel):
        return doubt
    if log.unknown_types:
        cause = f"the log has an entry of type {_unknown(log.unknown_types[0])}"
        return Verdict(Outcome.NO_VERDICT, cause)
    if not log.has_answered:
        cause = "the agent never answered" if log.caller_turns else "the caller never spoke"
        return Verdict(Outcome.NO_ANSWER, cause)
    return None


def doubt_in_ending(reason: str | None, channel: str | None) -> Verdict | None:
    """None when the call ended normally."""
    # Nobody hangs up on WhatsApp: a conversation there ends by going quiet.
    if reason in _NORMAL_ENDS or (reason, channel) == ("timeout", "whatsapp"):
        return None
    if reason is None:
        return Verdict(Outcome.NO_VERDICT, "the log does not show the call's end")
    if reason == "supervisor_ended":
        return Verdict(Outcome.STOPPED, "a supervisor ended the call")
    cause = _OTHER_ENDS.get(reason) or f"the call ended for the reason {_unknown(reason)}"
    return Verdict(Outcome.ERROR, cause)


def _explained(error: LogError) -> str:
    meaning = _OUTAGES.get(error.code) or _OTHER_ERRORS.get(error.code)
    if meaning is None:
        meaning = f"the log has the error {_unknown(error.code)}"
        return f"{meaning} ({error.message})" if error.message else meaning
    return f"{meaning} ({error})"


def check_of_judge(judge: str, verdict: str, reason: str) -> Check | None:
    """None for a judge that did not apply, or that only classifies: it checked nothing."""
    if verdict in ("na", "classified"):
        return None
    if verdict in SETTLED:
        return Check(judge, verdict == Outcome.HELD, reason)
    if verdict in ("skipped", "deferred"):
        return Check(judge, None, f"{verdict} ({reason})" if reason else verdict)
    return Check(judge, None, f"its verdict is {_unknown(verdict)}")


def _unknown(name: str) -> str:
    return f'"{name}", which this version of pinecall-tui does not know'
