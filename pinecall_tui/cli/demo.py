"""`demo`: a gateway of your own on this machine, full of calls. No account and no key."""

import argparse
import os
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pinecall_tui import demo
from pinecall_tui.cli import launch, streams
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import json_text
from pinecall_tui.store.files import Store, identity_file, recall_identity

KEY_VARIABLES = {
    "admin": "PINECALL_KEY",
    "developer": "PINECALL_DEMO_KEY_DEVELOPER",
    "lead": "PINECALL_DEMO_KEY_LEAD",
    "qa": "PINECALL_DEMO_KEY_QA",
    "sandbox_token": "PINECALL_DEMO_TOKEN_SANDBOX",
    "production_token": "PINECALL_DEMO_TOKEN_PRODUCTION",
}
ABOUT_VOICE = """\
Spoken calls: the gateway's voice worker is real. A small server of ours replaces LiveKit,
espeak-ng speaks for both sides, and the agent gets the caller's words as text.
They need espeak-ng, 1.5 GB of free memory, and a network interface besides loopback.
Play one spoken simulation at a time, in the sandbox."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--headless",
        action="store_true",
        help="print the address and the keys instead of opening the app, and run until stopped",
    )
    parser.add_argument("--reset", action="store_true", help="start over, with new data and keys")
    parser.add_argument(
        "--voice",
        action="store_true",
        help="also run the voice worker, for spoken simulations",
    )


def run(args: argparse.Namespace) -> int:
    _refuse_windows()
    if args.json and not args.headless:
        raise Problem("The app has no JSON form. Use `demo --headless --json`.")
    if not args.headless and not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Problem("The demo's app needs a terminal. Without one, use `demo --headless`.")
    if args.reset:
        _reset()
    if args.headless:
        return _serve(as_json=args.json, voice=args.voice)
    return open_demo(voice=args.voice)


def open_demo(*, voice: bool = False) -> int:
    """Start the demo, and keep it running for as long as its app is open."""

    _refuse_windows()
    with _run_demo(voice=voice) as (services, project), _run_judge() as judge_variables:
        os.environ.update(judge_variables)  # over any real key, so that no spec costs money
        return launch.open_app(services.credentials(), demo=True, project=project)


def _refuse_windows() -> None:
    if sys.platform == "win32":
        raise Problem("The demo's gateway does not run on Windows. Run the demo under WSL.")


def _serve(*, as_json: bool, voice: bool) -> int:

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # leave once everything has stopped
    with _run_demo(voice=voice) as (services, project), _run_judge() as judge_variables:
        variables = {
            "PINECALL_URL": services.url,
            **{name: services.keys[part] for part, name in KEY_VARIABLES.items()},
            "PINECALL_DEMO_PROJECT": str(project),
            **judge_variables,
        }
        exports = (f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
        print(json_text(variables) if as_json else "".join(exports), end="", flush=True)
        if streams.why_output_was_lost():
            return 2  # nobody got the keys
        _report("The demo is running. Ctrl+C stops it.")
        while demo.services.is_running(project.parent):
            time.sleep(0.5)
    raise Problem(f"The demo's services stopped. Their logs are in {project.parent}.")


@contextmanager
def _run_demo(*, voice: bool) -> Iterator[tuple["demo.services.Services", Path]]:

    project = demo.folders.demo_home() / "project"
    if voice:
        _report(ABOUT_VOICE)
    with demo.services.run_services(
        demo.folders.demo_home(), "demo", _report, voice=voice
    ) as services:
        demo.project.ensure_project(project, services.environment)
        _report(f"The gateway is real and the model is scripted. Edit the agents in {project}")
        yield services, project


@contextmanager
def _run_judge() -> Iterator[dict[str, str]]:

    with closing(demo.judge_server.JudgeServer()) as server:
        _report("The judge of specs is scripted too, whichever provider a spec names.")
        yield server.variables


def _reset() -> None:

    for credentials in demo.services.forget_data(demo.folders.demo_home()):
        _drop_store(credentials)
    if kept := demo.project.retire_project(demo.folders.demo_home() / "project"):
        _report(f"The project that you edited is now {kept}")


def _drop_store(credentials: Credentials) -> None:
    """What the app kept for a key that will never open anything again."""

    if identity := recall_identity(credentials):
        store = Store.of(credentials.url, identity)
        for folder in (store.cache_folder, store.data_folder):
            shutil.rmtree(folder, ignore_errors=True)
        identity_file(credentials).unlink(missing_ok=True)


def _report(step: str) -> None:
    print(step, file=sys.stderr, flush=True)
