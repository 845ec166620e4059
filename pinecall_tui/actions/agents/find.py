"""Finding a process that runs an agent already, wherever it was started."""

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import one_line
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.settings.versions import TEAM, YOURS
from pinecall_tui.models.wire.apps import AppRow

COLLEAGUE = "colleague"


def find_process(session: Session, agent: str, *, team: bool = False) -> AgentProcess:
    """The user's own newest process, else the team's. With `team`, only the team's."""

    apps = [
        app for app in reversed(gateway.apps.list_apps(session.gateway)) if agent in app["agents"]
    ]
    processes = [process_of(session, app) for app in apps]
    for corner in (TEAM, PRODUCTION) if team else (YOURS, TEAM, PRODUCTION):
        if found := next((process for process in processes if process.corner == corner), None):
            return found
    if team:
        raise Problem(
            f"No process of the team's is running {agent} in {session.env}. "
            "Start one with a server's token, or drop --team."
        )
    detail = f" for you (only {processes[0].words} is)" if processes else ""
    raise Problem(
        f"No process is running {agent} in {session.env}{detail}. "
        "Run this from the agent's project, or start it with `pinecall start`."
    )


def process_of(session: Session, app: AppRow) -> AgentProcess:
    person = app.get("holder") or {}
    if not person.get("holder"):
        is_live = session.env == PRODUCTION
        corner, whose = (PRODUCTION, "production's") if is_live else (TEAM, "the team's")
    elif person["holder"] == session.identity.subject:
        corner, whose = YOURS, "your"
    else:
        corner, whose = COLLEAGUE, f"{person.get('name') or 'a colleague'}'s"
    where = f" on {app['host']}" if app.get("host") else ""
    return AgentProcess(app["app"], corner, one_line(f"{whose} process{where}"))
