"""What a call's log does to the judge's verdict."""

from dataclasses import replace

import pytest

from pinecall_tui.models.calls.call_log import CallLog, LogError
from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.specs.spec import SpecResult, ToolUse, Turn
from pinecall_tui.models.specs.verdict import checked_against

CLEAN = CallLog(1, 1, has_answered=True, end_reason="caller_hung_up")
UNANSWERED = replace(CLEAN, has_answered=False)
CRASHED = replace(CLEAN, crashes=(LogError("on_call raised KeyError", "'name'"),))
TIMED_OUT = replace(CLEAN, errors=(LogError("llm_timeout"),))
RESULT = SpecResult("a", "a", "sandbox", "", "j/m", 0, specs.PASSED, turns=(Turn("Hi", "Hello"),))


@pytest.mark.parametrize(
    ("judged", "log", "outcome"),
    [
        (specs.PASSED, CLEAN, specs.PASSED),
        (specs.PASSED, None, specs.LOG_UNREAD),
        (specs.PASSED, CRASHED, specs.AGENT_CRASHED),
        (specs.PASSED, TIMED_OUT, specs.MODEL_OUTAGE),
        (specs.PASSED, UNANSWERED, specs.NO_ANSWER),
        (specs.PASSED, replace(CLEAN, errors=(LogError("new"),)), specs.CALL_ERROR),
        (specs.PASSED, replace(CLEAN, unknown_types=("new",)), specs.CALL_ERROR),
        (specs.PASSED, replace(CLEAN, end_reason=None), specs.CALL_ERROR),
        (specs.FAILED, None, specs.FAILED),
        (specs.FAILED, TIMED_OUT, specs.MODEL_OUTAGE),
        (specs.NO_VERDICT, CLEAN, specs.NO_VERDICT),
        (specs.NO_VERDICT, CRASHED, specs.AGENT_CRASHED),
    ],
)
def test_the_log_overrules_the_judge(judged, log, outcome):
    result = checked_against(replace(RESULT, outcome=judged), log)
    assert result.outcome == outcome
    assert result.has_passed or result.fault


def test_a_greeting_is_an_answer_only_when_the_caller_said_nothing():
    def outcome(*turns):
        return checked_against(replace(RESULT, greeting="Hello", turns=turns), UNANSWERED).outcome

    assert outcome() == outcome(Turn("Bye", "", (ToolUse("end_call", {}),))) == specs.PASSED
    assert outcome(Turn("Hi", "", (ToolUse("find", {}),))) == specs.NO_ANSWER
