from pathlib import Path
from types import SimpleNamespace

import pytest

from pinecall_tui.models.goldens.coverage import coverage_of
from pinecall_tui.models.goldens.inventory import FILE, SPEC, ListedTest, results_by_golden
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.specs.spec import Spec
from pinecall_tui.views.runs.inventory import note_span, strip_spans

OUTCOMES = {"h": Outcome.HELD, "b": Outcome.BROKEN, "o": Outcome.OUTAGE}


def played(history):
    """Runs from the oldest, such as `h hb/h`: a letter is a play, and `/` starts another model."""
    runs = [
        SimpleNamespace(
            id=f"run_{at}",
            started_at=at,
            setup=None,
            cells={
                ("price", f"model-{number}"): Repeats(tuple(OUTCOMES[play] for play in plays))
                for number, plays in enumerate(run.split("/"))
            },
        )
        for at, run in enumerate(history.split())
    ]
    return ListedTest(FILE, "desk", "price", results=results_by_golden(runs[::-1])["price"])


@pytest.mark.parametrize(
    ("history", "strip", "note"),
    [
        ("h b h", "✓✗✓", ""),
        ("h b o h b", "✓✗?✓✗", "flaky?"),
        ("h h/b h h/b", "✓✗✓✗", ""),
        ("h/o", "?", ""),
        ("hb h", "≈✓", "flaky"),
        ("hb hh", "≈✓", ""),
        ("hb ho", "≈?", "flaky"),
        ("h b h b hhh", "✓✗✓✗✓", ""),
        ("hb" + " h" * 10, "✓" * 10, ""),
    ],
)
def test_only_repeats_show_that_a_test_is_flaky(history, strip, note):
    test = played(history)
    assert ("".join(mark for mark, _ in strip_spans(test)), note_span(test)[0]) == (strip, note)


def test_coverage_counts_what_a_check_or_a_workflow_names():
    def judge(name, **more):
        return Judge.from_wire(
            {"name": name, "owner": "pinecall", "on": True, "question": ""} | more
        )

    judges = [*map(judge, ["grounded", "promises", "polite", "expected-outcome"])]
    judges += [judge("off", on=False), judge("mood", answer="choice")]
    tools = [{"name": name, "parameters": {}} for name in ("find", "book", "pay", "slot", "slots")]
    golden = {
        "turns": [{"say": "slot", "then": [{"tool": "find"}, {"no_tool": "pay"}]}],
        "expect": {"tools": ["book"], "says": ["slot"], "grounded": True, "judges": ["polite"]},
    }
    spec = Spec(Path("a.spec.yaml"), "desk", "Verify that it calls slots, and promises nothing.")
    tests = [ListedTest(FILE, "desk", "a", golden=golden), ListedTest(SPEC, "desk", "b", spec=spec)]
    coverage = coverage_of(tests, AgentParts.of("desk", {"tools": tools}, judges))
    assert (coverage.uncovered_tools, coverage.only_forbidden) == (["slot"], ["pay"])
    assert coverage.uncovered_judges == ["promises"]
