"""Starting runs from the app, once or on every save: its questions, and what it says after."""

import functools
import threading
from collections.abc import Callable
from dataclasses import replace

from pinecall_tui.actions.runs.history import cache_part
from pinecall_tui.actions.runs.play import RunInTheWay
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.run_suite import SuiteResult, run_suite
from pinecall_tui.actions.runs.watch import Watched, watch
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import count
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.runs.run import AgentProcess, Run
from pinecall_tui.screens.frame.context import AppContext, catching, post
from pinecall_tui.sync import events
from pinecall_tui.views.lines import Span, line
from pinecall_tui.views.runs.marks import run_span
from pinecall_tui.widgets.dialogs import Answer, Dialog


def report_result(context: AppContext, result: SuiteResult, headline: Span) -> None:
    """The headline in the message bar, followed by each warning."""
    notes = [result.error or (result.run.error if result.run else None), *result.warnings]
    words, role = headline
    is_qualified = role == "good" and (result.warnings or result.error)
    context.say(" ".join(filter(None, [words, *notes])), "warn" if is_qualified else role)


class RunStarter:
    def __init__(self, context: AppContext, point_at: Callable[[str], object]) -> None:
        """`point_at` is given the id of each run that the user will want to see."""
        self._context, self._point_at = context, point_at
        # The runs in progress that the app started, by id.
        self.playing: dict[str, Run] = {}
        # Set while there is no watch.
        self._watch_stop = threading.Event()
        self._watch_stop.set()
        context.at_stop(self.stop_watching)

    @property
    def is_watching(self) -> bool:
        return not self._watch_stop.is_set()

    def why_not_started(self) -> str | None:
        if self._context.status.state == events.OFFLINE:
            return "A run needs the gateway, and is never queued."
        return self._context.session.identity.lacks("evals")

    def start(self, request: RunRequest, process: AgentProcess) -> None:
        self._once_allowed(request, process, lambda: self._start(request))

    def watch(self, request: RunRequest, process: AgentProcess) -> None:
        self._once_allowed(request, process, lambda: self._watch(replace(request, waits=True)))

    def stop_watching(self) -> None:
        self._watch_stop.set()

    def _once_allowed(
        self, request: RunRequest, process: AgentProcess, begin: Callable[[], object]
    ) -> None:
        if request.env != PRODUCTION:
            begin()
            return
        only = request.selection.only
        goldens = "every golden" if only is None else count(len(only), "golden")
        words = (
            f"This plays {goldens} of {request.agent} in production, on {process.words}. "
            "Its tools run for real."
        )
        # Not enter, which has just closed another dialog.
        answers = [Answer("y", "Play in production", begin)]
        self._context.app.push_screen(Dialog("Play in production?", [line(words)], answers))

    def _start(self, request: RunRequest) -> None:
        self._context.work(
            f"Playing {request.agent}{' when it is free' * request.waits}",
            lambda: self._play(request),
            self._report,
            catching(RunInTheWay, functools.partial(self._offer_to_wait, request)),
        )

    def _offer_to_wait(self, request: RunRequest, in_the_way: RunInTheWay) -> None:
        answers = [
            Answer("f", "Follow that run", lambda: self._follow(in_the_way.run_id)),
            Answer("w", "Wait, then play mine", lambda: self._start(replace(request, waits=True))),
        ]
        self._context.app.push_screen(Dialog("A run is going", [line(str(in_the_way))], answers))

    def _follow(self, run_id: str) -> None:
        """Once it is in the store, sync keeps it up to date."""
        session = self._context.session

        def read() -> None:
            if not cache_part(session, session.env, run_id):
                raise Problem(
                    f"{run_id} is in the other environment. {key_name('app.scope', '@')} goes "
                    "there."
                )

        self._context.work(f"Reading {run_id}", read, lambda _: self._point_at(run_id))

    def _watch(self, request: RunRequest) -> None:
        context, stop = self._context, threading.Event()

        def play_round(_saves: object) -> None:
            post(context.app, functools.partial(self._report, self._play(request, stop)))

        def on_problem(problem: Problem) -> None:
            post(context.app, lambda: context.say(f"Not played: {problem}", "bad"))

        def work() -> None:
            try:
                watched = Watched(context.session.project, [request.agent])
                watch(watched, play_round, on_problem, stop=stop)
            finally:
                stop.set()

        stopped = f"Stopped watching {request.agent}."
        context.work(f"Watching {request.agent}", work, lambda _: context.say(stopped))
        self._watch_stop = stop

    def _play(self, request: RunRequest, stop: threading.Event | None = None) -> SuiteResult:
        """On a thread."""
        app, started = self._context.app, set[str]()

        def on_progress(run: Run) -> None:
            post(app, functools.partial(self._show, run, is_new=run.id not in started))
            started.add(run.id)

        try:
            return run_suite(self._context.pool, request, on_progress=on_progress, stop=stop)
        finally:
            for run_id in started:
                post(app, functools.partial(self.playing.pop, run_id))
            self._context.reload_soon()

    def _show(self, run: Run, *, is_new: bool) -> None:
        self.playing[run.id] = run
        if is_new and run.env == self._context.session.env:
            self._point_at(run.id)
        self._context.reload_soon()

    def _report(self, result: SuiteResult) -> None:
        words, role = run_span(result.run) if result.run else ("nothing to play", "warn")
        report_result(self._context, result, (f"{result.agent}: {words}.", role))
