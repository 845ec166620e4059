"""Running something long, such as a call, on a thread that does not delay quitting."""

import threading
from collections.abc import Callable
from concurrent.futures import Future


def run_in_background(name: str, work: Callable[[], object]) -> Future[None]:
    """A daemon thread, since Python waits for an executor's threads at exit."""
    future = Future[None]()

    def run() -> None:
        try:
            work()
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(None)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future
