"""Runs as rows of a table. The runs of a proof or a shrink fold into one row."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from pinecall_tui.core.text import age, count
from pinecall_tui.models.runs.run import RUNNING, SHRINK
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.views.columns import Column
from pinecall_tui.views.legend import legend
from pinecall_tui.views.lines import Span
from pinecall_tui.views.runs.marks import run_span

RUNS_LEGEND = legend(
    {
        ("▲2 ▼1", "plain"): "Goldens that were fixed, and that broke, since the run before",
        ("+7 -2", "plain"): "Goldens that were added, and left out, since the run before",
        ("?3", "warn"): "Goldens that could not be compared with the run before",
        ("▸ ▾", "accent"): "The runs of a proof or a shrink, folded into one row or unfolded",
        ("●", "key"): "Marked, to diff with another",
        ("· ○", "muted"): "Waiting for its turn to play",
        ("declared", "muted"): "The agent's own model, when the run named no other",
        ("‹ ›", "key"): "More models lie to that side",
    }
)


@dataclass(frozen=True)
class ListedRun:
    run: RunSummary
    # What it sorts by: a proof's newest run, so that the others stay under its row.
    head: RunSummary
    # Of the row that stands for a proof: all its runs, of which `run` is the newest.
    folded: tuple[RunSummary, ...] = ()
    is_open: bool = False

    @property
    def key(self) -> str:
        return proof_id(self.run) if self.folded else self.run.id


def proof_id(run: RunSummary) -> str:
    return run.setup.proof.id if run.setup and run.setup.proof else ""


def result_spans(row: ListedRun) -> list[Span]:
    if not row.folded:
        return [("  ", "plain"), run_span(row.run)] if proof_id(row.run) else [run_span(row.run)]
    going, done = ("shrinking", "shrink") if row.run.purpose == SHRINK else ("proving", "proof")
    kind = going if any(run.status == RUNNING for run in row.folded) else done
    return [(f"{'▾' if row.is_open else '▸'} {kind}", "accent")]


def run_columns(
    changes_of: Callable[[str], Sequence[Span]], marked: Collection[str], *, with_agent: bool
) -> list[Column[ListedRun]]:
    def changed(row: ListedRun) -> list[Span]:
        run = row.run
        if row.folded and run.setup and run.setup.proof:
            runs = count(len(row.folded), "run")
            return [(run.setup.proof.label, "plain"), (f"  {runs}", "muted")]
        purpose: list[Span] = [(f"{run.purpose}  ", "muted")] if run.purpose else []
        return [*purpose, *changes_of(run.id)]

    columns: list[Column[ListedRun]] = [
        Column("", lambda row: ("●" * (row.run.id in marked), "key")),
        Column(
            "result", result_spans, lambda row: (not row.head.has_broken, row.head.has_held), 18
        ),
        Column("agent", lambda row: row.run.agent, lambda row: row.head.agent, 16),
        Column("changed", changed, grows_from=8, min_width=24, is_measured=False),
        Column(
            "age",
            lambda row: (age(row.run.started_at), "muted"),
            lambda row: -row.head.started_at,
            is_number=True,
        ),
    ]
    is_shown = {"": bool(marked), "agent": with_agent}
    return [column for column in columns if is_shown.get(column.title, True)]
