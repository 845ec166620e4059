"""The Goldens screen's list of runs, each with what changed since the one before."""

from collections.abc import Mapping
from dataclasses import dataclass

from pinecall_tui.actions.runs.compare import count_changes, stored_runs_before
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.run_summary import RunSummary
from pinecall_tui.models.runs import Run
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.runs import RUN_LIST, list_summaries, run_by_id
from pinecall_tui.views.lines import Line, Span, line, width_of
from pinecall_tui.views.runs.diff import change_spans
from pinecall_tui.views.runs.page import goldens_matching, proof_row, run_row
from pinecall_tui.widgets.rows import RowList

_WIDEST_AGENT = 16


@dataclass(frozen=True)
class _Row:
    run: RunSummary
    # Of the row that stands for a proof: all its runs, of which `run` is the newest.
    folded: tuple[RunSummary, ...] = ()

    @property
    def key(self) -> str:
        return _proof_id(self.run) if self.folded else self.run.id


def _proof_id(run: RunSummary) -> str:
    return run.setup.proof.id if run.setup and run.setup.proof else ""


class RunList:
    def __init__(self, context: AppContext, rows: RowList) -> None:
        self._context, self._rows = context, rows
        self.runs: list[RunSummary] = []
        self._listed: list[_Row] = []
        # The ids of the proofs whose runs are listed.
        self._unfolded: set[str] = set()
        # Ids, at most two.
        self.marked: list[str] = []
        # A run to put the cursor on, as soon as the store has it.
        self.awaited: str | None = None
        self._playing: Mapping[str, Run] = {}
        # The one run that is kept whole: the last that was under the cursor.
        self._whole: Run | None = None
        self._all: list[RunSummary] = []
        self._changes: dict[str, list[Span]] = {}
        self._agent_width = 0

    @property
    def run(self) -> Run | None:
        if (row := self._rows.at_cursor(self._listed)) is None:
            return None
        listed = row.run
        if self._whole is None or self._whole.id != listed.id:
            self._whole = self._playing.get(listed.id) or run_by_id(self._context.store, listed.id)
        return self._whole

    def show(self, env: str, search: str, playing: Mapping[str, Run]) -> None:
        """Our own runs come from `playing`: only it knows that one has more parts to start."""
        store, session = self._context.store, self._context.session
        selected = self._rows.at_cursor(self._listed)
        if self.awaited and (awaited := run_by_id(store, self.awaited)):
            selected, self.awaited = _Row(RunSummary.of(awaited)), None
            self._unfolded.add(_proof_id(selected.run))
        found = list_summaries(store, env, session.agent)
        if any(map(_proof_id, found)):
            # A proof's many runs take one row, and must not push the tests off the list.
            tests = list_summaries(store, env, session.agent, only_tests=True)
            found = list({run.id: run for run in found + tests}.values())
        if selected and selected.run.id not in {run.id for run in found}:
            found += map(RunSummary.of, filter(None, [run_by_id(store, selected.run.id)]))
        self._playing, self._whole = playing, None
        self._all = [RunSummary.of(playing[run.id]) if run.id in playing else run for run in found]
        self.runs = [run for run in self._all if not search or goldens_matching(run, search)]
        self._changes = {}
        agents = {run.agent for run in self.runs}
        widest = min(max(map(width_of, agents), default=0), _WIDEST_AGENT)
        self._agent_width = widest if len(agents) > 1 else 0
        self._listed = self._folded(self.runs)
        keys = [row.key for row in self._listed]
        cursor = keys.index(selected.key) if selected and selected.key in keys else 0
        empty = _empty_lines(search, is_read=store.fetched_at(RUN_LIST, env) is not None)
        self._rows.show(len(self._listed), self._row, cursor=cursor, empty=empty)

    def _folded(self, runs: list[RunSummary]) -> list[_Row]:
        together: dict[str, list[RunSummary]] = {}
        for run in runs:
            together.setdefault(_proof_id(run) or run.id, []).append(run)
        rows = []
        for key, own in together.items():
            rows.append(_Row(own[0], tuple(own) if _proof_id(own[0]) else ()))
            if key in self._unfolded:
                rows += map(_Row, own)
        return rows

    def toggle_fold(self) -> bool:
        """False when the cursor is not on a proof's row."""
        if (row := self._rows.at_cursor(self._listed)) is None or not row.folded:
            return False
        self._unfolded ^= {row.key}
        return True

    def forget_place(self) -> None:
        self.runs, self._listed, self.marked = [], [], []

    def changes_of(self, run_id: str) -> list[Span]:
        """Worked out only for the rows that are drawn."""
        if run_id not in self._changes:
            run = next(run for run in self._all if run.id == run_id)
            self._changes[run_id] = change_spans(count_changes(self._context.store, run))
        return self._changes[run_id]

    def _row(self, index: int, width: int) -> list[Span]:
        row = self._listed[index]
        run = row.run
        mark: list[Span] = [("● " if run.id in self.marked else "  ", "key")] if self.marked else []
        if row.folded:
            is_open = row.key in self._unfolded
            return mark + proof_row(row.folded, width - 2 * len(mark), is_open=is_open)
        if _proof_id(run):
            mark.append(("  ", "plain"))
        return mark + run_row(
            run, self.changes_of(run.id), width - 2 * len(mark), self._agent_width
        )

    def toggle_mark(self, run: Run) -> None:
        rest = [run_id for run_id in self.marked if run_id != run.id]
        self.marked = rest if run.id in self.marked else [*rest[-1:], run.id]

    def runs_to_diff(self, run: Run) -> list[Run]:
        """As `show_diff` takes them: the two marked, one marked and this, or those before this."""
        store = self._context.store
        pair = [marked for run_id in self.marked if (marked := run_by_id(store, run_id))]
        if len(pair) == 1 and pair[0].id != run.id:
            pair.append(run)
        if len(pair) == 2:
            return sorted(pair, key=lambda candidate: candidate.started_at)
        if not (earlier := stored_runs_before(store, run)):
            raise Problem("No earlier run compares with this one. Mark any two to diff them.")
        return [earlier[0], run, *earlier[1:]]


def _empty_lines(search: str, *, is_read: bool) -> list[Line]:
    if not is_read:
        return [line(("The runs have yet to be read from the gateway.", "muted"))]
    if search:
        return [line(("Nothing matches.", "strong"))]
    how = "r plays the project's goldens and the approved cases, on the models that you pick."
    return [line(("No run yet.", "strong")), line((how, "muted"))]
