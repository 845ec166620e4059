"""Runs of goldens: each as a matrix of goldens by models, the keys that play more, and specs."""

import functools
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical

from pinecall_tui import sync
from pinecall_tui.actions.agents.choose import known_agents
from pinecall_tui.actions.runs.request import RunRequest, broken_again
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import ago
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.links import Link, links_of_run
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs import RUNNING, AgentProcess, Cell, Run
from pinecall_tui.models.targets import CallTarget, RunTarget
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.goldens.cell_screen import CellScreen
from pinecall_tui.screens.goldens.diff_screen import show_diff
from pinecall_tui.screens.goldens.run_list import RunList
from pinecall_tui.screens.goldens.runner import RunStarter
from pinecall_tui.screens.goldens.start_dialog import ask_agents, ask_to_play_all, ask_what_to_play
from pinecall_tui.screens.specs.save_dialog import save_as_golden
from pinecall_tui.screens.specs.tab import SpecsTab
from pinecall_tui.store.runs import RUN_LIST
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Span
from pinecall_tui.views.runs.marks import cell_span, column_figures, model_titles, played_on
from pinecall_tui.views.runs.page import cell_lines, goldens_matching, run_lines
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.matrix import Grid, Matrix
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.rows import RowList

_RUNS, _LOGS = "runs", "the logs of the listed runs"
_POLL_S = 30
# Each read is of whole runs, so a burst of changes makes one.
_COALESCE_S = 0.5
_TOTALS = ("held", "latency", "cost")
RUNS_TAB, SPECS_TAB = range(2)
_ONLY_IN_TAB = {
    **dict.fromkeys(("diff", "watch", "mark"), RUNS_TAB),
    **dict.fromkeys(
        ("run_all", "stop_specs", "open_call", "save_golden", "older", "newer"), SPECS_TAB
    ),
}


class GoldensScreen(Frame):
    # Stacked, there is room for two panes: the list folds to its one run while the matrix is used.
    DEFAULT_CSS = """
    GoldensScreen #notes { height: 6; display: none; }
    GoldensScreen.-in-run > #panes > .list { height: 3; }
    GoldensScreen.-in-run #notes { display: block; }
    GoldensScreen.-wide > #panes > #runs { width: 3fr; max-width: 64; height: 1fr; }
    GoldensScreen.-wide #notes { height: 1fr; display: block; }
    GoldensScreen.-wide Matrix { height: auto; min-height: 8; max-height: 70%; }
    GoldensScreen #specs, GoldensScreen #conversation { display: none; }
    GoldensScreen.-specs #specs, GoldensScreen.-specs #conversation { display: block; }
    GoldensScreen.-specs #runs, GoldensScreen.-specs #run { display: none; }
    GoldensScreen.-wide > #panes > #specs { max-width: 76; }
    """
    BINDINGS = [
        bind("goldens.run", "r", "Run the goldens that you pick, or this spec", footer="run"),
        bind("specs.run-all", "a", "Run every spec in the list", footer="all"),
        bind("specs.stop", "x", "Stop the specs, and hang up", footer="stop", action="stop_specs"),
        bind("specs.save-golden", "s", "Save the conversation as a golden", footer="save golden"),
        bind("specs.open-call", "o", "Open the spec's call", footer="call"),
        bind("specs.older", "h,left", "The spec's result before this one", footer="older"),
        bind("specs.newer", "l,right", "The spec's result after this one"),
        bind("goldens.run-broken", "R", "Play the broken ones again", footer="broken again"),
        bind("goldens.diff", "D", "Diff with the run before, or the marked runs", footer="diff"),
        bind("goldens.watch", "W", "Watch: play again on every save", footer="watch"),
        bind("goldens.mark", "space", "Mark the run, to diff any two", footer="mark"),
        bind("goldens.copy", "y", "Copy the run's id, golden's name or spec's path", footer="copy"),
    ]
    SEARCH_HINT = "a golden, a spec, a model, an agent, an outcome or a run's id"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = RowList(self._show_run, self._open_run, id="runs", classes="list")
        self.matrix = Matrix(self._moved_in_matrix, self._open_cell)
        self.notes = Page(id="notes")
        self.notes.can_focus = False
        self.list = RunList(context, self.rows)
        self.starter = RunStarter(context, self.point_at)
        self.specs = SpecsTab(context)
        self._goldens: list[str] = []
        # The golden and model that the user went to, kept from run to run.
        self._place: tuple[str, str] | None = None
        self._last_requests: dict[tuple[str, str], RunRequest] = {}
        context.feed_listeners.append(self._hear)
        context.keep_fresh(_RUNS, self._pull_runs, _POLL_S)

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield Vertical(self.matrix, self.notes, id="run", classes="detail")
        yield self.specs.rows
        yield self.specs.page

    @property
    def tab_count(self) -> int:
        return 2

    @property
    def env_in_view(self) -> str:
        return self.session.env if self.tab == SPECS_TAB else super().env_in_view

    def links(self) -> list[Link]:
        return links_of_run(self.run) if self.tab == RUNS_TAB else []

    def show_target(self, target: RunTarget) -> None:
        self.show_tab(RUNS_TAB)
        self.point_at(target.id)

    @property
    def first_pane(self) -> RowList:
        return self.specs.rows if self.tab == SPECS_TAB else self.rows

    def show_tab(self, index: int) -> None:
        self.tab = index
        self.set_class(index == SPECS_TAB, "-specs")
        self.remove_class("-in-run")
        self.set_focus(self.first_pane)
        self.on_screen_resume()
        self.reload()

    def on_screen_resume(self) -> None:
        if self.tab == SPECS_TAB:
            self.specs.read_files()

    def _pull_runs(self, sync_context: SyncContext) -> bool:
        is_first = sync_context.store.fetched_at(RUN_LIST, env := self.env_in_view) is None
        return sync.runs.pull_runs(sync_context, env) or is_first

    def _hear(self, heard: events.Heard) -> None:
        if heard.entry.get("type") != "run.changed" or heard.env != self.env_in_view:
            return
        if (heard.entry.get("data") or {}).get("run") not in self.starter.playing:
            self.context.with_sync(lambda live_sync: live_sync.nudge(_RUNS, after_s=_COALESCE_S))

    @property
    def run(self) -> Run:
        if (run := self.list.run) is None:
            raise Problem("There is no run here.")
        return run

    @property
    def cell(self) -> Cell | None:
        if (run := self.list.run) is None or not self._goldens:
            return None
        return _cell_at(run, self._goldens[self.matrix.row], run.models[self.matrix.column])

    def point_at(self, run_id: str) -> None:
        self.list.awaited = run_id
        if self.is_mounted:
            if self.search_text:
                self.clear_search()
            self.reload()

    def reload(self) -> None:
        if self.tab == SPECS_TAB:
            self.specs.show(self.search_text.strip())
        else:
            self.list.show(self.env_in_view, self.search_text.strip(), self.starter.playing)
            self.rows.set_caption(*self._age_spans())
            self._show_run()
        going = len(self.specs.runner.plays)
        specs = f"Specs ◌ {going}" if going else "Specs"
        runs = f"Runs {len(self.list.runs)}" if self.tab == RUNS_TAB else "Runs"
        self.first_pane.set_tabs([runs, specs], self.tab)

    def _age_spans(self) -> list[Span]:
        if self.context.status.state == events.LIVE:
            return []
        read_at = self.context.store.fetched_at(RUN_LIST, self.env_in_view)
        return [(f"as read {ago(read_at)}" if read_at else "not read yet", "warn")]

    def scope_changed(self) -> None:
        self.list.forget_place()
        self.context.with_sync(lambda live_sync: live_sync.nudge(_RUNS))

    def _show_run(self) -> None:
        run = self.list.run
        goldens = self._goldens = goldens_matching(run, self.search_text) if run else []
        self.matrix.set_title(f"{run.agent} · {run.id}" if run else "")
        self.matrix.set_caption((played_on(run) if run else "", "muted"))
        if run is None:
            self.matrix.show(Grid(), (0, 0))
        else:
            self.matrix.show(_grid_of(run, goldens), self._cursor_in(run))
            self._read_logs(run)
        self._show_notes()
        self.paint_bars()

    def _cursor_in(self, run: Run) -> tuple[int, int]:
        golden, model = self._place or ("", "")
        return (
            self._goldens.index(golden) if golden in self._goldens else 0,
            run.models.index(model) if model in run.models else 0,
        )

    def _read_logs(self, in_view: Run) -> None:
        """Each batch that is read causes a reload, which asks for the next batch."""
        listed = sorted(self.list.runs, key=lambda run: run.id != in_view.id)
        unread = [
            run.id for run in listed if run.has_unread_calls and run.id not in self.starter.playing
        ]
        if unread and self.session.config.prefetch_calls:
            self.context.keep_fresh(
                _LOGS, lambda sync_context: sync.run_details.pull_some_logs(sync_context, unread)
            )

    def _moved_in_matrix(self) -> None:
        if cell := self.cell:
            self._place = (cell.golden, cell.model)
        self._show_notes()

    def _show_notes(self) -> None:
        """Of the cell while the matrix is used, else of the run."""
        run, cell = self.list.run, self.cell if self.focused is self.matrix else None
        self.set_class(cell is not None, "-in-run")
        # With no matrix to show, the notes are all that there is to read.
        self.notes.styles.display = "block" if run and not run.cells else None
        if run and cell:
            self.notes.set_title(f"{cell.golden} · {cell.model}")
            self.notes.show(cell_lines(run, cell, cell.play_to_show), (cell.golden, cell.model))
        else:
            self.notes.set_title("")
            self.notes.show(
                run_lines(run, self.list.changes_of(run.id)) if run else [], run and run.id
            )

    def on_descendant_focus(self) -> None:
        self._show_notes()

    def _open_run(self) -> None:
        if self.list.toggle_fold():
            self.reload()
            return
        self.set_focus(self.matrix)
        self._show_notes()

    def _open_cell(self) -> None:
        if cell := self.cell:
            self.app.push_screen(CellScreen(self.context, self.run, cell))

    def default_message(self) -> Span | None:
        run = self.list.run
        return (run.error, "warn") if run and run.error and self.tab == RUNS_TAB else None

    def applies(self, action: str) -> bool:
        return _ONLY_IN_TAB.get(action, self.tab) == self.tab and self.specs.applies(action)

    def why_not(self, action: str) -> str | None:
        if not self.applies(action):
            return None
        if self.tab == SPECS_TAB:
            return self.specs.why_not(action)
        run = self.list.run
        if action in ("run_broken", "diff", "mark", "copy") and run is None:
            return "There is no run here."
        if action == "run_broken" and run and not run.has_broken:
            return "Nothing broke in this run."
        if action not in ("run", "run_broken", "watch"):
            return None
        if action == "watch" and self.starter.is_watching:
            return None
        if self.env_in_view != self.session.env:
            return f"This run is in {self.env_in_view}. To play there, choose it with @ first."
        if self.context.status.state == events.OFFLINE:
            return "A run needs the gateway, and is never queued."
        return self.session.identity.lacks("evals")

    def _ask(self, agents: list[str], *, to_watch: bool) -> None:
        env, begin = self.session.env, self.starter.watch if to_watch else self.starter.start

        def chosen(request: RunRequest, process: AgentProcess) -> None:
            self._last_requests[request.agent, env] = request
            begin(request, process)

        def ask(picked: Sequence[str]) -> None:
            if len(picked) > 1:
                ask_to_play_all(self.context, picked, begin)
                return
            last = self._last_requests.get((picked[0], env), RunRequest(picked[0], env))
            ask_what_to_play(self.context, last, chosen, to_watch=to_watch)

        near = self.list.run.agent if self.list.run else None
        # Production is confirmed one agent at a time.
        ask_agents(self.context, agents, near, ask, offers_all=not to_watch and env != PRODUCTION)

    def _agents_in_view(self) -> list[str]:
        if self.session.agent:
            return [self.session.agent]
        own = self.context.session.project.agents()
        return own or sorted({*known_agents(self.session), *(r.agent for r in self.list.runs)})

    def action_run(self) -> None:
        if self.tab == RUNS_TAB:
            self._ask(self._agents_in_view(), to_watch=False)
        elif self.specs.selected:
            self.specs.play([self.specs.selected])

    def action_run_all(self) -> None:
        self.specs.play(self.specs.listed)

    def action_stop_specs(self) -> None:
        self.specs.runner.stop()
        self.reload()

    def action_save_golden(self) -> None:
        if result := self.specs.result:
            save_as_golden(self.context, result)

    def action_open_call(self) -> None:
        if (result := self.specs.result) and result.call:
            self.context.open(CallTarget(result.call, result.env))

    def action_older(self) -> None:
        self.specs.step_back(1)

    def action_newer(self) -> None:
        self.specs.step_back(-1)

    def action_watch(self) -> None:
        if self.starter.is_watching:
            self.starter.stop_watching()
        elif own := list(filter(self.context.pool.starts_here, self._agents_in_view())):
            self._ask(own, to_watch=True)
        else:
            raise Problem("There is no agent's code here to watch. Open the app in its project.")

    def action_run_broken(self) -> None:
        if self.tab == SPECS_TAB:
            self.specs.play(self.specs.failed)
            return
        request = broken_again(self.run)
        with_process(self.context, request.agent, functools.partial(self.starter.start, request))

    def action_mark(self) -> None:
        self.list.toggle_mark(self.run)
        self.reload()

    def action_diff(self) -> None:
        show_diff(self.context, *self.list.runs_to_diff(self.run))

    def action_copy(self) -> None:
        if self.tab == SPECS_TAB and (spec := self.specs.selected):
            self.context.copy(str(spec.path), "the spec's path")
        elif self.focused is self.matrix and (cell := self.cell):
            self.context.copy(cell.golden, "the golden's name")
        else:
            self.context.copy(self.run.id, "the run's id")


def _cell_at(run: Run, golden: str, model: str) -> Cell:
    """Another client's run does not say what it has yet to play."""
    missing = Outcome.QUEUED if run.status == RUNNING else Outcome.NOT_PLAYED
    return run.cells.get((golden, model)) or Cell(golden, model, missing=missing)


def _grid_of(run: Run, goldens: list[str]) -> Grid:
    totals = zip(*(column_figures(run, model) for model in run.models), strict=True)
    return Grid(
        goldens,
        model_titles(run.models),
        lambda row, column: cell_span(_cell_at(run, goldens[row], run.models[column])),
        list(zip(_TOTALS, totals, strict=False)),
    )
