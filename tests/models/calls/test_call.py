from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.personas import PastSimulation, passed_of_judged
from pinecall_tui.views.calls.rows import verdict_of
from pinecall_tui.views.lines import plain_text
from pinecall_tui.views.simulations.personas import past_lines


def test_a_stopped_simulation_is_not_counted_as_held():
    row = {"call": "c", "agent": "a", "started_at": 1, "ended_at": 2}
    row |= {"end_reason": "supervisor_ended", "score": {"judged": 3, "passed": True}}
    assert passed_of_judged([PastSimulation.from_wire(row)]) == (0, 0)
    assert verdict_of(CallRow.from_wire(row, "sandbox"))[0] == "■ stopped"


def test_a_past_simulation_is_not_said_to_hold_before_its_log_is_read():
    row = {"call": "c", "started_at": 1, "ended_at": 2, "end_reason": "caller_hung_up"}
    past = PastSimulation.from_wire(row | {"score": {"judged": 3, "passed": True}})
    shown = plain_text(past_lines([past], "sandbox"))
    assert "1/1 passed" in shown and "held" not in shown and "✓" not in shown
