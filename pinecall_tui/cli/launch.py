"""`pinecall-tui` with no verb: the app."""

import argparse
import gc
import sys
from pathlib import Path

from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.config import load_config
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.core.errors import NotSignedIn, Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.identity import PRODUCTION, SANDBOX
from pinecall_tui.screens.frame.launch_options import OPEN_THE_DEMO, LaunchOptions
from pinecall_tui.store import outbox

# Sync's threads then hand over to a key press within a millisecond rather than five.
_SWITCH_INTERVAL_S = 0.001


def launch(args: argparse.Namespace) -> int:
    env = PRODUCTION if args.prod else SANDBOX
    try:
        session = Session.open(env=env, agent=args.agent)
    except NotSignedIn:
        session = None
    return _run(LaunchOptions(session, env, args.agent, args.case))


def open_app(credentials: Credentials, *, demo: bool, project: Path) -> int:
    session = Session.open(credentials=credentials, folder=project)
    session.identify()
    return _run(LaunchOptions(session, is_demo=demo))


def _run(options: LaunchOptions) -> int:
    if not output.can_ask():
        raise Problem(
            "The app needs a terminal. For scripts, `pinecall-tui --help` lists the verbs."
        )
    # Importing makes many objects and no garbage: collecting meanwhile only delays the frame.
    gc.disable()
    from pinecall_tui.app import HarnessApp
    from pinecall_tui.screens.frame.textual_patches import catching_stray_errors

    gc.freeze()
    gc.enable()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    app = HarnessApp(options, options.session.config if options.session else load_config())
    with catching_stray_errors(app):
        try:
            next_to_open = app.run()
        finally:
            if app.context:
                app.context.stop()
    if isinstance(app.crash, Problem):
        raise app.crash
    if app.crash:
        from pinecall_tui.core.crash import crash_problem

        raise crash_problem(app.crash)
    if next_to_open == OPEN_THE_DEMO:
        from pinecall_tui.cli.demo import open_demo

        return open_demo()
    if app.context and (left := outbox.decisions(app.context.store)):
        print(
            f"{count(len(left), 'decision')} not on the gateway yet. "
            "The next start, or `pinecall-tui sync`, takes it from here.",
            file=sys.stderr,
        )
    return app.return_code or 0
