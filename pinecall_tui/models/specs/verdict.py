"""A spec's ending, checked against its call's log by the one verdict function."""

from dataclasses import replace

from pinecall_tui.models.calls.call_log import CallLog
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.specs.spec import SpecResult
from pinecall_tui.models.verdict import Check, decide

_ENDINGS = {
    Outcome.BROKEN: specs.AGENT_CRASHED,
    Outcome.OUTAGE: specs.MODEL_OUTAGE,
    Outcome.NO_ANSWER: specs.NO_ANSWER,
    Outcome.UNREAD: specs.LOG_UNREAD,
    Outcome.STOPPED: specs.STOPPED,
}


def checked_against(result: SpecResult, log: CallLog | None) -> SpecResult:
    """The judge hears only words and tools, so the log can overrule it."""
    if log and _has_answered_otherwise(result):
        log = replace(log, has_answered=True)
    passed = True if result.has_passed else False if result.fault == specs.AGENT else None
    verdict = decide([Check("workflow", passed)], log)
    is_overruled = (
        bool(log and log.crashes)
        or (passed is True and verdict.outcome != Outcome.HELD)
        or (passed is False and verdict.outcome != Outcome.BROKEN)
    )
    if not is_overruled:
        return result
    cause = f"{verdict.cause[:1].upper()}{verdict.cause[1:].rstrip('.')}."
    return replace(
        result,
        outcome=_ENDINGS.get(verdict.outcome, specs.CALL_ERROR),
        summary=f"{cause} Otherwise the result would be “{result.outcome}”: {result.summary}",
    )


def _has_answered_otherwise(result: SpecResult) -> bool:
    """A workflow may check the greeting alone, or a hang-up, which a written call does not log."""
    if not result.turns:
        return bool(result.greeting)
    return any(tool.is_hang_up for turn in result.turns for tool in turn.tools)
