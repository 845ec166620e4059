"""An executable that plays an SDK's part, for the runtimes that the tests do not install."""

import json
import os
import sys

READY = """
def tell(kind, **data):
    print(json.dumps({"type": kind, "agent": "a", "call": None, "data": data}), flush=True)
tell("agent.registered", app="app_1")
tell("agent.configured")
"""
UNTIL_STDIN_ENDS = "sys.stdin.read()\n"


def write_stand_in(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\nimport json, os, signal, subprocess, sys, time\n{body}")
    path.chmod(0o755)
    return path


def install_node_sdk(root, export):
    folder = root / "node_modules/@pinecall/agents"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text(json.dumps({"exports": {"./serve": export}}))
    return folder


def is_alive(pid):
    """A process that has ended but is not yet reaped counts as gone."""
    with os.popen(f"ps -o stat= -p {int(pid)}") as listing:
        return listing.read().strip()[:1] not in ("", "Z")
