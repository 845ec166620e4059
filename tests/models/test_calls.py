from pinecall_tui.models.calls import CallRow
from pinecall_tui.models.personas import PastSimulation, held_of_judged
from pinecall_tui.views.calls.rows import verdict_of


def test_a_stopped_simulation_is_not_counted_as_held():
    row = {"call": "c", "agent": "a", "started_at": 1, "ended_at": 2}
    row |= {"end_reason": "supervisor_ended", "score": {"judged": 3, "passed": True}}
    assert held_of_judged([PastSimulation.from_wire(row)]) == (0, 0)
    assert verdict_of(CallRow.from_wire(row, "sandbox"))[0] == "■ stopped"
