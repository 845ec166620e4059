"""The processes that are connected to the gateway, and stopping one."""

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.wire.apps import AppRow, AppStopped


def list_processes(session: Session) -> list[AppRow]:
    """Of the agent that was named, else of every agent. Oldest first."""
    apps = gateway.apps.list_apps(session.gateway)
    return [app for app in apps if session.agent is None or session.agent in app["agents"]]


def find_app(session: Session, app_id: str) -> AppRow:
    for app in list_processes(session):
        if app["app"] == app_id:
            return app
    raise Problem(
        f"No process {app_id!r} is connected in {session.env}. `pinecall-tui agent list` has "
        "the ids, and production's with --prod."
    )


def stop_process(session: Session, app: AppRow) -> AppStopped:
    return gateway.apps.stop_app(session.gateway, app["app"])
