"""The words and marks for what changed between two runs."""

from pinecall_tui.core import diffs
from pinecall_tui.core.diffs import RunDiff
from pinecall_tui.views.lines import Span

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
