"""Reading a typed line, so that Ctrl+C always ends the wait.

`input` loses a signal in two ways: it discards what is raised while it flushes the streams, and
it sleeps through one that comes while readline draws the prompt.
"""

import signal
import sys
from types import FrameType

_WAKE_EVERY_S = 0.2


class Prompt:
    """From its creation on, no interrupt is forgotten."""

    def __init__(self) -> None:
        self._is_interrupted = False
        for number in signal.valid_signals():
            if signal.getsignal(number) is signal.default_int_handler:
                signal.signal(number, self._interrupt)

    def read_line(self, prompt: str) -> str:
        if sys.platform == "win32":
            return input(prompt)
        # The handler stays: without one, a last tick would kill the process.
        signal.signal(signal.SIGALRM, self._wake)
        signal.setitimer(signal.ITIMER_REAL, _WAKE_EVERY_S, _WAKE_EVERY_S)
        try:
            return input(prompt)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _interrupt(self, *_: object) -> None:
        self._is_interrupted = True
        raise KeyboardInterrupt

    def _wake(self, _: int, frame: FrameType | None) -> None:
        # A late tick must not interrupt the hanging up.
        if self._is_interrupted and frame and frame.f_code is Prompt.read_line.__code__:
            raise KeyboardInterrupt
