"""Playing specs a few at a time, for `test` and for the app."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.specs.play import opening_of, play_spec
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.specs.spec import (
    NOT_CONNECTED,
    WAITING_FOR_LINE,
    JudgeChoice,
    Spec,
    SpecResult,
)

JOBS = 4
_NO_CHOICE = JudgeChoice()


@dataclass(eq=False)
class SpecPlay:
    spec: Spec
    process: AgentProcess
    session: Session
    has_begun: bool = False
    so_far: SpecResult | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    # Cancelled if it is stopped before it begins.
    done: Future[SpecResult] = field(default_factory=Future)

    @property
    def is_waiting_for_line(self) -> bool:
        return self.so_far is not None and self.so_far.summary == WAITING_FOR_LINE


class SpecRunner:
    """Any thread may use it. Its own are daemons, so a judge that hangs cannot delay quitting."""

    def __init__(
        self,
        pool: AgentPool,
        *,
        jobs: int = JOBS,
        judge: JudgeChoice = _NO_CHOICE,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        self._pool, self._jobs, self._judge, self._on_change = pool, jobs, judge, on_change
        # Going or waiting. Replaced whole, so that it can be read without the lock.
        self.plays: list[SpecPlay] = []
        self._lock = threading.Lock()

    def play_of(self, path: Path, env: str) -> SpecPlay | None:
        found = (play for play in self.plays if (play.spec.path, play.session.env) == (path, env))
        return next(found, None)

    def start(
        self, specs: Sequence[Spec], env: str, process: AgentProcess
    ) -> list[Future[SpecResult]]:
        session = self._pool.session.pinned_to(env)
        added = [SpecPlay(spec, process, session) for spec in specs]
        for play in added:
            self._keep_process_for(play)
        with self._lock:
            self.plays = [*self.plays, *added]
        self._start_waiting()
        return [play.done for play in added]

    def not_played(self, spec: Spec, env: str, why: str) -> Future[SpecResult]:
        """The result of a spec whose agent was not started."""
        result, done = opening_of(spec, env, self._judge), Future[SpecResult]()
        done.set_result(
            result if spec.needs_voice else replace(result, outcome=NOT_CONNECTED, summary=why)
        )
        return done

    @property
    def is_waiting_for_line(self) -> bool:
        return any(play.is_waiting_for_line for play in self.plays)

    def stop(self) -> None:
        """Nothing more starts, and each call is hung up."""
        with self._lock:
            waiting = [play for play in self.plays if not play.has_begun]
            self.plays = [play for play in self.plays if play.has_begun]
        for play in waiting:
            play.done.cancel()
        for play in self.plays:
            play.stop.set()

    def close(self, timeout_s: float | None = None) -> None:
        """Call it before the pool closes, or a call would end as the agent's hanging up."""
        self.stop()
        wait([play.done for play in self.plays], timeout_s)

    def _keep_process_for(self, play: SpecPlay) -> None:
        in_use = ExitStack()
        in_use.enter_context(self._pool.using(play.process))
        play.done.add_done_callback(lambda _: in_use.close())

    def _start_waiting(self) -> None:
        with self._lock:
            for play in self.plays[: self._jobs]:
                if not play.has_begun:
                    play.has_begun = True
                    threading.Thread(target=self._play, args=(play,), daemon=True).start()
        self._on_change()

    def _play(self, play: SpecPlay) -> None:
        def note(so_far: SpecResult) -> None:
            play.so_far = so_far
            self._on_change()

        try:
            try:
                result = play_spec(
                    play.session,
                    play.spec,
                    play.process,
                    judge=self._judge,
                    on_change=note,
                    stop=play.stop,
                )
            finally:
                with self._lock:
                    self.plays = [running for running in self.plays if running is not play]
                self._start_waiting()
        except Exception as error:
            play.done.set_exception(error)
        else:
            play.done.set_result(result)
