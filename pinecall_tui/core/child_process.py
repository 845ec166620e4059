"""A module of ours, run in a process of its own."""

import subprocess
import sys


def start_module(name: str, *arguments: str) -> "subprocess.Popen[str]":
    """It is spoken to by pipe, and what it complains of never reaches the screen."""
    return subprocess.Popen(
        # -P: a folder of the user's project must not stand in for one of our imports.
        [sys.executable, "-P", "-X", "utf8", "-m", name, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    )
