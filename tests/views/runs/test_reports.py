"""A run as a page, as JUnit and as Markdown."""

import time
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from pinecall_tui.actions.runs.reproductions import _stems
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result, exit_code_of
from pinecall_tui.models.runs.run import AgentProcess, Run, RunSetup, repeat_name
from pinecall_tui.models.stats import wilson_interval
from pinecall_tui.views.lines import width_of
from pinecall_tui.views.runs.junit import junit_text
from pinecall_tui.views.runs.markdown_report import markdown_text
from pinecall_tui.views.runs.report import run_lines
from pinecall_tui.views.runs.results import cell_document, run_results
from tests.support.made_runs import answered

HOSTILE = '</failure>]]>&x; \x00\x1b[2J\ud800\ufffe "|\\| `` @ana\n```\n# big\n<img src=x> [a](b)'


def made_run(verdicts, models=("declared",), status="done"):
    """`verdicts` has, for each golden, whether each of its plays held."""
    rows = [
        {
            "golden": repeat_name(golden, number),
            "model": model,
            "scores": [{"metric": "says", "passed": held, "reason": "It never said so."}],
        }
        for model in models
        for golden, plays in verdicts.items()
        for number, held in enumerate(plays, start=1)
    ]
    calls = [row | {"call": f"call_{at}"} for at, row in enumerate(rows)]
    part = {"id": "run_1", "agent": "desk", "status": status, "started_at": time.time()}
    process, repeat = (
        AgentProcess("app_1", "yours", "your process"),
        max(map(len, verdicts.values())),
    )
    setup = RunSetup(tuple(verdicts), tuple(models), process, repeat=repeat)
    return answered(Run("sandbox", (part | {"calls": calls, "matrix": {"runs": rows}},), setup))


def texts(lines):
    return ["".join(text for text, _ in row.gutter + row.spans).rstrip() for row in lines]


def test_only_a_column_that_never_broke_reads_100_percent():
    for plays, figure in (([True] * 249 + [False], "249/250 (99%)"), ([True], "1/1 (100%)")):
        assert f"  held      {figure}" in texts(run_lines(made_run({"a": plays})))


def test_wilson_intervals_match_values_worked_by_hand():
    # (k + z²/2 ± z·sqrt(k(n-k)/n + z²/4)) / (n + z²), with z = 1.96.
    assert wilson_interval(3, 5) == pytest.approx((0.2307, 0.8824), abs=1e-4)
    assert wilson_interval(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_a_golden_with_both_outcomes_is_flaky_and_red():
    run = made_run({"wavers": [True, False, True, False, True], "steady": [True] * 5})
    page = texts(run_lines(run))
    assert "  wavers    ≈ flaky 3/5" in page and "  steady    ✓ held 5/5" in page
    assert "  held 3 of 5 (95% interval 23% to 88%)" in page
    assert "  says  It never said so." in page
    assert cell_document(run, run.cells["wavers", "declared"]) == {
        "golden": "wavers",
        "model": "declared",
        "outcome": "flaky",
        "cause": "says: It never said so.",
        "held": 3,
        "of": 5,
        "interval": [0.2307, 0.8824],
    }
    assert exit_code_of(run_results(run)) == run.exit_code == 1


def test_a_run_that_died_after_only_green_cells_is_not_green():
    run = made_run({"one": [True]}, status="failed")
    assert exit_code_of(run_results(run)) == run.exit_code == exit_code_of([]) == 2


def test_a_wide_matrix_fits_the_window_and_loses_no_column():
    models = [f"openai/a-model-{number}" for number in range(8)]
    page = texts(run_lines(made_run({"价格" * 30: [True]}, models), 80))
    assert max(map(width_of, page)) < 80
    assert "".join(page).count("✓ held") == 8


def test_reproductions_never_share_a_file_or_leave_their_folder():
    run = made_run({"../a/b": [False], "A:b": [False]}, ["x/one", "x/two"])
    stems = ["a-b · x-one", "a-b · x-two", "A-b · x-one~2", "A-b · x-two~2"]
    assert _stems(list(run.cells.values())) == stems


def hostile_results():
    outcomes = ("held", "broken", "model outage")
    return [
        Result(HOSTILE, HOSTILE, Outcome(outcome), HOSTILE, HOSTILE, 0.5) for outcome in outcomes
    ]


def test_hostile_words_stay_text_in_junit():
    root = ElementTree.fromstring(junit_text(hostile_results()).encode())
    assert [root.get(n) for n in ("tests", "failures", "errors", "time")] == [
        "3",
        "1",
        "1",
        "1.500",
    ]
    inside = [[child.tag for child in case] for case in root.iter("testcase")]
    assert inside == [["system-out"], ["failure"], ["error"]]
    assert root.find(".//failure").text.startswith("</failure>]]>&x; ␀␛[2J")


def test_junit_has_only_the_attributes_that_jenkins_xunit_schema_allows():
    totals = {"name", "tests", "failures", "errors", "time"}
    root = ElementTree.fromstring(junit_text(hostile_results()).encode())
    assert set(root.attrib) == totals
    assert set(root.find("testsuite").attrib) == totals | {"skipped"}


def test_hostile_words_stay_in_code_in_markdown():
    tokens = MarkdownIt().enable("table").parse(markdown_text(hostile_results()))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    outside = [token.content for token in tokens + inline if token.type in ("text", "html_block")]
    assert not any(mark in "".join(outside) for mark in ("@ana", "<img", "big"))
    kinds = [token.type for token in tokens]
    assert [kinds.count(kind) for kind in ("fence", "heading_open", "td_open")] == [2, 3, 3]


def test_markdown_fits_a_pull_requests_comment():
    text = markdown_text(
        [Result("desk", f"g{n}", Outcome.BROKEN, "why " * 900) for n in range(200)]
    )
    assert len(text) < 65_536 and "more did not hold, and do not fit here.\n" in text
