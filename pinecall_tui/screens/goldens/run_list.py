"""The Goldens screen's list of runs, each with what changed since the one before."""

from collections.abc import Callable, Mapping

from pinecall_tui.actions.runs.compare import count_changes, stored_runs_before
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.runs.run import Run
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.runs import RUN_LIST, list_summaries, run_by_id
from pinecall_tui.views.columns import Sort
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.views.runs.diff import change_spans
from pinecall_tui.views.runs.page import goldens_matching
from pinecall_tui.views.runs.rows import ListedRun, proof_id, run_columns
from pinecall_tui.widgets.table import Table


class RunList:
    def __init__(
        self, context: AppContext, on_move: Callable[[], object], on_open: Callable[[], object]
    ) -> None:
        self._context = context
        self.rows: Table[ListedRun] = Table(on_move, on_open, id="runs", classes="list")
        self.runs: list[RunSummary] = []
        self._has_place = False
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

    @property
    def run(self) -> Run | None:
        if not self._has_place or (row := self.rows.selected) is None:
            return None
        listed = row.run
        if self._whole is None or self._whole.id != listed.id:
            self._whole = self._playing.get(listed.id) or run_by_id(self._context.store, listed.id)
        return self._whole

    def show(self, env: str, search: str, playing: Mapping[str, Run]) -> None:
        """Our own runs come from `playing`: only it knows that one has more parts to start."""
        store, session = self._context.store, self._context.session
        selected = self.rows.selected if self._has_place else None
        if self.awaited and (awaited := run_by_id(store, self.awaited)):
            summary = RunSummary.of(awaited)
            selected, self.awaited = ListedRun(summary, summary), None
            self._unfolded.add(proof_id(selected.run))
        found = list_summaries(store, env, session.agent)
        if any(map(proof_id, found)):
            # A proof's many runs take one row, and must not push the tests off the list.
            tests = list_summaries(store, env, session.agent, only_tests=True)
            found = list({run.id: run for run in found + tests}.values())
        if selected and selected.run.id not in {run.id for run in found}:
            found += map(RunSummary.of, filter(None, [run_by_id(store, selected.run.id)]))
        self._playing, self._whole = playing, None
        self._all = [RunSummary.of(playing[run.id]) if run.id in playing else run for run in found]
        self.runs = [run for run in self._all if not search or goldens_matching(run, search)]
        self._changes = {}
        with_agent = len({run.agent for run in self.runs}) > 1
        listed = self._folded(self.runs)
        keys = [row.key for row in listed]
        self._has_place = True
        self.rows.show_rows(
            listed,
            run_columns(self.changes_of, self.marked, with_agent=with_agent),
            lambda row: row.key,
            sort=Sort("age"),
            select=selected.key if selected and selected.key in keys else next(iter(keys), None),
            empty=_empty_lines(search, is_read=store.fetched_at(RUN_LIST, env) is not None),
        )

    def _folded(self, runs: list[RunSummary]) -> list[ListedRun]:
        together: dict[str, list[RunSummary]] = {}
        for run in runs:
            together.setdefault(proof_id(run) or run.id, []).append(run)
        rows = []
        for key, own in together.items():
            head, is_open = own[0], key in self._unfolded
            rows.append(ListedRun(head, head, tuple(own) if proof_id(head) else (), is_open))
            if is_open:
                rows += (ListedRun(run, head) for run in own)
        return rows

    def toggle_fold(self) -> bool:
        """False when the cursor is not on a proof's row."""
        if (row := self.rows.selected) is None or not row.folded:
            return False
        self._unfolded ^= {row.key}
        return True

    def forget_place(self) -> None:
        self.runs, self.marked, self._has_place = [], [], False

    def changes_of(self, run_id: str) -> list[Span]:
        """Worked out only for the rows that are drawn."""
        if run_id not in self._changes:
            run = next(run for run in self._all if run.id == run_id)
            self._changes[run_id] = change_spans(count_changes(self._context.store, run))
        return self._changes[run_id]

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
    how = (
        f"{key_name('goldens.run', 'r')} plays the project's goldens and the approved cases, "
        "on the models that you pick."
    )
    return [line(("No run yet.", "strong")), line((how, "muted"))]
