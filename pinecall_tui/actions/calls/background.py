"""Running something long, such as a call, on a thread that does not delay quitting."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def run_in_background(name: str, work: Callable[[], T]) -> Future[T]:
    """A daemon thread, since Python waits for an executor's threads at exit."""
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future
