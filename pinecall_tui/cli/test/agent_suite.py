"""One agent's suite for `test`, on its own thread. What it has to say waits for its turn."""

import argparse
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.background import run_in_background
from pinecall_tui.actions.runs.play import RunInTheWay, follow
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.run_suite import SuiteResult, run_suite
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.models.runs.run import Run
from pinecall_tui.views.runs.marks import run_span


class AgentSuite:
    def __init__(
        self, args: argparse.Namespace, pool: AgentPool, request: RunRequest, *, keeps_process: bool
    ) -> None:
        self._args, self._pool, self._request = args, pool, request
        self._keeps_process = keeps_process
        self.agent = request.agent
        # None until it is started.
        self.future: Future[SuiteResult] | None = None
        # Its own run, and the one whose progress is shown, which may be a colleague's.
        self.own_run: Run | None = None
        self.shown_run: Run | None = None
        self._stop = threading.Event()
        self._unsaid: deque[Callable[[], object]] = deque()
        self._warned: set[str] = set()

    @property
    def has_ended(self) -> bool:
        return bool(self.future and self.future.done())

    def start(self) -> None:
        self.future = run_in_background(f"the suite of {self.agent}", self._play)

    def stop(self) -> None:
        self._stop.set()

    def speak(self) -> None:
        """On the verb's thread: print its notes so far, and ask its question."""
        while self._unsaid:
            self._unsaid.popleft()()

    def _play(self) -> SuiteResult:
        try:
            return self._play_when_free(self._request)
        finally:
            if not self._keeps_process:
                self._pool.stop(self.agent)

    def _play_when_free(self, request: RunRequest) -> SuiteResult:
        while True:
            try:
                return run_suite(
                    self._pool,
                    request,
                    on_progress=self._on_progress,
                    on_warning=self._warn,
                    stop=self._stop,
                )
            except RunInTheWay as busy:
                question = f"{busy} Follow it, and play yours after it?"
                if not (self._args.wait or self._args.watch or self._is_answered_yes(question)):
                    raise Problem(f"{busy} Add --wait to follow it, and play after it.") from None
                self._wait_behind(busy.run_id)
                request = replace(request, waits=True)

    def _is_answered_yes(self, question: str) -> bool:
        answer = Future[bool]()
        self._unsaid.append(lambda: answer.set_result(output.is_answered_yes(question)))
        return answer.result()

    def _warn(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._unsaid.append(lambda: output.warn(warning))

    def _note(self, words: str) -> None:
        self._unsaid.append(lambda: output.note(words))

    def _on_progress(self, run: Run) -> None:
        self.own_run = self.shown_run = run

    def _wait_behind(self, run_id: str) -> None:
        def show(run: Run) -> None:
            self.shown_run = run

        self._note(f"Waiting behind {run_id}.")
        try:
            blocking_run = follow(self._pool.session, run_id, show, self._stop)
        except Refused as refusal:
            # One in the other environment cannot be read from here.
            if refusal.status != 404:
                raise
        else:
            self._note(f"{run_id} ended: {run_span(blocking_run)[0]}")
