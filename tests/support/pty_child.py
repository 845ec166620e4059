"""A program on a pseudo-terminal of its own, timed from the outside."""

import contextlib
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from pathlib import Path

UP, DOWN = "\x1b[A", "\x1b[B"
ESCAPES = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^].*?(?:\x07|\x1b\\)|[ -/]*[0-~])", re.S)
KEPT_BYTES = 1 << 19


class Child:
    def __init__(self, command, size, env):
        env = {name: value for name, value in env.items() if name not in ("COLUMNS", "LINES")}
        self.output = b""
        self.has_ended = False
        self.fd, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=env | {"TERM": "xterm-256color"},
            start_new_session=True,
        )
        os.close(theirs)

    def read(self, seconds):
        """Wait for output. When it came, or None for silence or the end."""
        if self.has_ended or not select.select([self.fd], [], [], max(seconds, 0))[0]:
            return None
        arrived = time.perf_counter()
        try:
            chunk = os.read(self.fd, 1 << 16)
        except OSError:  # Linux reports a closed terminal as EIO
            chunk = b""
        self.has_ended = not chunk
        self.output = (self.output + chunk)[-KEPT_BYTES:]
        return arrived if chunk else None

    def text(self):
        return ESCAPES.sub(b"", self.output).decode(errors="replace")

    def wait_for(self, text, seconds=40):
        """Milliseconds from the launch until the text is written, in one piece."""
        deadline, arrived = time.perf_counter() + seconds, time.perf_counter()
        while text not in self.text():
            if not (arrived := self.read(deadline - time.perf_counter())):
                raise TimeoutError(
                    f"{text!r} did not appear: {' '.join(self.text().split())[-900:]}"
                )
        return (arrived - self.started) * 1000

    def drain(self, quiet_s, most_s):
        """Read until it has been quiet for so long. When the last output came."""
        last, deadline = None, time.perf_counter() + most_s
        while time.perf_counter() < deadline and (arrived := self.read(quiet_s)):
            last = arrived
        return last

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def time_key(self, key, quiet_s=0.08):
        """Milliseconds from the key to the last byte of its repaint; None when nothing changed."""
        sent = time.perf_counter()
        self.type(key)
        if (first := self.read(2)) is None:
            return None
        return ((self.drain(quiet_s, 2) or first) - sent) * 1000

    def cpu_s(self):
        """Its own, and that of its children that have ended. Linux only, as are the peaks."""
        fields = _stat_fields(self.process.pid)
        return [sum(map(int, fields[at : at + 2])) / os.sysconf("SC_CLK_TCK") for at in (11, 13)]

    def peak_mib(self):
        return _peak_mib(self.process.pid)

    def children_peak_mib(self):
        """Of the largest that is running now."""
        peaks = [0.0]
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):  # a process may end at any moment
                if int(_stat_fields(folder.name)[1]) == self.process.pid:
                    peaks.append(_peak_mib(folder.name))
        return max(peaks)

    def wait(self, seconds=30):
        """Its exit code."""
        self.drain(seconds, seconds)
        return self.process.wait(seconds)

    def send(self, number):
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)

    def stop(self):
        self.send(signal.SIGTERM)
        self.drain(5, 5)
        self.send(signal.SIGKILL)
        self.process.wait()
        os.close(self.fd)


def _stat_fields(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def _peak_mib(pid):
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0
