"""Reading a typed line, so that Ctrl+C always ends the wait."""

import signal
import sys

_WAKE_EVERY_S = 0.2


def read_line(prompt: str) -> str:
    """`input` misses a signal that comes while readline draws the prompt, until it is woken."""
    if sys.platform == "win32":
        return input(prompt)
    # The handler stays: without one, a last tick would kill the process.
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, _WAKE_EVERY_S, _WAKE_EVERY_S)
    try:
        return input(prompt)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
