"""Whose process answers `test`. Goldens and specs share the ones that it starts."""

import argparse
from collections.abc import Collection, Sequence

from pinecall_tui.actions.agents.local_agent import LocalAgent, find_process
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.models.settings import YOURS
from pinecall_tui.project.layout import Project


class Processes:
    def __init__(self, args: argparse.Namespace, project: Project, session: Session) -> None:
        self._args, self._project, self._session = args, project, session
        self._held: dict[str, LocalAgent] = {}
        self._confirmed: set[str] = set()

    def confirm(self, agents: Sequence[str]) -> None:
        """Production asks first, once for each agent."""
        new = [agent for agent in dict.fromkeys(agents) if agent not in self._confirmed]
        if self._args.prod and new:
            output.confirm(self._args, f"Play {listed(new)} in production, where tools are real?")
        self._confirmed.update(new)

    def has_started(self, agent: str) -> bool:
        return agent in self._held

    def close(self, *, keep: Collection[str] = ()) -> None:
        for agent in [one for one in self._held if one not in keep]:
            self._held.pop(agent).stop()

    def process_for(self, agent: str) -> AgentProcess:
        args, session, project = self._args, self._session, self._project
        # What a server's token starts is the team's process, which is how CI runs.
        attaches = args.attach or (args.team and not session.identity.is_token)
        if attaches or not (args.file or agent in project.agents()):
            return self._attached(agent)
        if agent not in self._held:
            held = LocalAgent(session, project, agent, file=args.file, inspect=args.inspect)
            self._held[agent] = held
        if not (held := self._held[agent]).is_current:
            if args.inspect:
                output.note("Node's debugger listens on 127.0.0.1:9229.")
            output.progress(f"Starting {agent}")
            held.restart()
        return held.process

    def _attached(self, agent: str) -> AgentProcess:
        if self._args.inspect:
            raise Problem(f"--inspect needs {agent} to be started here. Run this from its project.")
        process = find_process(self._session, agent, team=self._args.team)
        if process.corner != YOURS and not (self._args.team or self._session.identity.is_token):
            output.warn(
                f"{agent} is answered by {process.words}, which is not on your corner: "
                "your own code and settings are not played."
            )
        return process
