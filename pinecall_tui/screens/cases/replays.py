"""Each case's newest replay, read in the background so that no key waits for a run's parsing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pinecall_tui import sync
from pinecall_tui.models.cases import Case
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.screens.frame.context import AppContext, in_thread
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Line, Span

if TYPE_CHECKING:
    from pinecall_tui.models.replays import Replay
    from pinecall_tui.models.settings import Settings
    from pinecall_tui.views.cases.replay import Since

_MARK_WIDTH = 3
_SETTINGS_EVERY_S = 5
_Found = tuple[dict[str, "Replay"], dict[str, "Settings | None"]]


class Replays:
    def __init__(self, context: AppContext, repaint: Callable[[], object]) -> None:
        self._context, self._repaint = context, repaint
        self.by_case: dict[str, Replay] = {}
        self._settings: dict[str, Settings | None] = {}
        self._stamps: tuple[object, object] | None = None
        self._is_reading = False
        self._code_saved_at: dict[str, float] = {}

    def refresh(self) -> None:
        """Cheap when nothing was written. The first read waits for the first frame."""
        if not self._is_reading and self._stamps != (stamps := self._stamps_now()):
            self._is_reading = True
            if self._stamps is None:
                self._context.app.call_after_refresh(self._start_reading, stamps)
            else:
                self._start_reading(stamps)

    def _stamps_now(self) -> tuple[object, object]:
        store = self._context.store
        return store.state.stamp(), store.cache.stamp() if self.by_case else None

    def _start_reading(self, stamps: tuple[object, object]) -> None:
        before, self._stamps = self._stamps, stamps
        has_new_runs = before is None or before[0] != stamps[0]

        def fail(error: Exception) -> None:
            # The next refresh reads what this one missed.
            self._stamps, self._is_reading = before, False
            raise error

        in_thread(
            self._context.app, lambda: self._read(has_new_runs=has_new_runs), self._take, fail
        )

    def _read(self, *, has_new_runs: bool) -> _Found:
        from pinecall_tui.store.replays import newest_replays
        from pinecall_tui.store.settings import cached_settings

        store = self._context.store
        replays = newest_replays(store, self.by_case) if has_new_runs else self.by_case
        agents = {one.run.agent for one in replays.values()}
        return replays, {agent: cached_settings(store, agent) for agent in agents}

    def _take(self, found: _Found) -> None:
        has_changed = found != (self.by_case, self._settings)
        has_new_agents = found[1].keys() != self._settings.keys()
        self.by_case, self._settings = found
        self._is_reading = False
        if has_new_agents:
            self.check_settings()
        if has_changed:
            self._repaint()
        self.refresh()

    def check_settings(self) -> None:
        """Now, and from now on."""
        if self._settings:
            self._context.keep_fresh("what replays played on", self._pull, _SETTINGS_EVERY_S)

    def _pull(self, sync_context: SyncContext) -> bool:
        from pinecall_tui.models.runs import RUNNING
        from pinecall_tui.project.sources import code_saved_at

        # A run that was left by quitting has nobody following it.
        is_going = any(one.run.status == RUNNING for one in self.by_case.values())
        changes = (
            [sync.runs.pull_runs(sync_context, SANDBOX)]
            if is_going and not self._context.tasks
            else []
        )
        if not sync_context.identity.lacks("pipeline", "words"):
            changes += [
                sync.settings.pull_settings(sync_context, agent) for agent in self._settings
            ]
        project = self._context.session.project
        before = self._code_saved_at
        self._code_saved_at = {agent: code_saved_at(project, agent) for agent in self._settings}
        return any(changes) or before != self._code_saved_at

    def _since(self, case: Case) -> "Since":
        from pinecall_tui.views.cases.replay import Since

        return Since(self._settings.get(case.agent), self._code_saved_at.get(case.agent, 0.0))

    @property
    def mark_width(self) -> int:
        """The column is there only once some case has been played."""
        return _MARK_WIDTH if self.by_case else 0

    def marked(self, case: Case, row: list[Span]) -> list[Span]:
        if not self.by_case:
            return row
        from pinecall_tui.views.cases.replay import replay_mark

        replay = self.by_case.get(case.id)
        blank: Span = (" " * _MARK_WIDTH, "plain")
        mark = replay_mark(replay, self._since(case)) if replay else blank
        return [row[0], mark, *row[1:]]

    def lines(self, case: Case) -> list[Line]:
        if (replay := self.by_case.get(case.id)) is None:
            return []
        from pinecall_tui.views.cases.replay import replay_lines

        return replay_lines(replay, self._since(case))
