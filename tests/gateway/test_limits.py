"""The one wait for a free line, of goldens, specs and simulations."""

import pytest

from pinecall_tui.core.errors import Problem, Unreachable
from pinecall_tui.gateway import limits


def test_a_wait_outlasts_a_dropped_connection_and_never_dials_blind(monkeypatch):
    answers, waits = [False, None, True], []

    def has_free_line(_):
        if (answer := answers.pop(0)) is None:
            raise Unreachable("It broke.")
        return answer

    monkeypatch.setattr(limits, "has_free_line", has_free_line)
    assert limits.dial_in_turn(None, lambda: len(waits), waits.append) == 2


def test_a_wait_ends_when_it_is_called_off_or_has_gone_on_too_long(monkeypatch):
    monkeypatch.setattr(limits, "has_free_line", lambda _: False)
    assert limits.dial_in_turn(None, pytest.fail, lambda _: True) is None
    monkeypatch.setattr(limits, "LONGEST_WAIT_S", -1)
    with pytest.raises(Problem, match="No line came free"):
        limits.dial_in_turn(None, pytest.fail, pytest.fail)
