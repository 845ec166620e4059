"""The Goldens screen's Runs tab: the runs kept fresh, and the keys that play more."""

import functools
from collections.abc import Sequence

from pinecall_tui import sync
from pinecall_tui.actions.agents.choose import known_agents
from pinecall_tui.actions.runs.compare import cell_sides
from pinecall_tui.actions.runs.request import RunRequest, broken_again
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import ago
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.runs.run import AgentProcess, Run
from pinecall_tui.screens import compare, goldens
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.goldens.run_list import RunList
from pinecall_tui.screens.goldens.run_pane import RunPane
from pinecall_tui.screens.goldens.runner import RunStarter
from pinecall_tui.store.runs import RUN_LIST
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Span

_RUNS, _LOGS = "runs", "the logs of the listed runs"
_POLL_S = 30
# Each read is of whole runs, so a burst of changes makes one.
_COALESCE_S = 0.5


class RunsTab:
    def __init__(self, screen: Frame, starter: RunStarter) -> None:
        self._screen, self._starter = screen, starter
        self._context, self._session = screen.context, screen.session
        self.list = RunList(self._context, self._show_run, self._open_run)
        self.rows = self.list.rows
        self.pane = RunPane(self._context.store, self._open_cell)
        self._last_requests: dict[tuple[str, str], RunRequest] = {}
        self._context.feed_listeners.append(self._hear)

    def keep_fresh(self) -> None:
        self._context.keep_fresh(_RUNS, self._pull_runs, _POLL_S)

    def _pull_runs(self, sync_context: SyncContext) -> bool:
        is_first = sync_context.store.fetched_at(RUN_LIST, env := self._screen.env_in_view) is None
        return sync.runs.pull_runs(sync_context, env) or is_first

    def _hear(self, heard: events.Heard) -> None:
        if heard.entry.get("type") != "run.changed" or heard.env != self._screen.env_in_view:
            return
        if (heard.entry.get("data") or {}).get("run") not in self._starter.playing:
            self._context.with_sync(lambda live_sync: live_sync.nudge(_RUNS, after_s=_COALESCE_S))

    def scope_changed(self) -> None:
        self.list.forget_place()
        self.pane.marks.marked = []
        self._context.with_sync(lambda live_sync: live_sync.nudge(_RUNS))

    @property
    def run(self) -> Run:
        if (run := self.list.run) is None:
            raise Problem("There is no run here.")
        return run

    def show(self, search: str) -> None:
        self.list.show(self._screen.env_in_view, search, self._starter.playing)
        self.rows.set_caption(*self._age_spans())
        self._show_run()

    def _age_spans(self) -> list[Span]:
        if self._context.status.state == events.LIVE:
            return []
        read_at = self._context.store.fetched_at(RUN_LIST, self._screen.env_in_view)
        return [(f"as read {ago(read_at)}" if read_at else "not read yet", "warn")]

    def _show_run(self) -> None:
        run = self.list.run
        self.pane.show(run, self.list.changes_of(run.id) if run else [], self._screen.search_text)
        if run:
            listed = sorted(self.list.runs, key=lambda other: other.id != run.id)
            self.read_logs([other.id for other in listed if other.has_unread_calls])
        self._screen.paint_bars()

    def read_logs(self, run_ids: Sequence[str]) -> None:
        """Each batch that is read causes a reload, which asks for the next batch."""
        unread = [run_id for run_id in run_ids if run_id not in self._starter.playing]
        if unread and self._session.config.prefetch_calls:
            self._context.keep_fresh(
                _LOGS, lambda sync_context: sync.run_details.pull_some_logs(sync_context, unread)
            )

    def _open_run(self) -> None:
        if self.list.toggle_fold():
            self._screen.reload()
            return
        self._screen.set_focus(self.pane.matrix)
        self.pane.show_notes()

    def _open_cell(self) -> None:
        if cell := self.pane.cell:
            self._context.app.push_screen(
                goldens.cell_screen.CellScreen(self._context, self.run, cell)
            )

    def why_not(self, action: str) -> str | None:
        run, env = self.list.run, self._screen.env_in_view
        if action in ("run_broken", "diff", "mark", "copy") and run is None:
            return "There is no run here."
        if action == "run_broken" and run and not run.has_broken:
            return "Nothing broke in this run."
        if action not in ("run", "run_broken", "watch"):
            return None
        if action == "watch" and self._starter.is_watching:
            return None
        if env != self._session.env:
            return (
                f"This run is in {env}. To play there, choose it with "
                f"{key_name('app.scope', '@')} first."
            )
        return self._starter.why_not_started()

    def _ask(self, agents: Sequence[str], *, to_watch: bool) -> None:
        env, begin = self._session.env, self._starter.watch if to_watch else self._starter.start

        def chosen(request: RunRequest, process: AgentProcess) -> None:
            self._last_requests[request.agent, env] = request
            begin(request, process)

        def ask(picked: Sequence[str]) -> None:
            if len(picked) > 1:
                goldens.start_dialog.ask_to_play_all(self._context, picked, begin)
                return
            last = self._last_requests.get((picked[0], env), RunRequest(picked[0], env))
            goldens.start_dialog.ask_what_to_play(self._context, last, chosen, to_watch=to_watch)

        near = self.list.run.agent if self.list.run else None
        # Production is confirmed one agent at a time.
        goldens.start_dialog.ask_agents(
            self._context, agents, near, ask, offers_all=not to_watch and env != PRODUCTION
        )

    def _agents_in_view(self) -> Sequence[str]:
        if self._session.agent:
            return [self._session.agent]
        with_runs = (run.agent for run in self.list.runs)
        return self._session.project.agents() or sorted({*known_agents(self._session), *with_runs})

    def play_selected(self) -> None:
        self._ask(self._agents_in_view(), to_watch=False)

    def play_broken(self) -> None:
        request = broken_again(self.run)
        with_process(self._context, request.agent, functools.partial(self._starter.start, request))

    def toggle_watch(self) -> None:
        if self._starter.is_watching:
            self._starter.stop_watching()
        elif own := list(filter(self._context.pool.starts_here, self._agents_in_view())):
            self._ask(own, to_watch=True)
        else:
            raise Problem("There is no agent's code here to watch. Open the app in its project.")

    def toggle_mark(self) -> None:
        if place := self.pane.place_in_use:
            self.pane.marks.toggle(place)
            self._context.message = None
        else:
            self.list.toggle_mark(self.run)

    def diff(self) -> None:
        """Of cells, in a matrix while one is marked. Otherwise of runs."""
        context, place = self._context, self.pane.place_in_use
        if place and self.pane.marks.marked:
            read = functools.partial(cell_sides, context.store, self.pane.marks.pair(place))
            context.app.push_screen(compare.screen.CompareScreen(context, read))
        else:
            goldens.diff_screen.show_diff(context, *self.list.runs_to_diff(self.run))

    def copy(self) -> None:
        if cell := self.pane.cell_in_use:
            self._context.copy(cell.golden, "the golden's name")
        else:
            self._context.copy(self.run.id, "the run's id")
