"""The words and marks for what changed between two runs."""

from collections import Counter
from collections.abc import Callable

from pinecall_tui.core.text import ago
from pinecall_tui.models.runs import diffs
from pinecall_tui.models.runs.diffs import Change, RunDiff
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs
from pinecall_tui.views.runs.differences import ALL_GOLDENS, change_in_rate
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


def change_spans(tally: Counter[str]) -> list[Span]:
    """A few cells for a list's row: `▼1 broke ▲2 fixed +1`, or `no change`."""
    if not tally:
        return []
    kinds = (*diffs.FLIPS, diffs.ADDED, diffs.REMOVED, diffs.NOT_COMPARED)
    spans: list[Span] = []
    for kind in filter(tally.get, kinds):
        mark, role = _MARKS[kind]
        spans.append((f"{' ' * bool(spans)}{mark}{tally[kind]}{_SHORT.get(kind, '')}", role))
    return spans or [("no change", "muted")]


def kind_span(kind: str) -> Span:
    mark, role = _MARKS[kind]
    return (f"{mark} {kind}", role)


def tally_spans(diff: RunDiff) -> list[Span]:
    """`1 fixed, 4 still held`."""
    spans: list[Span] = []
    for kind in filter(diff.tally.get, diffs.KINDS):
        spans += [(", ", "muted"), (f"{diff.tally[kind]} {kind}", _MARKS[kind][1])]
    if beyond := sum(change.is_beyond_chance for change in diff.changes):
        spans.append((f"; {beyond} beyond chance", "strong"))
    return spans[1:] or [("Neither run played anything.", "warn")]


def diff_report(diff: RunDiff, why_flipped: Callable[[Change], list[Line]]) -> list[Line]:
    """Model by model, every cell but those that held alike both times."""
    blocks = [[*_run_heading("before", diff.before), *_run_heading("after", diff.after)]]
    if diff.before.min_held != diff.after.min_held:
        words = f"Both are judged by the later run's --min-held {diff.after.min_held:g}."
        blocks[0].append(line((words, "muted")))
    # One change of settings flips many cells, and is shown once.
    first_with: dict[tuple[Line, ...], Change] = {}
    for model in diff.models:
        if len(diff.models) > 1:
            blocks.append([line((model, "strong"), gutter=[("── ", "muted")])])
        for change in (change for change in diff.changes if change.model == model):
            if change.kind != diffs.STILL_HELD or change.difference:
                why = why_flipped(change) if change.kind in diffs.FLIPS else []
                if why and (first := first_with.setdefault(tuple(why), change)) is not change:
                    title = cell_title(diff.after, diff.after.cells[first.golden, first.model])
                    why = [line((f"Prompts: as for {title}, above.", "muted"))]
                blocks.append([*_change_lines(diff, change), *map(_indented, why)])
        blocks.append(total_lines(diff, model))
    return paragraphs(*blocks, [line(*tally_spans(diff))])


def _run_heading(label: str, run: Run) -> list[Line]:
    about = f"  {run.agent}, {ago(run.started_at)}  "
    return [
        labelled(label, (run.id, "accent"), (about, "muted"), run_span(run), width=7),
        labelled("", (played_on(run), "muted"), width=7),
    ]


def _change_lines(diff: RunDiff, change: Change) -> list[Line]:
    lines = [line(kind_span(change.kind), "  ", (change.golden, "strong"))]
    for label, cell in (("before", change.before), ("after", change.after)):
        if cell and not (change.kind == diffs.STILL_BROKEN and label == "before"):
            lines.append(labelled(f"  {label}", *outcome_spans(cell), width=9))
    return [*lines, *map(_indented, chance_lines(diff, change))]


def chance_lines(diff: RunDiff, change: Change) -> list[Line]:
    """Whether its change is beyond chance, and its earlier run if that is not the diff's."""
    lines = [line(*change_in_rate(change.difference))] if change.difference else []
    if (source := change.before_run) is not diff.before:
        words = f"Before is {source.id}, {ago(source.started_at)}: the last run that has it."
        lines.append(line((words, "muted")))
    return lines


def total_lines(diff: RunDiff, model: str) -> list[Line]:
    """Only when it is beyond chance: changes that may each be luck can be too many to be so."""
    if (total := diff.totals.get(model)) is None or not total.is_beyond_chance:
        return []
    return [line((f"{ALL_GOLDENS} ", "strong"), *change_in_rate(total))]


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
