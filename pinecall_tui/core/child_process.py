"""A module of ours, run in a process of its own."""

import subprocess
import sys


def start_module(name: str, *arguments: str) -> "subprocess.Popen[str]":
    """We talk to it over pipes. Its stderr is dropped, so that it never draws on the screen."""
    return subprocess.Popen(
        # -P: a folder of the user's project must not shadow one of our imports.
        [sys.executable, "-P", "-X", "utf8", "-m", name, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    )
