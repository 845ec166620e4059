"""Production's notes, read as the steps of `ship`."""

import pytest

from pinecall_tui.models.settings.versions import Canary, Version
from pinecall_tui.models.ship.notes import Fix, candidate_note, promoted_note
from pinecall_tui.models.ship.rollout import Rollout
from pinecall_tui.models.ship.status import ShipStatus, subject_of

OLD, NEW = {"knowledge": "Old."}, {"knowledge": "New."}
FIX = Fix("grounded", ("grp_1", "grp_2"))
STARTED = [(OLD, ""), (NEW, candidate_note(1, FIX, "why (really) | and\nmore")), (OLD, "")]
PROMOTED = [*STARTED, (NEW, promoted_note(2, "better", FIX))]


def status_of(versions, canary_on=None):
    history = [
        Version(number, config, "Ana", note, set_at=number)
        for number, (config, note) in enumerate(versions, 1)
    ][::-1]
    row = {"version": canary_on, "share": 10, "author": "Ana", "set_at": 3.5}
    rollout = Rollout("a", history, Canary.from_wire(row, history) if canary_on else None)
    return ShipStatus(rollout, subject_of(rollout, [], None), None, 0)


@pytest.mark.parametrize(
    ("versions", "canary_on", "state", "code"),
    [
        (STARTED[:1], None, "nothing", 2),
        (STARTED, 2, "running", 2),
        (STARTED, 1, "foreign", 2),
        (STARTED, None, "stopped", 2),
        ([*STARTED, (NEW, "pushed by hand")], None, "promoted", 2),
        (PROMOTED, 2, "promoting", 0),
        (PROMOTED, None, "promoted", 0),
        ([*PROMOTED, (OLD, "")], None, "rolled back", 2),
        ([(OLD, ""), (OLD, ""), STARTED[1]], None, "nothing", 2),
    ],
)
def test_the_state_and_exit_code(versions, canary_on, state, code):
    status = status_of(versions, canary_on)
    assert (status.state, status.exit_code) == (state, code)


def test_the_note_names_the_group_whatever_the_user_wrote():
    shipment = status_of(STARTED, 2).shipment
    assert (shipment.fix, shipment.note) == (FIX, "why (really) | and more")


def test_what_each_ending_gives_every_call_after_a_colleagues_save():
    rollout = status_of([*STARTED, (NEW | {"record": False}, "")], 2).rollout
    assert (rollout.promoted_config(False), rollout.stopped_config(False)) == (NEW, OLD)
    assert rollout.promoted_config(True) == NEW | {"record": False}
    assert rollout.stopped_config(True) == OLD | {"record": False}
