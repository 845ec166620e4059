"""Small disks under the cache and the data folder, in a mount namespace of their own."""

import functools
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.forks import open_forks
from tests.support.needs import need
from tests.support.pty_child import Child

FOLDERS = ("cache", "data")
_UNSHARE = ("unshare", "--mount")


@functools.cache
def can_mount():
    has_tools = shutil.which("unshare") and shutil.which("nsenter")
    tried = has_tools and subprocess.run([*_UNSHARE, "true"], capture_output=True, check=False)
    return tried and tried.returncode == 0


class Disks:
    def __init__(self, forks):
        self.forks, self.home = forks, Path(os.environ["PINECALL_TUI_HOME"])
        self._inside = ["nsenter", "--mount", "--target", str(forks.process.pid)]

    def mount(self, options, *names):
        for name in names:
            (self.home / name).mkdir(parents=True, exist_ok=True)
            command = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", self.home / name]
            subprocess.run([*self._inside, *command], check=True)

    def path(self, name):
        """As it is reached from outside the namespace."""
        return Path(f"/proc/{self.forks.process.pid}/root{self.home}", name)

    def fill(self, *names):
        for name in names:
            with suppress(OSError), self.path(f"{name}/filler").open("ab", buffering=0) as file:
                while True:
                    file.write(bytes(1 << 16))

    def free(self, *names):
        for name in names:
            self.path(f"{name}/filler").unlink()

    @contextmanager
    def app(self):
        command = [*self._inside, sys.executable, "-m", "pinecall_tui"]
        child = Child(command, (200, 40), os.environ | self.forks.variables)
        try:
            yield child
        finally:
            child.stop()


@contextmanager
def open_disks(url, key):
    need(can_mount(), "a mount namespace needs Linux, util-linux and root's privileges")
    with open_forks(url, key, _UNSHARE) as forks:
        # Once it answers it is in its namespace, and no mount can land outside.
        forks.run("cases", "--offline")
        disks = Disks(forks)
        disks.mount("size=4m", *FOLDERS)
        yield disks
