"""`pinecall-tui` with no verb: the app."""

import argparse
import gc
from pathlib import Path

from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.parsing import load
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.core.errors import NotSignedIn, Problem
from pinecall_tui.models.identity import PRODUCTION, SANDBOX
from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.widgets.textual_import import import_textual


def launch(args: argparse.Namespace) -> int | None:
    """The exit code, or None when the user asked for the demo instead."""
    env = PRODUCTION if args.prod else SANDBOX
    try:
        session = Session.open(env=env, agent=args.agent)
    except NotSignedIn:
        session = None
    return _run(LaunchOptions(session, env, args.agent, args.case))


def open_app(credentials: Credentials, *, demo: bool, project: Path) -> int:
    session = Session.open(credentials=credentials, folder=project)
    session.identify()
    return _run(LaunchOptions(session, is_demo=demo)) or 0


def _run(options: LaunchOptions) -> int | None:
    if not output.can_ask():
        raise Problem(
            "The app needs a terminal. For scripts, `pinecall-tui --help` lists the verbs."
        )
    # Importing makes many objects and no garbage: collecting meanwhile only delays the frame.
    gc.disable()
    import_textual()
    run_app = load("run_app").run_app
    gc.freeze()
    gc.enable()
    exit_code: int | None = run_app(options)
    return exit_code
