"""Writes to settings among canaries, a colleague and kills, judged by what callers really get."""

import random
from collections import Counter
from contextlib import contextmanager, suppress

import pytest

from pinecall_tui.actions.settings import edit, write
from pinecall_tui.actions.settings.for_runs import baseline_version
from pinecall_tui.core.errors import Problem
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.models.settings.versions import CORNERS, PRODUCTION, TEAM, YOURS
from tests.support.callers import AGENT, KNOBS, SETTINGS, Corners
from tests.support.sessions import session_at


class Killed(BaseException):
    """Nothing of ours catches it, so no request follows."""


@contextmanager
def around_requests(*, before=lambda route: None, after=lambda route: None):
    send = Gateway._read

    def read(client, route, values):
        before(route)
        response = send(client, route, values)
        after(route)
        return response

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Gateway, "_read", read)
        yield


def at_request(number, act, *, only=lambda route: True):
    seen = []

    def hook(route):
        if only(route):
            seen.append(route)
            if len(seen) == number:
                act()

    return hook


def kill():
    raise Killed


def is_write(route):
    return route.method != "GET"


class Story:
    """Each step plans a change on a fresh read, and writes it while something else happens."""

    def __init__(self, org, seed):
        self.random, self.corners = random.Random(seed), Corners(org)
        self.session = session_at(org.url, org.admin)
        self.defaults = self.corners.callers_get(PRODUCTION)[0]
        self.seen, self.value = Counter(), 100

    def knobs(self):
        self.value += 1
        knob = self.random.choice(KNOBS)
        return {knob: f"Fact {self.value}." if knob == "knowledge" else self.value}

    def colleague_acts(self, name):
        """In the user's own corner, that is the user with another client."""
        newest = self.corners.newest(name)["version"]
        if self.corners.canary(name):
            self.corners.end_canary(name)
        elif not newest or self.random.random() < 0.3:
            self.corners.save(name, **self.knobs())
        else:
            self.corners.start_canary(name, newest, self.random.choice([0, 5, 50, 100]))

    def plan(self, corner):
        kind = self.random.choice(["set", "set", "clear", "push", "rollback"])
        if kind == "push":
            return edit.plan_push(corner, TEAM if corner.name != TEAM else PRODUCTION)
        if kind == "rollback" and corner.newest.number:
            versions = edit.read_versions(self.session, AGENT, corner.name, offline=False)
            return edit.plan_rollback(corner, self.random.choice(versions))
        if kind == "clear":
            return corner.changed({self.random.choice(KNOBS): None})
        return corner.changed(self.knobs())

    def as_shown(self, config):
        return self.defaults | {knob: config[knob] for knob in KNOBS if knob in config}

    def would_get(self, name, config):
        """Each caller's knobs if the corner gave every call this config."""
        under = self.corners.callers_get(TEAM) if name == YOURS else [self.defaults] * 2
        return [base | {knob: config[knob] for knob in KNOBS if knob in config} for base in under]

    def step(self):
        name = self.random.choice(CORNERS)
        if self.random.random() < (0.6 if self.corners.canary(name) else 0.2):
            self.colleague_acts(name)
        corner = edit.read_corner(self.session, AGENT, name)
        was = self.corners.callers_get(name)
        # Some call always gets what we show as in effect: the last that a canary would take.
        assert was[-1] == self.as_shown(corner.in_effect)
        change = self.plan(corner)
        event = self.random.choice(["nothing", "cut before", "cut after", "colleague", "race"])

        def colleague():
            nonlocal was
            self.colleague_acts(name)
            was = self.corners.callers_get(name)

        hooks = {
            "cut before": {"before": at_request(1, kill, only=is_write)},
            "cut after": {"after": at_request(1, kill, only=is_write)},
            # Between the preview and the write, and then between the write's check and its save.
            "colleague": {"before": at_request(1, colleague)},
            "race": {"before": at_request(1, colleague, only=is_write)},
        }
        try:
            write.check(self.session, change)
            with around_requests(**hooks.get(event, {})):
                write.write(self.session, change)
            ending = "saved"
        except Killed:
            ending = event
        except Problem as problem:
            marks = ("has a canary", "was undone", "has moved", "change nothing")
            ending = next(mark for mark in marks if mark in str(problem))
        self.seen[ending] += 1
        if ending in ("saved", "cut after"):
            assert was == self.would_get(name, corner.version.config)
            now = self.corners.callers_get(name)
            assert now == self.would_get(name, change.config)
            assert now[-1] == self.as_shown(change.in_effect)
        else:
            assert self.corners.callers_get(name) == was, (name, event, ending)


def test_what_each_caller_gets_changes_only_as_the_preview_said(org):
    story = Story(org, seed=1)
    for _ in range(40):
        story.step()
    endings = {"saved", "cut before", "cut after", "has a canary", "was undone", "has moved"}
    assert endings <= story.seen.keys()


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_kill_at_any_write_of_a_baseline_leaves_your_settings_in_effect(org, side):
    corners, session = Corners(org), session_at(org.url, org.admin)
    corners.save(YOURS, knowledge="Mine.")
    was = corners.callers_get(YOURS)
    # Each try takes up the one before: the pin, the baseline, the copy, and the end of the pin.
    for number in (1, 1, 1, 1) if side == "after" else (1, 2, 3, 2, 2):
        with suppress(Killed), around_requests(**{side: at_request(number, kill, only=is_write)}):
            baseline_version(session, AGENT)
        assert corners.callers_get(YOURS) == was
        assert edit.read_corner(session, AGENT, YOURS).version.config == {"knowledge": "Mine."}
    baseline = baseline_version(session, AGENT)
    rows = org.api()("GET", f"{SETTINGS}/history")["rows"]
    assert [row["config"] for row in rows] == [{"knowledge": "Mine."}, {}, {"knowledge": "Mine."}]
    assert (baseline, corners.canary(YOURS), corners.callers_get(YOURS)) == (2, None, was)


def test_a_write_after_a_killed_baseline_builds_on_your_settings(org):
    corners, session = Corners(org), session_at(org.url, org.admin)
    corners.save(YOURS, knowledge="Mine.")
    with pytest.raises(Killed), around_requests(after=at_request(2, kill, only=is_write)):
        baseline_version(session, AGENT)
    assert corners.newest(YOURS)["config"] == {}
    write.write(session, edit.read_corner(session, AGENT, YOURS).changed({"max_duration_s": 90}))
    assert corners.newest(YOURS)["config"] == {"knowledge": "Mine.", "max_duration_s": 90}
    assert corners.canary(YOURS) is None


def test_a_pin_is_ended_by_a_copy_when_the_gateway_refuses_the_old_settings(org, proxy):
    corners, session = Corners(org), session_at(proxy.url, org.admin)
    corners.save(YOURS, knowledge="Mine.")
    with pytest.raises(Killed), around_requests(after=at_request(2, kill, only=is_write)):
        baseline_version(session, AGENT)
    proxy.answer(422, {"detail": "the vendor refused it"}, method="PUT")
    assert baseline_version(session, AGENT) == 2
    assert (corners.newest(YOURS)["config"], corners.canary(YOURS)) == (
        {"knowledge": "Mine."},
        None,
    )


@pytest.mark.parametrize("starts", ["during", "afterwards"])
def test_sync_undoes_a_killed_save_only_if_a_canary_started_under_it(org, cli, starts):
    corners, session = Corners(org), session_at(org.url, org.admin)
    version, expected = corners.save(PRODUCTION, knowledge="On trial."), []

    def start():
        corners.start_canary(PRODUCTION, version, 5)
        expected.extend(corners.callers_get(PRODUCTION))

    change = edit.read_corner(session, AGENT, PRODUCTION).changed({"llm_timeout_s": 9})
    hooks = {"after": at_request(1, kill, only=is_write)}
    if starts == "during":
        hooks["before"] = at_request(1, start, only=is_write)
    with pytest.raises(Killed), around_requests(**hooks):
        write.write(session, change)
    if starts == "afterwards":
        start()
    assert ("was undone" in cli("sync").err) == (starts == "during")
    assert corners.callers_get(PRODUCTION) == expected
    assert write.finish_saves(session) == []


def test_a_save_under_your_name_is_yours_only_if_it_was_made_here(org):
    session = session_at(org.url, org.admin)
    write.write(session, edit.read_corner(session, AGENT, TEAM).changed({"knowledge": "Mine."}))
    config = Corners(org).newest(TEAM)["config"] | {"llm_timeout_s": 9}
    org.api()("PUT", SETTINGS, {"config": config, "team": True})
    change = edit.read_corner(session, AGENT, TEAM).changed({"knowledge": "", "llm_timeout_s": 5})
    assert edit.overruled_knobs(session, change, since=1) == ["llm_timeout_s"]
