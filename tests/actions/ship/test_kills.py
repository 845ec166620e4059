"""A kill after any write leaves callers safe, and the next command finishes or undoes the step."""

import pytest

from pinecall_tui.actions.ship import end, steps
from pinecall_tui.actions.ship.start import plan_start, start
from pinecall_tui.actions.ship.status import status
from pinecall_tui.actions.ship.watch import watch
from pinecall_tui.core.errors import Problem
from tests.support.callers import AGENT, Corners
from tests.support.sessions import session_at
from tests.support.shipping import Killed, killed_after, knowledge_at

OLD, NEW, THEIRS = "Old.", "New.", "Dana's."


class Production:
    def __init__(self, org, monkeypatch):
        self.org, self._monkeypatch, self.corners = org, monkeypatch, Corners(org)
        self.corners.save("production", knowledge=OLD)
        self.corners.save("yours", knowledge=NEW)
        self.ana, self.dana = session_at(org.url, org.admin), session_at(org.url, org.lead)

    def start(self):
        return start(self.ana, plan_start(self.ana, AGENT, share=10))

    def status(self):
        return status(self.dana, AGENT)

    def kill(self, writes, step):
        with killed_after(self._monkeypatch, writes), pytest.raises(Killed):
            step()

    def served(self):
        """The share's first call, the first past it, and the last of all."""
        return knowledge_at(self.org, 0, 10, 99)

    def is_settled_on(self, knowledge):
        return self.corners.canary("production") is None and self.served() == [knowledge] * 3


@pytest.fixture
def production(org, monkeypatch):
    made = Production(org, monkeypatch)
    yield made
    made.ana.close()
    made.dana.close()


def test_a_killed_start_is_undone_by_a_colleagues_stop(production):
    for writes in (1, 2, 3, 4):
        production.kill(writes, production.start)
        assert production.served() == [NEW if writes == 4 else OLD, OLD, OLD]
        seen = production.status()
        assert seen.state == ("running" if writes == 4 else "starting")
        end.stop(production.dana, seen)
        assert production.is_settled_on(OLD)


def test_a_start_that_is_killed_while_it_undoes_another_is_safe_too(production):
    production.kill(2, production.start)
    for writes in (1, 1):  # the copy of the old version, and then the end of the pin
        production.kill(writes, production.start)
        assert production.served() == [OLD] * 3
    assert production.corners.canary("production") is None
    production.kill(1, production.start)
    assert production.start().state == "running"
    assert production.served() == [NEW, OLD, OLD]


@pytest.mark.parametrize(("then", "knowledge"), [(end.promote, NEW), (end.stop, OLD)])
def test_a_killed_promote_is_finished_or_undone(production, then, knowledge):
    seen = production.start()
    production.kill(1, lambda: end.promote(production.ana, seen))
    assert (production.status().state, production.served()) == ("promoting", [NEW] * 3)
    production.kill(1, lambda: then(production.dana, production.status()))
    assert production.served()[1:] == [knowledge] * 2
    watch(production.dana, production.status(), print, auto=True, timeout_s=0)
    assert production.is_settled_on(knowledge)


@pytest.mark.parametrize("writes", [1, 2])
def test_a_killed_stop_never_widens_the_candidate(production, writes):
    production.start()
    production.corners.save("production", knowledge=THEIRS)
    production.kill(
        writes, lambda: end.stop(production.ana, production.status(), keeps_saves=False)
    )
    assert production.served()[1:] == [OLD] * 2
    watch(production.dana, production.status(), print, auto=True, timeout_s=0)
    assert production.is_settled_on(OLD)


def test_a_save_that_was_built_on_the_candidate_is_kept_without_it(production):
    production.kill(2, production.start)
    production.corners.save("production", max_duration_s=300)
    assert production.served() == [OLD] * 3
    with pytest.raises(Problem, match="Dana saved v4"):
        end.stop(production.ana, production.status())
    end.stop(production.ana, production.status(), keeps_saves=True)
    assert production.is_settled_on(OLD)
    assert production.corners.newest("production")["config"]["max_duration_s"] == 300


@pytest.mark.parametrize(
    ("before", "meanwhile", "served"),
    [("save", "stop", OLD), ("save", "save", THEIRS), ("copy", "save", OLD)],
)
def test_a_colleague_who_acts_inside_a_start_stops_it(
    production, monkeypatch, before, meanwhile, served
):
    step = getattr(steps, before)

    def after_colleague(*arguments):
        monkeypatch.setattr(steps, before, step)
        if meanwhile == "stop":
            end.stop(production.dana, production.status())
        else:
            production.corners.save("production", knowledge=THEIRS)
        return step(*arguments)

    monkeypatch.setattr(steps, before, after_colleague)
    with pytest.raises(Problem, match=r"moved|meanwhile"):
        production.start()
    assert production.served() == [served] * 3
    assert [save.author for save in production.status().saves] == ["Dana"] * (before == "copy")


def test_nothing_is_decided_on_a_status_that_a_save_has_outdated(production):
    seen = production.start()
    production.corners.save("production", knowledge=THEIRS)
    for ending in (end.promote, end.stop):
        with pytest.raises(Problem, match="meanwhile"):
            ending(production.ana, seen, keeps_saves=False)
    assert production.served() == [NEW, THEIRS, THEIRS]
