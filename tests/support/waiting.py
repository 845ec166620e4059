"""Wait for a condition, never for a length of time."""

import time


def until(condition, seconds=20):
    """The first true value of `condition()`. It blocks: not for a test that drives the app."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.02)
    return found
