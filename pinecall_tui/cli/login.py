"""`login`: approve this machine in a browser, and keep the key that it is given."""

import argparse
import os
import sys
import webbrowser
from contextlib import closing, suppress

from pinecall_tui.actions import login
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import refuse_offline
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import Credentials, find_credentials
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.views.lines import line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "url", nargs="?", metavar="URL", help="the gateway; by default, the one in use here"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(args: argparse.Namespace) -> int:
    refuse_offline(args)
    pairing = login.start_pairing(args.url or login.default_login_url())
    invitation = line("Open this link and approve the sign-in. It lasts ten minutes.")
    output.print_lines([invitation, line((pairing.link, "accent"), gutter=["  "])], sys.stderr)
    if not args.no_browser and sys.stderr.isatty():
        _open_browser(pairing.link)
    output.progress("Waiting for your approval")
    credentials = login.await_key(pairing, lambda: False)
    with closing(Session(credentials, Config(), SANDBOX, None)) as session:
        identity = session.identity
    message = output.done(
        "Signed in to ", (identity.slug, "strong"), f" as {identity.name}, at {pairing.url}"
    )
    output.answer(
        args, {"url": pairing.url, "org": identity.slug, "name": identity.name}, lambda: [message]
    )
    _warn_if_overridden(credentials)
    return 0


def _open_browser(link: str) -> None:
    # With no desktop, a text browser would take over the terminal.
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_desktop:
        with suppress(webbrowser.Error):
            webbrowser.open(link)


def _warn_if_overridden(saved: Credentials) -> None:
    with suppress(Problem):
        if not (found := find_credentials()).source.startswith(saved.source):
            output.warn(f"The key in {found.source} comes first. Remove it to use this sign-in.")
