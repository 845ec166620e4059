"""The one rule: green needs evidence."""

import pytest

from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import Check, decide, exit_code
from pinecall_tui.views.calls.rows import verdict_of
from tests.support.made_logs import conversation, crash, error, made_call

PASSED, FAILED = Check("says", True), Check("says", False, "never said")
FINE = conversation("Hello.")
GREETING_ONLY = [("turn.agent", {"text": "Welcome."}), *conversation("")]


@pytest.mark.parametrize(
    ("checks", "entries", "outcome", "cause"),
    [
        ([PASSED], FINE, "held", ""),
        ([PASSED], [*FINE, ("custom", {"name": "a note", "data": {}})], "held", ""),
        ([PASSED], conversation("", reason="agent_hung_up"), "held", ""),
        ([PASSED], conversation("Hello.", reason="timeout", channel="whatsapp"), "held", ""),
        ([PASSED, FAILED], FINE, "broken", "says: never said"),
        ([FAILED], [], "broken", "never said"),
        ([FAILED], [error("refused"), *FINE], "broken", "never said"),
        ([PASSED], [crash(), *FINE], "broken", "on_call raised KeyError: no such patient"),
        ([PASSED], [crash("render.failed"), *FINE], "broken", "view raised KeyError"),
        ([], FINE, "nothing checked", "nothing"),
        ([PASSED, Check("tone", None)], FINE, "no verdict", "tone"),
        ([PASSED], [], "log not read", "not read"),
        ([PASSED], [error("llm_timeout"), *FINE], "model outage", "llm_timeout"),
        ([FAILED], [error("component_failed"), *conversation("")], "model outage", "vendor"),
        ([PASSED], [error("new_code"), *FINE], "call error", '"new_code", which this version'),
        ([PASSED], [("turn.lost", {}), *FINE], "no verdict", '"turn.lost", which this version'),
        ([PASSED], conversation("Hello.", reason="new_end"), "call error", '"new_end"'),
        ([PASSED], conversation("Hello.", reason="timeout"), "call error", "time limit"),
        ([PASSED], conversation("Hello.", reason="supervisor_ended"), "stopped", "supervisor"),
        ([PASSED], FINE[:-1], "no verdict", "end"),
        ([PASSED], GREETING_ONLY, "no answer", "never answered"),
    ],
)
def test_a_call_holds_only_on_evidence(checks, entries, outcome, cause):
    verdict = decide(checks, made_call(*entries).log)
    assert verdict.outcome == outcome
    assert cause in verdict.cause


@pytest.mark.parametrize(
    ("verdicts", "outcome"),
    [
        (["held", "na", "classified"], "held"),
        (["held", "broken", "skipped"], "broken"),
        (["na", "na", "classified"], "nothing checked"),
        (["held", "held", "skipped"], "no verdict"),
        (["held", "held", "deferred"], "no verdict"),
        (["held", "held", "abstained"], "no verdict"),
        (["held", "held"], "no verdict"),
    ],
)
def test_a_call_needs_an_answer_from_each_judge_of_its_panel(verdicts, outcome):
    judges = [
        {"name": name, "verdict": verdict} for name, verdict in zip("abc", verdicts, strict=False)
    ]
    score = ("call.score", {"judges": judges, "panel": list("abc")})
    assert made_call(*FINE, score).verdict.outcome == outcome


def test_the_exit_code_is_0_only_when_there_are_results_and_all_held():
    lists = ([], ["held"], ["held", "model outage"], ["model outage", "flaky"])
    assert [exit_code(map(Outcome, outcomes)) for outcomes in lists] == [2, 0, 2, 1]


@pytest.mark.parametrize(
    ("end_reason", "by_log", "shown"),
    [
        ("caller_hung_up", None, "· passed"),
        ("caller_hung_up", Outcome.HELD, "✓ held"),
        ("caller_hung_up", Outcome.OUTAGE, "? outage"),
        ("error", None, "? error"),
    ],
)
def test_a_list_says_held_only_of_a_call_whose_log_was_read(end_reason, by_log, shown):
    row = {"call": "c", "agent": "a", "end_reason": end_reason, "score": {"passed": True}}
    assert verdict_of(CallRow.from_wire(row, "sandbox"), by_log)[0] == shown


@pytest.mark.parametrize(
    "retried",
    [
        error("component_failed", "type='llm_error' timestamp=1.0 recoverable=True"),
        error("refused", "book_visit is not available now"),
    ],
)
def test_an_error_that_is_retried_counts_unless_the_agent_then_answers_that_turn(retried):
    def outcome(check, *replies):
        start, line, *rest = conversation(*replies)
        return decide([check], made_call(start, line, retried, *rest).log).outcome

    assert (outcome(PASSED, "Hello."), outcome(FAILED, "Hello.")) == ("held", "broken")
    assert outcome(PASSED, "", "Hello.") in ("model outage", "call error")
