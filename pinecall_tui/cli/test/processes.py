"""Whose process answers `test`. Goldens and specs share the ones that it starts."""

import argparse
from collections.abc import Sequence

from pinecall_tui.actions.agents.pool import AgentPool, PoolOptions
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.text import listed
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.models.settings import YOURS


class Processes:
    def __init__(self, args: argparse.Namespace, session: Session) -> None:
        self._args, self._session = args, session
        options = PoolOptions(args.file, args.inspect, args.attach, args.team)
        self.pool = AgentPool(session, options, on_start=self._say_starting)
        self._confirmed: set[str] = set()

    def confirm(self, agents: Sequence[str]) -> None:
        """Production asks first, once for each agent."""
        new = [agent for agent in dict.fromkeys(agents) if agent not in self._confirmed]
        if self._args.prod and new:
            output.confirm(self._args, f"Play {listed(new)} in production, where tools are real?")
        self._confirmed.update(new)

    def close(self) -> None:
        self.pool.close()

    def process_for(self, agent: str) -> AgentProcess:
        process = self.pool.process_for(agent)
        is_expected = process.is_local or self._args.team or self._session.identity.is_token
        if process.corner != YOURS and not is_expected:
            output.warn(
                f"{agent} is answered by {process.words}, which is not on your corner: "
                "your own code and settings are not played."
            )
        return process

    def _say_starting(self, agent: str) -> None:
        if self._args.inspect:
            output.note("Node's debugger listens on 127.0.0.1:9229.")
        output.say_starting(agent)
