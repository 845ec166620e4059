"""The project's agent, started on this machine and restarted when its code changes."""

import threading
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import corner_meant
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.settings.versions import YOURS
from pinecall_tui.project import sources
from pinecall_tui.project.agent_command import serve_command
from pinecall_tui.project.layout import Project
from pinecall_tui.project.serve_process import Launch, Output, ServeProcess


class AgentState(StrEnum):
    STARTING = "starting"
    READY = "ready"
    # Ready, but the last save did not load.
    STALE = "on older code"
    FAILED = "did not start"
    EXITED = "exited"
    STOPPED = "stopped"


class LocalAgent:
    """The project's agent in a process of ours. `restart` starts it; any thread may stop it."""

    def __init__(
        self,
        session: Session,
        agent: str,
        *,
        file: Path | None = None,
        inspect: str | None = None,
        takes_calls: bool = False,
    ) -> None:
        if why := why_not_started(session, takes_calls=takes_calls):
            raise Problem(why)
        project = session.project
        file = class_file(project, agent, file)
        self.agent, self.env, self.takes_calls = agent, session.env, takes_calls
        self._launch = Launch(
            agent,
            serve_command(project.root, file, agent, inspect=inspect, takes_calls=takes_calls),
            project.root,
            agent_variables(session),
        )
        self._corner = corner_meant(session)
        self._sources = sources.Sources(project, agent, file)
        self._is_inspected = inspect is not None
        self._loaded: sources.Stamps | None = None
        self._current: ServeProcess | None = None
        self._started: list[ServeProcess] = []
        self._lock = threading.Lock()
        self._state = AgentState.STARTING
        self.output = Output()
        # Why the last start failed.
        self.problem: str | None = None
        # Called when the state may have changed, on any thread.
        self.on_change: Callable[[], object] = lambda: None

    @property
    def is_running(self) -> bool:
        return self._current is not None and self._current.is_running

    @property
    def state(self) -> AgentState:
        return (
            AgentState.EXITED
            if self._state in (AgentState.READY, AgentState.STALE) and not self.is_running
            else self._state
        )

    @property
    def process(self) -> AgentProcess:
        """As of now: a restart or a reconnection changes its id."""
        if not (self._current and self._current.app and self._current.is_running):
            raise Problem(self.problem or f"{self.agent}'s process has ended. Run this again.")
        whose = "your process" if self._corner == YOURS else "a process"
        return AgentProcess(
            self._current.app, self._corner, f"{whose} on this machine", is_local=True
        )

    @property
    def is_current(self) -> bool:
        """It runs, on the project's files as they are saved now."""
        return self.is_running and self._loaded == self._sources.possibly_read()

    def restart(self) -> None:
        """The new process is ready before the old one stops. If it fails, the old one stays."""
        old, stamps = self._current, self._sources.possibly_read()
        if old and self._is_inspected:
            old.stop()  # Two cannot listen on the debugger's port.
        self._become(AgentState.STARTING)
        try:
            self._current = self._start_process()
        except Problem as problem:
            self.problem = str(problem)
            self._become(AgentState.STALE if self.is_running else AgentState.FAILED)
            raise
        self._loaded, self.problem = stamps, None
        if old:
            old.stop()
        self._become(AgentState.READY)

    def stop(self) -> None:
        with self._lock:
            self._state = AgentState.STOPPED
        for process in self._started:
            process.stop()

    def _start_process(self) -> ServeProcess:
        with self._lock:
            if self._state == AgentState.STOPPED:
                raise Problem(f"{self.agent} was stopped.")
            self.output.add(f"· starting {self.agent}")
            process = ServeProcess(self._launch, self.output, self.on_change)
            self._started = [*(old for old in self._started if old.is_running), process]
        try:
            process.await_ready()
        except BaseException:
            process.stop()
            raise
        return process

    def _become(self, state: AgentState) -> None:
        with self._lock:
            if self._state != AgentState.STOPPED:
                self._state = state
        self.on_change()


def agent_variables(session: Session) -> dict[str, str]:
    url, key = session.credentials.url, session.credentials.key
    return {"PINECALL_URL": url, "PINECALL_KEY": key, "PINECALL_ENV": session.env}


def why_not_started(session: Session, *, takes_calls: bool) -> str | None:
    if takes_calls and (session.env != SANDBOX or session.identity.is_token):
        return (
            "A process that takes calls is started only in the sandbox, with a person's key: "
            "otherwise it would answer other people's calls. Sign in as yourself, without --prod."
        )
    return session.identity.barred_from(session.env) or session.identity.lacks("app")


def class_file(project: Project, agent: str, file: Path | None) -> Path:
    if file and not file.is_file():
        raise Problem(f"{file} is not a file. Name the agent's class file.")
    if found := file or project.agent_file(agent):
        return found.absolute()
    has = f"It has {listed(project.agents())}." if project.agents() else "Run this in its project."
    raise Problem(f"{project.root} has no agents/{agent}/agent.py, .ts, .tsx or .rb. {has}")
