"""A replay that measured nothing is never green, and never the agent's fault."""

import pytest

from pinecall_tui.models.cases.replays import Replay
from pinecall_tui.models.runs.run import AgentProcess, Run, RunSetup
from pinecall_tui.models.settings.versions import Settings, Version
from pinecall_tui.views.cases.fix_places import fix_lines
from pinecall_tui.views.cases.replay import Since, replay_lines, replay_mark
from pinecall_tui.views.lines import plain_text
from tests.support.made_runs import answered
from tests.support.sessions import made_case

HELD = [{"metric": "grounded", "passed": True}]
BROKEN = [{"metric": "grounded", "passed": False, "reason": "A guess."}]
OUTAGE = [{"metric": "t1.model", "passed": False, "reason": "503"}]


def replay_of(*columns, corner="yours", **part):
    """Each column is a model's scores, or None when it was not played."""
    models = tuple(f"p/m{at}" for at in range(len(columns)))
    rows = [
        {"golden": "g", "model": model, "scores": scores, "call": model}
        for model, scores in zip(models, columns, strict=True)
        if scores is not None
    ]
    wire = {"id": "run_1", "agent": "a", "status": "done", "started_at": 5.0, "calls": rows}
    setup = RunSetup(("g",), models, AgentProcess("app", corner, "it"), version=3, team_version=3)
    return Replay(answered(Run("sandbox", (wire | {"matrix": {"runs": rows}} | part,), setup)), "g")


@pytest.mark.parametrize(
    ("replay", "mark", "words"),
    [
        (replay_of(HELD), ("✓ ", "good"), "Replay: held"),
        (replay_of(HELD, OUTAGE, BROKEN), ("✗ ", "bad"), "grounded: A guess."),
        (replay_of(HELD, OUTAGE), ("? ", "warn"), "says nothing of the agent"),
        (replay_of([]), ("? ", "warn"), "Replay: nothing checked"),
        (replay_of(None, status="failed", error="it detached"), ("? ", "warn"), "it detached"),
    ],
)
def test_each_outcome_reads_as_what_it_is(replay, mark, words):
    assert replay_mark(replay, Since(None)) == (mark[0] + " ", mark[1])
    assert words in plain_text(replay_lines(replay, Since(None)))


@pytest.mark.parametrize(
    ("corner", "yours", "team", "newer"),
    [
        ("yours", 3, 3, []),
        ("yours", 2, 3, []),
        ("yours", 4, 3, ["yours"]),
        ("yours", 3, 4, ["team"]),
        ("team", 4, 3, []),
        ("team", 4, 4, ["team"]),
    ],
)
def test_only_a_newer_version_of_what_it_played_on_is_a_change(corner, yours, team, newer):
    now = Settings(Version(yours), Version(team), Version(9), (), {})
    assert list(replay_of(HELD, corner=corner).newer_settings(now)) == newer


def test_where_a_fix_belongs_follows_the_judge():
    def advice(judge):
        return plain_text(fix_lines(made_case(1, judge=judge)))

    assert "settings: knowledge" in advice("grounded") and "code" not in advice("grounded")
    assert "code: the docstring of the tool" in advice("consent")
    assert all(word in advice("our-own") for word in ("endpointing-ms", "remember", "render"))
