"""Each case's newest replay, read in the background so that no key waits for a run's parsing."""

from collections.abc import Callable
from functools import partial

from pinecall_tui import store, sync
from pinecall_tui.actions.background import Background, run_in_thread
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.replays import Replay
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.runs.run import RUNNING
from pinecall_tui.models.settings.versions import Settings
from pinecall_tui.project.sources import code_saved_at
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.cases.replay import Since, replay_lines, replay_mark
from pinecall_tui.views.lines import Line, Span

_SETTINGS_EVERY_S = 5
# The replays by case id, and the settings by agent.
_Snapshot = tuple[dict[str, Replay], dict[str, Settings | None]]


class ReplayTracker:
    """Call it on the front's own thread, where it also calls `on_change`."""

    def __init__(
        self, background: Background, on_change: Callable[[], object], is_busy: Callable[[], bool]
    ) -> None:
        """`is_busy` says that the front has work in progress, which follows its own run."""
        self._background, self._session = background, background.session
        self._on_change, self._is_busy = on_change, is_busy
        self.by_case: dict[str, Replay] = {}
        self._settings: dict[str, Settings | None] = {}
        self._stamps: tuple[object, object] | None = None
        self._is_reading = False
        self._code_saved_at: dict[str, float] = {}

    def refresh(self) -> None:
        """Cheap when nothing was written."""
        if self._is_reading:
            return
        state, cache = self._session.store.state, self._session.store.cache
        previous, stamps = self._stamps, (state.stamp(), cache.stamp() if self.by_case else None)
        if stamps == previous:
            return
        self._stamps, self._is_reading = stamps, True
        has_new_runs = previous is None or previous[0] != stamps[0]

        def fail(error: Exception) -> None:
            # The next refresh reads what this one missed.
            self._stamps, self._is_reading = previous, False
            raise error

        run_in_thread(
            self._background.post, lambda: self._read(has_new_runs=has_new_runs), self._apply, fail
        )

    def watch_settings(self) -> None:
        """Check now, and every few seconds, whether the settings or the code have changed."""
        if self._settings:
            self._background.keep_fresh("what replays played on", self._pull, _SETTINGS_EVERY_S)

    def mark(self, case: Case) -> Span | None:
        replay = self.by_case.get(case.id)
        return replay_mark(replay, self._since(case)) if replay else None

    def lines(self, case: Case) -> list[Line]:
        replay = self.by_case.get(case.id)
        return replay_lines(replay, self._since(case)) if replay else []

    def _since(self, case: Case) -> Since:
        return Since(self._settings.get(case.agent), self._code_saved_at.get(case.agent, 0.0))

    def _read(self, *, has_new_runs: bool) -> _Snapshot:
        files, replays = self._session.store, self.by_case
        if has_new_runs:
            replays = store.replays.newest_replays(files, replays)
        agents = {replay.run.agent for replay in replays.values()}
        return replays, {agent: store.settings.cached_settings(files, agent) for agent in agents}

    def _apply(self, snapshot: _Snapshot) -> None:
        has_changed = snapshot != (self.by_case, self._settings)
        has_new_agents = snapshot[1].keys() != self._settings.keys()
        self.by_case, self._settings = snapshot
        self._is_reading = False
        if has_new_agents:
            self.watch_settings()
        if has_changed:
            self._on_change()
        self.refresh()

    def _pull(self, context: SyncContext) -> bool:
        changes = []
        # Nothing else follows a run that was left running when the app quit.
        is_running = any(replay.run.status == RUNNING for replay in self.by_case.values())
        if is_running and not self._is_busy():
            changes.append(sync.runs.pull_runs(context, SANDBOX))
        if not self._is_busy():
            run_ids = {replay.run.id for replay in self.by_case.values() if replay.run.unread_calls}
            changes.append(sync.run_details.pull_some_logs(context, run_ids))
        if not context.identity.lacks("pipeline", "words"):
            steps = (
                partial(sync.settings.pull_settings, context, agent) for agent in self._settings
            )
            changes.append(sync.pull.each_unless_refused(steps))
        project, previous = self._session.project, self._code_saved_at
        self._code_saved_at = {agent: code_saved_at(project, agent) for agent in self._settings}
        return any(changes) or previous != self._code_saved_at
