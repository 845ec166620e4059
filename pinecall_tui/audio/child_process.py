"""Live sound in a process of its own. In the app's, a repaint takes the interpreter's lock for
longer than the mixer's buffer lasts, which is heard as a gap."""

import contextlib
import dataclasses
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from pinecall_tui.audio.live import LiveSound, preload
from pinecall_tui.audio.output import NoSound, load_portaudio
from pinecall_tui.core.child_process import start_module
from pinecall_tui.core.text import Json
from pinecall_tui.models.calls.seat import Seat

_REPORT_S = 0.05
_CLOSE_S = 2.5
_DIED = "No sound: its process ended. Check the output device with `pinecall-tui doctor`."


class SoundProcess:
    """As `LiveSound`. The process starts on first use, and ends when its input does."""

    def __init__(
        self, device: str | None = None, on_report: Callable[[], object] = lambda: None
    ) -> None:
        """`on_report` is called on another thread, after each report and when the process ends."""
        self._on_report = on_report
        self._device, self._loudness = device, (False, 1.0)
        self._child: subprocess.Popen[str] | None = None
        # Counts our requests, so that a report on an earlier one is not believed.
        self._request = 0
        self._is_wanted = False
        self.report: Json = {}
        self.is_ready = threading.Event()

    @property
    def _current(self) -> Json:
        return self.report if self.report.get("request") == self._request else {}

    @property
    def _has_died(self) -> bool:
        return self._child is not None and self._child.poll() is not None

    @property
    def problem(self) -> str | None:
        return _DIED if self._is_wanted and self._has_died else self._current.get("problem")

    @property
    def is_listening(self) -> bool:
        return self._is_wanted and not self._has_died and self._current.get("is_listening", True)

    def levels(self) -> tuple[float, float]:
        caller, agent = self._current.get("levels", (0.0, 0.0)) if self.is_listening else (0.0, 0.0)
        return caller, agent

    def start(self) -> None:
        """Ahead of a call: the SDK loads more slowly than an agent starts to speak."""
        if self._child and not self._has_died:
            return
        self._child = start_module(__name__)
        threading.Thread(target=self._read, args=(self._child,), daemon=True).start()
        self._send("device", self._device)
        self._send("loudness", self._loudness)

    def listen(self, seat: Seat) -> None:
        self.start()
        self._request, self._is_wanted = self._request + 1, True
        self._send("listen", dataclasses.astuple(seat))

    def leave(self) -> None:
        self._request, self._is_wanted = self._request + 1, False
        self._send("leave", None)

    def set_device(self, name: str | None) -> None:
        self._device = name
        self._send("device", name)

    def set_loudness(self, is_muted: bool, volume: float) -> None:
        self._loudness = (is_muted, volume)
        self._send("loudness", self._loudness)

    def close(self) -> None:
        child, self._child, self._is_wanted = self._child, None, False
        if child and child.stdin:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                child.stdin.close()
                child.wait(_CLOSE_S)
            child.kill()
            child.wait()

    def _send(self, verb: str, value: object) -> None:
        if self._child and self._child.stdin:
            with contextlib.suppress(OSError):
                print(json.dumps([self._request, verb, value]), file=self._child.stdin, flush=True)

    def _read(self, child: "subprocess.Popen[str]") -> None:
        assert child.stdout
        with child.stdout as reports:
            for written in reports:
                with contextlib.suppress(ValueError):
                    self.report = json.loads(written)
                self.is_ready.set()
                self._on_report()
        child.wait()
        self._on_report()


def report_on(sound: LiveSound) -> Json:
    """What the screen shows, and what the benchmark measures."""
    report: Json = {
        "problem": sound.problem,
        "is_listening": sound.is_listening,
        "levels": sound.levels(),
    }
    if (mixer := sound.mixer) and (output := sound.output):
        report |= {"waited_s": mixer.waited_s, "buffered_s": mixer.buffered_s, "gaps": mixer.gaps}
        report |= {"latency_s": output.latency_s, "underruns": output.underruns, "pid": os.getpid()}
    return report


def _apply(sound: LiveSound, verb: str, value: Any) -> None:
    if verb == "listen":
        sound.listen(Seat(*value))
    elif verb == "leave":
        sound.leave()
    elif verb == "device":
        sound.set_device(value)
    else:
        sound.is_muted, sound.volume = value


def _serve_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sound, request, ended = LiveSound(), 0, threading.Event()

    def keep_reporting() -> None:
        last: Json = {}
        while not ended.wait(_REPORT_S):
            if (now := {"request": request} | report_on(sound)) != last:
                print(json.dumps(last := now), flush=True)

    # What fails here fails again on `listen`, which says why.
    with contextlib.suppress(NoSound):
        preload()
        load_portaudio()
    threading.Thread(target=keep_reporting, daemon=True).start()
    for written in sys.stdin:
        number, verb, value = json.loads(written)
        _apply(sound, verb, value)
        request = number
    ended.set()
    sound.close()


if __name__ == "__main__":
    _serve_parent()
