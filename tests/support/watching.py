"""`test --watch`, as a process of its own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from tests.support.waiting import until


def processes_of(folder):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], text=True)
    return [row for row in listing.splitlines() if f"--file {folder}/" in row]


@contextmanager
def watching(org, log, *words):
    """Gives a wait for what a round prints. The block ends with Ctrl+C, which must exit 130."""

    def await_round(number):
        until(lambda: log.read_text().count("Watching") >= number, 60)
        return log.read_text().split("Watching")[number - 1]

    with log.open("w") as written:
        process = subprocess.Popen(
            [sys.executable, "-m", "pinecall_tui", "test", *words, "--watch"],
            env=os.environ | {"PINECALL_URL": org.url, "PINECALL_KEY": org.admin},
            stdin=subprocess.DEVNULL,
            stdout=written,
            stderr=written,
        )
    try:
        yield await_round
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    finally:
        process.kill()
        process.wait()
