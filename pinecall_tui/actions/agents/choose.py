"""Which agent is meant: the one that was named, else the project's, else the org's only one."""

from collections import Counter
from pathlib import Path

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.project.layout import Project
from pinecall_tui.store import inbox


def local_choices(session: Session) -> list[str]:
    """The agent that was named, else the project's. Empty outside a project."""
    return [session.agent] if session.agent else session.project.own_agents()


def project_of(file: Path | None, agent: str | None) -> tuple[Project, str | None]:
    """The project and the agent that --file or --agent name. It needs no key."""
    if file is None:
        return Project.around(Path.cwd()), agent
    if not file.is_file():
        raise Problem(f"{file} is not a file. --file names the agent's class file.")
    folder = file.resolve().parent
    if agent not in (None, folder.name):
        raise Problem(f"{file} is the class of {folder.name}, not of {agent}. Drop --agent.")
    return Project(folder.parent.parent), folder.name


def project_agent(project: Project, named: str | None) -> str | None:
    """The agent that was named, else the project's. None outside a project."""
    agents = [named] if named else project.own_agents()
    return _only(agents, "This project has") if agents else None


def choose_agent(session: Session, *, offline: bool = False) -> str:
    """Refuses when more than one could be meant, so a write never lands on another agent."""
    if agent := session.agent or project_agent(session.project, None):
        return agent
    if agents := inbox.known_agents(session.store) if offline else _org_agents(session):
        return _only(agents, "There are")
    raise Problem(f"No agent is {'cached' if offline else 'running'}. Name one with --agent.")


def _only(agents: list[str], lead: str) -> str:
    if len(agents) > 1:
        raise Problem(f"{lead} several agents: {listed(agents)}. Name one with --agent.")
    return agents[0]


def known_agents(session: Session) -> list[str]:
    """All that a user can pick from, without the network: the project's, then the org's."""
    named = [session.agent] if session.agent else []
    agents = [*session.project.own_agents(), *inbox.known_agents(session.store), *named]
    return list(dict.fromkeys(agents))


def suggest_agent(session: Session) -> str | None:
    """For a screen that names its agent and lets the user change it: the one with most cases."""
    cases: Counter[str] = Counter()
    for (_, agent), number in inbox.tallies(session.store).items():
        cases[agent] += number
    return max(local_choices(session) or known_agents(session), key=cases.__getitem__, default=None)


def _org_agents(session: Session) -> list[str]:
    """Those that are running, else those that have cases."""
    if running := gateway.accounts.running_agents(session.gateway):
        return running
    with_cases = (group.agent for group in gateway.cases.list_groups(session.gateway))
    return sorted({*inbox.known_agents(session.store), *with_cases})
