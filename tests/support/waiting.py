"""Wait for a condition, never for a length of time."""

import time


def until(condition, seconds=20, every=0.02):
    """The first true value of `condition()`. It blocks: not for a test that drives the app."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(every)
    return found
