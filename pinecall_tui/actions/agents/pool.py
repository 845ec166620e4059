"""The one owner of the agent processes that we start, for a verb, an MCP tool or the app."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui import gateway
from pinecall_tui.actions.agents.find import find_process
from pinecall_tui.actions.agents.local_agent import LocalAgent
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.run import RUNNING, AgentProcess
from pinecall_tui.models.settings.versions import YOURS
from pinecall_tui.store.runs import list_runs

_BUSY_POLL_S = 0.3


@dataclass(frozen=True)
class PoolOptions:
    # The agent's class file, when it is not where the project's layout has it.
    file: Path | None = None
    # Node's debugger flag.
    inspect: str | None = None
    # Start nothing: use a process that is running already.
    attach: bool = False
    # Use the team's process.
    team: bool = False


class AgentPool:
    """Any thread may use it. Where a method takes `env`, the default is the session's."""

    def __init__(
        self,
        session: Session,
        options: PoolOptions | None = None,
        *,
        on_start: Callable[[str], object] = lambda agent: None,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_start` is told of each start, and `on_change` of each change of state."""
        self.session, self.options = session, options or PoolOptions()
        self._on_start, self._on_change = on_start, on_change
        # By agent and environment. Replaced whole, so that the app's thread reads it unlocked.
        self.agents: dict[tuple[str, str], LocalAgent] = {}
        self.closed = threading.Event()
        self._start_locks: dict[tuple[str, str], threading.Lock] = {}
        self._users: Counter[str] = Counter()
        self._lock = threading.Lock()

    def __enter__(self) -> "AgentPool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def starts_here(self, agent: str) -> bool:
        """Whether we would start it, rather than look for a running process."""
        options = self.options
        # What a server's token starts is the team's process, which is how CI runs.
        if options.attach or (options.team and not self.session.identity.is_token):
            return False
        return bool(options.file) or agent in self.session.project.agents()

    def takes_calls(self, agent: str, env: str) -> bool:
        local = self.agents.get((agent, env))
        return local is not None and local.takes_calls and local.is_running

    def process_for(
        self,
        agent: str,
        env: str | None = None,
        *,
        restart: bool = False,
        takes_calls: bool = False,
    ) -> AgentProcess:
        """Blocks. The project's agent is started, or restarted if its code has changed.

        Unless it `takes_calls`, it answers only what names it, so it never takes a real call.
        Once it does take calls, it does so until it is stopped.
        """
        session = self.session.pinned_to(env or self.session.env)
        if not (takes_calls or self.starts_here(agent)):
            if self.options.inspect:
                raise Problem(
                    f"--inspect needs {agent} to be started here. Run this from its project."
                )
            return find_process(session, agent, team=self.options.team)
        with self._start_locks.setdefault((agent, session.env), threading.Lock()):
            local = self._local_agent(session, agent, takes_calls=takes_calls)
            if restart or not local.is_current:
                self._wait_until_idle(local)
                self._on_start(agent)
                local.restart()
            return local.process

    def not_yours_warning(self, agent: str, process: AgentProcess) -> str | None:
        is_expected = process.is_local or self.options.team or self.session.identity.is_token
        if process.corner == YOURS or is_expected:
            return None
        return (
            f"{agent} is answered by {process.words}, which is not on your corner: "
            "your own code and settings are not played."
        )

    @contextmanager
    def using(self, process: AgentProcess) -> Iterator[AgentProcess]:
        """A restart waits for this block to end, since it would cut the call or the run off."""
        with self._lock:
            self._users[process.app] += 1
        try:
            yield process
        finally:
            with self._lock:
                self._users[process.app] -= 1

    def stop(self, agent: str) -> None:
        """It stays listed until it has ended, so that `close` would wait for it too."""
        for local in self.agents.values():
            if local.agent == agent:
                local.stop()
        with self._lock:
            self.agents = {key: local for key, local in self.agents.items() if local.agent != agent}

    def close(self) -> None:
        with self._lock:
            self.closed.set()
        for local in self.agents.values():
            local.stop()

    def _local_agent(self, session: Session, agent: str, *, takes_calls: bool) -> LocalAgent:
        old = self.agents.get(key := (agent, session.env))
        if old and (old.takes_calls or not takes_calls):
            return old
        file, inspect = self.options.file, self.options.inspect
        local = LocalAgent(session, agent, file=file, inspect=inspect, takes_calls=takes_calls)
        local.on_change = self._on_change
        if old:
            self._wait_until_idle(old)
            old.stop()
        with self._lock:
            if self.closed.is_set():
                raise Problem(f"{agent} was not started: pinecall-tui is closing.")
            self.agents = self.agents | {key: local}
        return local

    def _wait_until_idle(self, local: LocalAgent) -> None:
        while local.is_running and self._is_busy(local) and not self.closed.wait(_BUSY_POLL_S):
            pass

    def _is_busy(self, local: LocalAgent) -> bool:
        app = local.process.app
        if self._users[app]:
            return True
        # A run that nobody follows any more plays on, and only the gateway knows when it ends.
        for run in list_runs(self.session.store, local.env, local.agent, limit=1):
            if run.setup and run.setup.process.app == app and run.status == RUNNING:
                client = self.session.home_gateway.in_env(local.env)
                return bool(gateway.runs.read_run(client, run.parts[-1]["id"])["status"] == RUNNING)
        return False
