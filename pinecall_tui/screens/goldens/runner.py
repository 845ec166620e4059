"""Playing goldens from the app, once or on every save. It goes on while the user is elsewhere."""

import functools
import itertools
import threading
from collections.abc import Callable
from dataclasses import replace

from pinecall_tui.actions.runs.history import cache_part
from pinecall_tui.actions.runs.play import Plan, RunInTheWay, StoppedFollowing, play
from pinecall_tui.actions.runs.request import Pick, left_out, plan_of
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.runs import AgentProcess, Run
from pinecall_tui.models.settings import YOURS
from pinecall_tui.screens.frame.context import AppContext, catching, post
from pinecall_tui.views.lines import Span, line
from pinecall_tui.views.runs.marks import run_span
from pinecall_tui.widgets.dialogs import Answer, Dialog


class Player:
    def __init__(self, context: AppContext, point_at: Callable[[str], object]) -> None:
        """`point_at` is given the id of each run that the user will want to see."""
        self._context, self._point_at = context, point_at
        self._pool = context.pool
        # Ours that are going, by id. Replaced whole, since other threads read it.
        self.playing: dict[str, Run] = {}
        self._lock = threading.Lock()
        # Set while there is no watch.
        self._watch_stop = threading.Event()
        self._watch_stop.set()
        context.at_stop(self.stop_watching)

    @property
    def is_watching(self) -> bool:
        return not self._watch_stop.is_set()

    def start(self, pick: Pick, process: AgentProcess) -> None:
        self._once_allowed(pick, process, lambda: self._start(pick, process, waits=False))

    def watch(self, pick: Pick, process: AgentProcess) -> None:
        self._once_allowed(pick, process, lambda: self._watch(pick))

    def stop_watching(self) -> None:
        self._watch_stop.set()

    def _once_allowed(self, pick: Pick, process: AgentProcess, begin: Callable[[], object]) -> None:
        if pick.env != PRODUCTION:
            begin()
            return
        goldens = "every golden" if pick.goldens is None else count(len(pick.goldens), "golden")
        words = (
            f"This plays {goldens} of {pick.agent} in production, on {process.words}. "
            "Its tools run for real."
        )
        # Not enter, which has just closed another dialog.
        answers = [Answer("y", "Play in production", begin)]
        self._context.app.push_screen(Dialog("Play in production?", [line(words)], answers))

    def _start(self, pick: Pick, process: AgentProcess, *, waits: bool) -> None:
        def work() -> Span:
            # The code may have been saved while the dialog was open.
            now = self._pool.process_for(pick.agent, pick.env) if process.is_local else process
            return self._play(pick, now, self._pool.closed, waits=waits)

        self._context.work(
            f"Playing {pick.agent}{' when it is free' * waits}",
            work,
            lambda said: self._context.say(*said),
            catching(RunInTheWay, functools.partial(self._offer_to_wait, pick, process)),
        )

    def _offer_to_wait(self, pick: Pick, process: AgentProcess, in_the_way: RunInTheWay) -> None:
        answers = [
            Answer("f", "Follow that run", lambda: self._follow(in_the_way.run_id)),
            Answer("w", "Wait, then play mine", lambda: self._start(pick, process, waits=True)),
        ]
        self._context.app.push_screen(Dialog("A run is going", [line(str(in_the_way))], answers))

    def _follow(self, run_id: str) -> None:
        """Once it is in the store, sync keeps it up to date."""
        session = self._context.session

        def read() -> None:
            if not cache_part(session, session.env, run_id):
                raise Problem(f"{run_id} is in the other environment. @ goes there.")

        self._context.work(f"Reading {run_id}", read, lambda _: self._point_at(run_id))

    def _watch(self, pick: Pick) -> None:
        context = self._context
        stop = threading.Event()

        def work() -> None:
            from pinecall_tui.project.watch import watch_project

            try:
                with watch_project(self._pool.session.project, pick.agent, stop=stop) as changes:
                    for _ in itertools.chain([None], changes):
                        post(context.app, functools.partial(context.say, *self._round(pick, stop)))
            except StoppedFollowing:
                return
            finally:
                stop.set()

        context.work(
            f"Watching {pick.agent}",
            work,
            lambda _: context.say(f"Stopped watching {pick.agent}."),
        )
        self._watch_stop = stop

    def _round(self, pick: Pick, stop: threading.Event) -> Span:
        """A file that is saved half-written must not end the watch."""
        try:
            return self._play(pick, self._pool.process_for(pick.agent, pick.env), stop, waits=True)
        except StoppedFollowing:
            raise
        except Problem as problem:
            return (f"Not played: {problem}", "bad")

    def _play(
        self, pick: Pick, process: AgentProcess, stop: threading.Event, *, waits: bool
    ) -> Span:
        """On a thread. What to say of the run, once it has ended."""
        context, session, run_id = self._context, self._context.session.pinned_to(pick.env), None

        def progress(run: Run) -> None:
            nonlocal run_id
            self._note(run.id, run)
            if run_id is None:
                run_id = run.id
                post(context.app, lambda: run.env == context.session.env and self._point_at(run.id))

        plan = replace(plan_of(session, self._pool.session.project, pick, process), waits=waits)
        if stop.is_set():
            raise StoppedFollowing("Stopped before it began.")
        try:
            run = play(session, plan, progress, stop)
        finally:
            if run_id:
                self._note(run_id, None)
        words, role = run_span(run)
        said = [f"{run.agent}: {words}.", run.error, self._afterwards(run, plan)]
        if missing := left_out(pick, plan):
            said.insert(1, f"Not found here, so not played: {', '.join(missing)}.")
        return (" ".join(filter(None, said)), "warn" if missing else role)

    def _note(self, run_id: str, run: Run | None) -> None:
        with self._lock:
            others = {key: one for key, one in self.playing.items() if key != run_id}
            self.playing = others | {run_id: run} if run else others
        self._context.reload_soon()

    def _afterwards(self, run: Run, plan: Plan) -> str | None:
        """A failure here must not hide the run's result."""
        from pinecall_tui.actions.runs.reproductions import write_reproductions
        from pinecall_tui.actions.settings.edit import team_differs

        session = self._context.session.pinned_to(run.env)
        try:
            if run.has_broken and self._pool.starts_here(run.agent):
                write_reproductions(session, run, plan.suite, self._pool.session.project.root)
            is_yours = plan.process.corner == YOURS
            return team_differs(session, run.agent) if run.has_held and is_yours else None
        except Problem as problem:
            return str(problem)
