"""The agents that the app holds, from the project that it was opened in."""

import threading
from collections.abc import Callable

from pinecall_tui.actions.agents import local_agent
from pinecall_tui.actions.agents.local_agent import LocalAgent, find_process
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.runs import RUNNING, AgentProcess
from pinecall_tui.models.settings import YOURS
from pinecall_tui.project.layout import Project
from pinecall_tui.screens.frame.context import AppContext, post
from pinecall_tui.store.runs import list_runs
from pinecall_tui.views.lines import Line, Span, line, warning_line
from pinecall_tui.widgets.dialogs import Answer, Dialog

_MAKING = threading.Lock()
_RUN_POLL_S = 0.3
# The state that most needs the user's eye is first.
_MARKS: dict[str, Span] = {
    local_agent.FAILED: ("✗", "bad"),
    local_agent.EXITED: ("✗", "bad"),
    local_agent.STALE: ("!", "warn"),
    local_agent.STARTING: ("◌", "accent"),
    local_agent.READY: ("▶", "good"),
    local_agent.STOPPED: ("○", "muted"),
}


def agents_of(context: AppContext) -> "HeldAgents":
    with _MAKING:
        if context.held_agents is None:
            context.held_agents = HeldAgents(context)
        return context.held_agents


def held_name(held: LocalAgent) -> str:
    return held.agent if held.env == SANDBOX else f"{held.agent} in {held.env}"


def state_span(held: LocalAgent, name: str = "") -> Span:
    state = held.state
    mark, role = _MARKS[state]
    return (" ".join(filter(None, (mark, name, state))), role)


class HeldAgents:
    """Where a method takes `env`, the default is the environment in view."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self.project = Project.around(context.project)
        # By agent and environment. Replaced whole, so that the app's thread reads it unlocked.
        self.held: dict[tuple[str, str], LocalAgent] = {}
        self._turns: dict[tuple[str, str], threading.Lock] = {}
        self._lock = threading.Lock()
        self.stopped = threading.Event()
        # Each says whether a restart would cut a call off. Asked from any thread.
        self.call_checks: list[Callable[[LocalAgent], bool]] = []
        context.at_stop(self._stop)

    def in_project(self, agent: str) -> bool:
        return agent in self.project.agents()

    def takes_calls(self, agent: str, env: str) -> bool:
        held = self.held.get((agent, env))
        return held is not None and held.takes_calls and held.is_running

    def process_for(
        self, agent: str, env: str | None = None, *, afresh: bool = False, takes_calls: bool = False
    ) -> AgentProcess:
        """Blocks. The project's agent is started, or restarted if its code has changed.

        Once it `takes_calls`, it does so until the app closes.
        """
        session = self._context.session.pinned_to(env or self._context.session.env)
        if not self.in_project(agent):
            return find_process(session, agent)
        with self._turns.setdefault((agent, session.env), threading.Lock()):
            held = self._held(session, agent, takes_calls=takes_calls)
            if afresh or not held.is_current:
                self._await_runs_on(held)
                held.restart()
            return held.process

    def with_holder(
        self, agent: str, then: Callable[[AgentProcess], object], env: str | None = None
    ) -> None:
        """For a key press. A process that is not our own is named before anything is played."""
        context, env = self._context, env or self._context.session.env

        def found(process: AgentProcess) -> None:
            if process.is_local:
                then(process)
                return
            answer = Answer("enter", "Play", lambda: then(process))
            context.app.push_screen(
                Dialog("Who will answer", _process_lines(agent, process), [answer])
            )

        doing = f"Starting {agent}" if self.in_project(agent) else f"Finding who holds {agent}"
        context.work(doing, lambda: self.process_for(agent, env), found)

    def most_telling(self) -> LocalAgent | None:
        return min(self.held.values(), key=lambda one: list(_MARKS).index(one.state), default=None)

    def status_spans(self, *, is_named: bool) -> tuple[Span, ...]:
        """For the status bar: one agent's state, and how many others there are."""
        if (held := self.most_telling()) is None:
            return ()
        others = f" +{len(self.held) - 1}" * (len(self.held) > 1)
        return (
            state_span(held, held_name(held) if is_named else "agent"),
            (f"{others}  ", "muted"),
        )

    def _held(self, session: Session, agent: str, *, takes_calls: bool) -> LocalAgent:
        old = self.held.get(key := (agent, session.env))
        if old and (old.takes_calls or not takes_calls):
            return old
        held = LocalAgent(session, self.project, agent, takes_calls=takes_calls)
        held.on_change = lambda: post(self._context.app, self._context.paint_bars)
        if old:
            self._await_runs_on(old)
            old.stop()
        with self._lock:
            if self.stopped.is_set():
                raise Problem("The app is closing.")
            self.held = self.held | {key: held}
        return held

    def _await_runs_on(self, held: LocalAgent) -> None:
        """A restart would fail the run or the simulation that the old process is answering."""
        while held.is_running and not self.stopped.is_set():
            newest = next(iter(list_runs(self._context.store, held.env, held.agent, limit=1)), None)
            is_ours = newest and newest.ask and newest.ask.process.app == held.process.app
            is_on_a_call = any(check(held) for check in self.call_checks)
            if not ((newest and is_ours and newest.status == RUNNING) or is_on_a_call):
                return
            self.stopped.wait(_RUN_POLL_S)

    def _stop(self) -> None:
        with self._lock:
            self.stopped.set()
        for held in self.held.values():
            held.stop()


def _process_lines(agent: str, process: AgentProcess) -> list[Line]:
    lines = [line((f"{agent} is held by ", "plain"), (process.words, "strong"), (".", "plain"))]
    if process.corner != YOURS:
        warning = (
            "It plays its own code and settings: no change of yours is tested. "
            "To play yours, open pinecall-tui in the agent's project."
        )
        lines.append(warning_line(warning))
    return lines
