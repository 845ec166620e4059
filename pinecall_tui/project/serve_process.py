"""One process that serves an agent: its start, its output, and a stop that ends its children."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import IO

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, as_words, clean, one_line
from pinecall_tui.project.agent_command import awaits_debugger, explain_missing_sdk

MOST_LINES = 2000
_MAX_LINE_CHARS = 2000
_MAX_READ_CHARS = 1 << 20
_READY_S = 60.0
_DRAIN_S = 3
# Otherwise a Python agent prints late, and in the system's code page.
_PYTHON_PIPES = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
# The SDK exits when its stdin closes, but not while it hangs, and its children live on. This
# shell's stdin closes when we die, however we die, and it then ends the agent's whole group.
_SWEEP = 'read _; kill -TERM "-$1" && sleep "$2" && kill -KILL "-$1"'
# The events that are shown among the agent's own lines, each with the fields to show.
_SHOWN_EVENTS = {
    "agent.registered": ("app", "sdk"),
    "agent.configured": (),
    "error": ("message",),
    "call.started": ("channel",),
    "turn.user": ("text",),
    "turn.agent": ("text",),
    "tool.call": ("name", "arguments"),
    "tool.result": ("name", "output", "error"),
    "call.ended": ("reason",),
}


@dataclass(frozen=True)
class Launch:
    slug: str
    command: Sequence[str]
    folder: Path
    # Laid over our own environment. The key travels here, never on the command line.
    variables: Mapping[str, str] = field(repr=False)


class Output:
    """The newest lines that an agent's processes printed, cleaned."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=MOST_LINES)
        self._lock = threading.Lock()
        # Called with each line, on the thread that read it.
        self.feed_listeners: list[Callable[[str], object]] = []

    def add(self, text: str) -> None:
        text = clean(text)[:_MAX_LINE_CHARS]
        with self._lock:
            self._lines.append(text)
        for listener in list(self.feed_listeners):
            listener(text)

    @property
    def lines(self) -> list[str]:
        with self._lock:
            return list(self._lines)


class ServeProcess:
    """Making one starts it. Whoever makes one calls `stop`, whatever happens."""

    def __init__(
        self, launch: Launch, output: Output, on_exit: Callable[[], object] = lambda: None
    ) -> None:
        self._launch, self._output, self._on_exit = launch, output, on_exit
        # A reconnection to the gateway gives a new id.
        self.app: str | None = None
        self._is_configured = False
        self._refusal: str | None = None
        self._stderr_lines: deque[str] = deque(maxlen=50)
        self._settled = threading.Event()
        self._ended = threading.Event()
        self._process = _spawn(launch)
        self._sweeper = _spawn_sweeper(self._process.pid)
        self._readers = [
            _in_thread(lambda: _read_lines(self._process.stdout, self._on_stdout)),
            _in_thread(lambda: _read_lines(self._process.stderr, self._on_stderr)),
        ]
        _in_thread(self._await_exit)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def await_ready(self, seconds: float = _READY_S) -> None:
        """Until the gateway has registered and configured it; else a Problem of one sentence."""
        is_settled = self._settled.wait(None if awaits_debugger(self._launch.command) else seconds)
        if self.app and self._is_configured and self.is_running:
            return
        why = self._refusal or self._error_from_stderr()
        if not is_settled:
            stage = "configured by" if self.app else "registered with"
            why = f"it was not {stage} the gateway in {seconds:g} s" + (f" ({why})" if why else "")
        why = why or f"it exited with code {self._process.returncode} and printed no error"
        raise Problem(f"{self._launch.slug} did not start: {one_line(why)[:400].rstrip('.')}.")

    def stop(self) -> None:
        """It gets a moment to drain. A second Ctrl+C cuts that short, and still ends it."""
        if self._ended.is_set():
            return
        try:
            self._signal(is_final=False)
            self._ended.wait(_DRAIN_S)
        finally:
            if not self._ended.is_set():
                self._signal(is_final=True)
                self._ended.wait(_DRAIN_S)

    def _signal(self, *, is_final: bool) -> None:
        with contextlib.suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self.pid, signal.SIGKILL if is_final else signal.SIGTERM)
            elif is_final:
                self._process.kill()
        if self._process.stdin:
            self._process.stdin.close()

    def _await_exit(self) -> None:
        self._process.wait()
        self._signal(is_final=True)
        if self._sweeper:
            self._sweeper.kill()
            self._sweeper.communicate()
        for reader in self._readers:
            reader.join(1)
        self._ended.set()
        self._settled.set()
        self._on_exit()

    def _on_stderr(self, text: str) -> None:
        if text.strip():
            self._stderr_lines.append(text.strip())
        self._output.add(text)

    def _on_stdout(self, text: str) -> None:
        if (entry := _entry_in(text)) is None:
            self._output.add(text)
            return
        kind, data = entry["type"], entry["data"]
        if kind in _SHOWN_EVENTS:
            fields = (
                as_words(data[name]) for name in _SHOWN_EVENTS[kind] if data.get(name) is not None
            )
            self._output.add(one_line(" ".join(("·", kind, *fields))))
        if kind == "agent.registered":
            self.app = data.get("app")
        elif kind == "agent.configured":
            self._is_configured = True
        elif kind == "error" and not self._is_configured:
            self._refusal = str(data.get("message") or "the gateway refused it")
        if self._refusal or (self.app and self._is_configured):
            self._settled.set()

    def _error_from_stderr(self) -> str:
        """An SDK prints one sentence; a runtime that crashes wraps its error in a trace."""
        lines = list(self._stderr_lines)
        if missing_sdk := explain_missing_sdk(self._launch.command, "\n".join(lines)):
            return missing_sdk
        errors = [at for at, line in enumerate(lines) if "Error" in line and _is_not_trace(line)]
        why = " ".join(takewhile(_is_not_trace, lines[errors[-1] if errors else -1 :]))
        return why.replace(f"{self._launch.folder}{os.sep}", "")


def _is_not_trace(text: str) -> bool:
    return not text.startswith(("at ", "from ", "Node.js ", "For further information"))


def _entry_in(text: str) -> Json | None:
    """The SDK's events are mixed with whatever the agent prints."""
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"type": str(), "agent": _, "data": dict()} as entry:
                return dict(entry)
    return None


def _spawn(launch: Launch) -> "subprocess.Popen[str]":
    try:
        return subprocess.Popen(
            launch.command,
            cwd=launch.folder,
            env={**os.environ, **_PYTHON_PIPES, **launch.variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise Problem(
            f"{launch.slug} did not start: {launch.command[0]} cannot be run ({error.strerror}). "
            "Install it, or start the agent yourself and play with --attach."
        ) from None


def _spawn_sweeper(group: int) -> "subprocess.Popen[bytes] | None":
    if sys.platform == "win32":
        return None
    return subprocess.Popen(
        ["/bin/sh", "-c", _SWEEP, "sweep", str(group), str(_DRAIN_S)],
        env={"PATH": os.defpath},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _read_lines(stream: IO[str] | None, on_line: Callable[[str], object]) -> None:
    assert stream
    with stream:
        while text := stream.readline(_MAX_READ_CHARS):
            on_line(text.rstrip("\n"))


def _in_thread(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
