"""The words and marks for what changed between two runs."""

from collections.abc import Callable

from pinecall_tui.core.text import ago
from pinecall_tui.models import diffs
from pinecall_tui.models.diffs import Change, RunDiff
from pinecall_tui.models.runs import Cell, Run
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs
from pinecall_tui.views.runs.marks import cell_span, played_on, run_span
from pinecall_tui.views.runs.report import cell_reasons, cell_title

_MARKS: dict[str, Span] = {
    diffs.NEWLY_BROKEN: ("▼", "bad"),
    diffs.FIXED: ("▲", "good"),
    diffs.STILL_BROKEN: ("✗", "bad"),
    diffs.ADDED: ("+", "accent"),
    diffs.REMOVED: ("-", "muted"),
    diffs.NOT_COMPARED: ("?", "warn"),
    diffs.STILL_HELD: ("✓", "muted"),
}
_SHORT = {diffs.NEWLY_BROKEN: " broke", diffs.FIXED: " fixed"}


def change_spans(diff: RunDiff) -> list[Span]:
    """A few cells for a list's row: `▼1 broke ▲2 fixed +1`, or `no change`."""
    kinds = (*diffs.FLIPS, diffs.ADDED, diffs.REMOVED, diffs.NOT_COMPARED)
    spans: list[Span] = []
    for kind in filter(diff.tally.get, kinds):
        mark, role = _MARKS[kind]
        spans.append((f"{' ' * bool(spans)}{mark}{diff.tally[kind]}{_SHORT.get(kind, '')}", role))
    return spans or [("no change", "muted")]


def kind_span(kind: str) -> Span:
    mark, role = _MARKS[kind]
    return (f"{mark} {kind}", role)


def tally_spans(diff: RunDiff) -> list[Span]:
    """`1 fixed, 4 still held`."""
    spans: list[Span] = []
    for kind in filter(diff.tally.get, diffs.KINDS):
        spans += [(", ", "muted"), (f"{diff.tally[kind]} {kind}", _MARKS[kind][1])]
    return spans[1:] or [("Neither run played anything.", "warn")]


def diff_report(diff: RunDiff, why_flipped: Callable[[Change], list[Line]]) -> list[Line]:
    """Model by model, every cell but those that held both times."""
    blocks = [[*_run_heading("before", diff.before), *_run_heading("after", diff.after)]]
    # One change of settings flips many cells, and is shown once.
    first_with: dict[tuple[Line, ...], Change] = {}
    for model in diff.models:
        if len(diff.models) > 1:
            blocks.append([line((model, "strong"), gutter=[("── ", "muted")])])
        for change in (change for change in diff.changes if change.model == model):
            if change.kind != diffs.STILL_HELD:
                why = why_flipped(change) if change.kind in diffs.FLIPS else []
                if why and (first := first_with.setdefault(tuple(why), change)) is not change:
                    title = cell_title(diff.after, diff.after.cells[first.golden, first.model])
                    why = [line((f"Prompts: as for {title}, above.", "muted"))]
                blocks.append([*_change_lines(change), *map(_indented, why)])
    return paragraphs(*blocks, [line(*tally_spans(diff))])


def _run_heading(label: str, run: Run) -> list[Line]:
    about = f"  {run.agent}, {ago(run.started_at)}  "
    return [
        labelled(label, (run.id, "accent"), (about, "muted"), run_span(run), width=7),
        labelled("", (played_on(run), "muted"), width=7),
    ]


def _change_lines(change: Change) -> list[Line]:
    lines = [line(kind_span(change.kind), "  ", (change.golden, "strong"))]
    for label, cell in (("before", change.before), ("after", change.after)):
        if cell and not (change.kind == diffs.STILL_BROKEN and label == "before"):
            lines.append(labelled(f"  {label}", *outcome_spans(cell), width=9))
    return lines


def outcome_spans(cell: Cell) -> list[Span]:
    """What became of it, and why."""
    spans = [cell_span(cell)]
    for metric, reason in cell_reasons(cell):
        spans += [(f"  {metric}: ", "accent"), (reason, "plain")]
    return spans


def _indented(row: Line) -> Line:
    return Line(row.spans, (("  ", "plain"), *row.gutter))


def played_change(diff: RunDiff) -> str:
    """Whose process and settings each run played, in one line."""
    before, after = played_on(diff.before), played_on(diff.after)
    if before == after:
        return f"Both {before}"
    (process, _, old), (new_process, _, new) = (
        words.rpartition(", with ") for words in (before, after)
    )
    if diff.before.setup and process == new_process:
        return f"With {old}, then {new}; {process}"
    return f"Before: {before}. After: {after}"
