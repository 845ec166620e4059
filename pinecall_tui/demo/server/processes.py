"""The supervisor's child processes, which cannot outlive it."""

import json
import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

STOP_WITHIN_S = 3
# Beside the service a subshell reads our pipe. It closes even if we are killed, and the subshell
# then signals the service, which took over the shell's process id.
TETHER = 'exec 3<&0; (read -r _ <&3; kill -s "$0" -- {whom}) & exec "$@" </dev/null 3<&-'


class StartFailed(Exception):
    """Said to the user as it is."""


@dataclass(frozen=True)
class Child:
    name: str
    process: subprocess.Popen[bytes]
    log: Path


class Processes:
    """Starts services, keeps a record of them on disk, and stops them in reverse order."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._record = home / "processes.json"
        self._children: list[Child] = []
        self._started: dict[int, float] = {}

    def end_leftovers(self) -> None:
        """End whatever a killed supervisor started that has still not stopped."""
        if not self._record.exists():
            return
        for pid, started in json.loads(self._record.read_text()).items():
            with suppress(psutil.Error):
                process = psutil.Process(int(pid))
                if process.create_time() == started:  # else the id is another process's by now
                    _kill_with_children(process)
        self._record.unlink()

    def start(
        self, name: str, argv: Sequence[str | Path], stop_signal: str, **options: Any
    ) -> None:
        log = self._home / f"{name}.log"
        # A service cannot pass KILL on to its children, so that goes to its whole group.
        tether = TETHER.format(whom="-$$" if stop_signal == "KILL" else "$$")
        with log.open("w") as output:
            process = subprocess.Popen(
                ["/bin/sh", "-c", tether, stop_signal, *argv],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                process_group=0,
                **options,
            )
        self._children.append(Child(name, process, log))
        self._started[process.pid] = psutil.Process(process.pid).create_time()
        draft = self._record.with_suffix(".new")
        draft.write_text(json.dumps(self._started))
        draft.replace(self._record)

    def check(self) -> None:
        """Raise if a service has ended."""
        for child in self._children:
            if child.process.poll() is not None:
                ending = "\n".join(child.log.read_text().splitlines()[-8:])
                raise StartFailed(f"The demo's {child.name} stopped. {child.log} ends:\n{ending}")

    def stop(self) -> None:
        for child in reversed(self._children):
            _stop(child.process)
        self._record.unlink(missing_ok=True)


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is not None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # its tether, with nothing left to signal
        return
    try:
        process.communicate(timeout=STOP_WITHIN_S)  # closes the pipe
    except subprocess.TimeoutExpired:
        with suppress(psutil.NoSuchProcess):
            _kill_with_children(psutil.Process(process.pid))
        process.wait()


def _kill_with_children(process: Any) -> None:
    family = [process, *process.children(recursive=True)]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    psutil.wait_procs(family, timeout=STOP_WITHIN_S)
