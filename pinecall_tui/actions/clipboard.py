"""The clipboards that an OSC 52 sequence does not reach."""

import contextlib
import os
import shutil
import subprocess


def _commands() -> list[list[str]]:
    commands = []
    # tmux drops a program's OSC 52 by default, but sends its own.
    if os.environ.get("TMUX"):
        commands.append(["tmux", "load-buffer", "-w", "-"])
    if not os.environ.get("SSH_CONNECTION"):
        commands.append(["pbcopy"])
    if os.environ.get("WAYLAND_DISPLAY"):
        commands.append(["wl-copy"])
    elif os.environ.get("DISPLAY"):
        commands.append(["xclip", "-selection", "clipboard"])
    return [command for command in commands if shutil.which(command[0])]


def copy_locally(text: str) -> None:
    quiet = subprocess.DEVNULL
    for command in _commands():
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=3, check=False
            )
