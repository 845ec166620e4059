"""`agent list` and `agent stop`."""

import argparse

from pinecall_tui.actions.agents.find import process_of
from pinecall_tui.actions.agents.stop import find_app, list_processes, stop_process
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.text import ago, listed
from pinecall_tui.models.settings.versions import YOURS
from pinecall_tui.models.wire.apps import AppRow
from pinecall_tui.views.lines import line


def list_all(args: argparse.Namespace, session: Session) -> int:
    apps = list_processes(session)
    headings = ["app", "agents", "connected", "sdk", "whose"]
    empty = [line(f"No process is running {session.agent or 'an agent'} in {session.env}.")]
    rows = [_row(session, app) for app in apps]
    return output.answer(args, apps, lambda: output.table(headings, rows) if rows else empty)


def _row(session: Session, app: AppRow) -> list[Cell]:
    return [
        (app["app"], "accent"),
        ", ".join(app["agents"]),
        ago(connected_at) if (connected_at := app.get("connected_at")) else "",
        app.get("sdk") or "",
        process_of(session, app).words,
    ]


def stop(args: argparse.Namespace, session: Session) -> int:
    app = find_app(session, args.app)
    process = process_of(session, app)
    words = f"{process.words}, which runs {listed(app['agents']) if app['agents'] else 'no agent'}"
    if process.corner != YOURS:
        output.confirm(args, f"Stop {words}? It takes no calls until someone starts it again.")
    stopped = stop_process(session, app)
    return output.answer(args, stopped, lambda: [output.done(f"Stopped {words}.")])
