"""The installed command on a real pseudo-terminal."""

import os
import sys
from contextlib import contextmanager

from tests.support.pty_child import Child


@contextmanager
def in_terminal(url, key, *argv, python=("-m", "pinecall_tui"), size=(100, 30)):
    env = {**os.environ, "PINECALL_URL": url, "PINECALL_KEY": key}
    for name in ("TMUX", "DISPLAY", "WAYLAND_DISPLAY"):
        env.pop(name, None)
    child = Child([sys.executable, *python, *argv], size, env)
    try:
        yield child
    finally:
        child.stop()
