"""Playing specs from the app, a few side by side. It goes on while the user is elsewhere."""

import functools
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pinecall_tui.actions.agents.local_agent import LocalAgent
from pinecall_tui.actions.session import Session
from pinecall_tui.core.text import count
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.models.specs import STOPPED, Spec, SpecResult, Tokens
from pinecall_tui.screens.frame.context import AppContext, in_thread
from pinecall_tui.views.lines import Span

SIDE_BY_SIDE = 4
_HANG_UP_S = 3


@dataclass(eq=False)
class Play:
    spec: Spec
    process: AgentProcess
    session: Session
    has_begun: bool = False
    so_far: SpecResult | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class SpecPlayer:
    def __init__(self, context: AppContext) -> None:
        self._context, self._pool = context, context.pool
        # Going or waiting. Replaced whole, since other threads read it.
        self.plays: list[Play] = []
        # Of the plays that have ended since the player was last idle.
        self._results: list[SpecResult] = []
        context.at_stop(self._hang_up)

    def play_of(self, path: Path, env: str) -> Play | None:
        return next((p for p in self.plays if (p.spec.path, p.session.env) == (path, env)), None)

    def start(self, specs: Sequence[Spec], env: str, process: AgentProcess) -> None:
        if self._is_answering not in self._pool.call_checks:
            self._pool.call_checks.append(self._is_answering)
        session = self._context.session.pinned_to(env)
        new = [Play(one, process, session) for one in specs if not self.play_of(one.path, env)]
        self.plays = [*self.plays, *new]
        self._fill_places()

    def stop(self) -> None:
        self.plays = [one for one in self.plays if one.has_begun]
        for one in self.plays:
            one.stop.set()

    def _is_answering(self, held: LocalAgent) -> bool:
        """A restart of the agent would read as its hanging up."""
        return any(one.process.app == held.process.app for one in self.plays)

    def _fill_places(self) -> None:
        for one in self.plays[:SIDE_BY_SIDE]:
            if not one.has_begun:
                one.has_begun = True
                work, then = functools.partial(self._play, one), functools.partial(self._end, one)
                in_thread(self._context.app, work, then)
        self._context.reload()

    def _play(self, play: Play) -> SpecResult:
        from pinecall_tui.actions.specs.play import play_spec

        def note(so_far: SpecResult) -> None:
            play.so_far = so_far
            self._context.reload_soon()

        try:
            return play_spec(play.session, play.spec, play.process, on_change=note, stop=play.stop)
        finally:
            play.ended.set()

    def _end(self, play: Play, result: SpecResult) -> None:
        self.plays = [one for one in self.plays if one is not play]
        self._results.append(result)
        self._fill_places()
        if not self.plays:
            self._context.say(*_tally(self._results))
            self._results = []

    def _hang_up(self) -> None:
        self.stop()
        deadline = time.monotonic() + _HANG_UP_S
        for one in self.plays:
            one.ended.wait(max(deadline - time.monotonic(), 0))


def _tally(results: Sequence[SpecResult]) -> Span:
    passed = sum(one.has_passed for one in results)
    stopped = sum(one.outcome == STOPPED for one in results)
    tokens = sum((one.tokens for one in results), Tokens())
    words = f"{passed} of {count(len(results), 'spec')} passed"
    words += f", {stopped} stopped" * bool(stopped)
    words += f". Judge's tokens: {tokens.read:,} in, {tokens.written:,} out."
    return (words, "good" if passed == len(results) else "warn" if stopped else "bad")
