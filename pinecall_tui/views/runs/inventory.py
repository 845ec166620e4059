"""An agent's tests as rows, as a page and as JSON; and what they leave unchecked."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pinecall_tui.core.text import Json, age, ago, count, listed, one_line
from pinecall_tui.models.goldens.coverage import Coverage
from pinecall_tui.models.goldens.inventory import MOST_RESULTS, ListedTest, PastResult
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.views.calls.transcript import moment_line
from pinecall_tui.views.cases.golden import demands_of, moments_of_golden
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs, warning_line
from pinecall_tui.views.runs.marks import outcome_mark

_MEANINGS = {
    Outcome.HELD: "held. A test's last results run from the oldest to the newest",
    Outcome.BROKEN: "broke, on at least one model",
    Outcome.FLAKY: "held in some repeats, and too few",
    Outcome.NO_VERDICT: "not measured",
    Outcome.PLAYING: "playing now",
}
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>9}  ", role)])
    for (mark, role), words in zip(map(outcome_mark, _MEANINGS), _MEANINGS.values(), strict=True)
)
_UNREADABLE: Span = ("cannot be read", "bad")


def strip_spans(test: ListedTest) -> list[Span]:
    """Oldest first."""
    return [outcome_mark(result.outcome) for result in reversed(test.results)]


def _notes(test: ListedTest) -> list[tuple[Span, str]]:
    """Each as a word for its row, and a sentence for its page. The gravest comes first."""
    if test.problem:
        return [(_UNREADABLE, test.problem)]
    notes: list[tuple[Span, str]] = []
    if test.checks_nothing:
        words = "It has no check that can fail, so it cannot tell a good agent from a broken one."
        notes.append((("checks nothing", "warn"), words))
    if test.is_flaky:
        words = "It both held and broke in its last run with repeats."
        notes.append((("flaky", "bad"), words))
    if test.may_be_flaky:
        words = (
            f"It went between held and broken {test.flips} times. If the agent did not change, it "
            "is flaky: play it with repeats to find out."
        )
        notes.append((("flaky?", "warn"), words))
    if test.is_edited:
        notes.append((("edited", "muted"), "The file was saved after its last result."))
    return notes


def note_span(test: ListedTest) -> Span:
    return next((span for span, _ in _notes(test)), ("", "plain"))


def checks_words(test: ListedTest) -> list[str]:
    if test.spec:
        return [one_line(step) for step in test.spec.workflow.splitlines() if step.strip()]
    return demands_of(test.golden)


def checks_summary(test: ListedTest, root: Path) -> str:
    if test.problem:
        return _from_root(test.problem, root).removeprefix(_place(test, root)).lstrip(":, ")
    return (test.spec and test.spec.description) or "; ".join(checks_words(test))


def _from_root(text: str, root: Path) -> str:
    return text.replace(f"{root}/", "")


def _place(test: ListedTest, root: Path) -> str:
    return _from_root(str(test.path), root) if test.path else "an approved case, on the gateway"


def searched_words(test: ListedTest) -> str:
    last = test.last.outcome if test.last else Outcome.NOT_PLAYED
    notes = (words for (words, _), _ in _notes(test))
    return " ".join([test.name, test.agent or "", test.kind, last, *notes, *checks_words(test)])


def inventory_columns(
    tests: Sequence[ListedTest], root: Path, *, with_agent: bool
) -> list[Column[ListedTest]]:
    def faults_first(test: ListedTest) -> tuple[bool, bool] | None:
        outcome = test.last.outcome if test.last else None
        return None if outcome is None else (not outcome.is_fault, outcome == Outcome.HELD)

    columns: list[Column[ListedTest]] = [
        Column("test", lambda test: test.name, lambda test: test.name, 26),
        Column(
            "agent",
            lambda test: (test.agent or "", "muted"),
            lambda test: test.agent,
            16,
            drop_order=2,
        ),
        Column("kind", lambda test: (test.kind, "muted"), lambda test: test.kind, drop_order=1),
        Column("results", strip_spans, faults_first, MOST_RESULTS),
        Column("note", note_span, lambda test: note_span(test)[0] or None),
        Column(
            "checks", lambda test: (checks_summary(test, root), "muted"), grows_from=8, drop_order=3
        ),
        Column(
            "age",
            lambda test: (age(test.last.at) if test.last else "", "muted"),
            lambda test: test.last and -test.last.at,
            is_number=True,
            drop_order=4,
        ),
    ]
    is_shown = {"agent": with_agent, "note": any(map(_notes, tests))}
    return [column for column in columns if is_shown.get(column.title, True)]


def page_lines(test: ListedTest, root: Path) -> list[Line]:
    notes = [warning_line(_from_root(sentence, root)) for _, sentence in _notes(test)]
    if test.problem:
        return notes
    checks = [
        line(words, gutter=[] if test.spec else [("• ", "muted")]) for words in checks_words(test)
    ]
    results = [*map(_result_line, test.results)] or [line(("Not played yet.", "muted"))]
    return paragraphs(
        notes,
        [line(("Workflow" if test.spec else "Checks", "strong")), *checks] if checks else [],
        map(moment_line, moments_of_golden(test.golden)),
        [line(("Last results", "strong")), *results],
        [line((_place(test, root), "muted"))],
    )


def _result_line(result: PastResult) -> Line:
    mark, role = outcome_mark(result.outcome)
    facts = " · ".join(filter(None, [ago(result.at), result.model, result.run]))
    return line((f"{result.outcome:<6}  ", role), (facts, "muted"), gutter=[(f"{mark} ", role)])


def gap_lines(coverage: Mapping[str, Coverage | None]) -> list[Line]:
    """One for each agent."""
    return [
        line(*_gap_spans(own), gutter=[(f"{agent}  ", "strong")]) for agent, own in coverage.items()
    ]


def _gap_spans(coverage: Coverage | None) -> list[Span]:
    if coverage is None:
        return [("Its tools are not known yet. Play one of its goldens.", "muted")]

    def named(noun: str, names: list[str]) -> str:
        return f"the {noun}{'s' * (len(names) > 1)} {listed(names, 'or')}" if names else ""

    gaps = [named("tool", coverage.uncovered_tools), named("judge", coverage.uncovered_judges)]
    sentences = [f"No test covers {', nor '.join(filter(None, gaps))}."] if any(gaps) else []
    if coverage.only_forbidden:
        sentences.append(f"Tests only forbid {listed(coverage.only_forbidden)}.")
    if sentences:
        return [(" ".join(sentences), "warn")]
    return [("A test covers each of its tools and judges.", "good")]


def coverage_lines(coverage: Coverage) -> list[Line]:
    width = max(map(len, [*coverage.tools, *coverage.judges]), default=0) + len("judge ")

    def row(label: str, tests: list[str], forbidding: Sequence[str] = ()) -> Line:
        words = [count(len(tests), "test")] if tests else []
        words += [f"forbidden in {len(forbidding)}"] if forbidding else []
        return labelled(
            label, (", ".join(words) or "none", "plain" if tests else "warn"), width=width + 1
        )

    tools = coverage.tools.items()
    return [
        *(row(f"tool  {name}", tests, coverage.forbidding[name]) for name, tests in tools),
        *(row(f"judge {name}", tests) for name, tests in coverage.judges.items()),
    ]


def listed_json(test: ListedTest) -> Json:
    return {
        "agent": test.agent,
        "name": test.name,
        "kind": test.kind,
        "path": test.path and str(test.path.absolute()),
        "case": test.case and test.case.id,
        "problem": test.problem,
        "checks": checks_words(test),
        "checks_nothing": test.checks_nothing,
        "flaky": test.is_flaky,
        "flips": test.flips,
        "edited": test.is_edited,
        "results": [
            {"outcome": result.outcome, "at": result.at, "run": result.run, "model": result.model}
            for result in test.results
        ],
    }


def coverage_json(coverage: Coverage | None) -> Json | None:
    if coverage is None:
        return None
    return {
        "uncovered_tools": coverage.uncovered_tools,
        "only_forbidden": coverage.only_forbidden,
        "uncovered_judges": coverage.uncovered_judges,
    }
