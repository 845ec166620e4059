"""Errors that Textual would swallow or print whole. Here they end the app like any other."""

import codecs
import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import Any

from textual.app import App

from pinecall_tui.screens.frame.context import post, throw


@contextlib.contextmanager
def catching_stray_errors(app: App[Any]) -> Iterator[None]:
    def pass_on(thrown: threading.ExceptHookArgs) -> None:
        if isinstance(thrown.exc_value, Exception):
            post(app, functools.partial(throw, thrown.exc_value))

    _forgive_stray_bytes()
    before, threading.excepthook = threading.excepthook, pass_on
    try:
        yield
    finally:
        threading.excepthook = before


def _forgive_stray_bytes() -> None:
    """One byte that is not UTF-8, as Alt+key is in some terminals, would end Textual's reader."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        lenient = functools.partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
        vars(linux_driver)["getincrementaldecoder"] = lambda _name: lenient
