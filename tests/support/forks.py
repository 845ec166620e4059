"""The command in real processes, forked from one that has done the importing.

A run passes through points: each write to a database, request, rename and removal. It can be
killed from outside just after one, so that a seed names a place and the kill is still a surprise.
"""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.command import Exited

# A doomed run goes no further than this, so that a late kill still lands in its work.
_POINTS_OF_GRACE = 3
_EVENTS = {"socket.connect": "request", "os.rename": "rename", "os.remove": "removal"}


@dataclass(frozen=True)
class Run(Exited):
    points: list


class Forks:
    def __init__(self, process, variables):
        self.process, self.variables = process, variables

    def run(self, *argv, kill_at=None, after_s=0):
        self.start([argv], kill_at=kill_at, after_s=after_s)
        return self.finish()[0]

    def start(self, argvs, **killing):
        """All at the same moment."""
        job = {"argvs": argvs, "variables": {**os.environ, **self.variables}, **killing}
        print(json.dumps(job), file=self.process.stdin, flush=True)

    def finish(self):
        runs = [Run(*fields) for fields in json.loads(self.process.stdout.readline())]
        for run in runs:
            assert "unexpected error" not in run.err and "Traceback" not in run.err, run.err
        return runs


@contextmanager
def open_forks(url, key, wrapper=()):
    """Each run has this process's variables, as they are when it starts."""
    with subprocess.Popen(
        [*wrapper, sys.executable, "-m", __name__],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield Forks(process, {"PINECALL_URL": url, "PINECALL_KEY": key})


def _note_points(log, kill_at, alarm):
    passed, connect = [], sqlite3.connect

    def note(point):
        if point != "request" and passed[-1:] == [point]:
            return
        passed.append(point)
        os.write(log, f"{point}\n".encode())
        if len(passed) - 1 == kill_at:
            os.write(alarm, b"!")
        if kill_at is not None and len(passed) > kill_at + _POINTS_OF_GRACE:
            signal.pause()

    def note_sql(sql):
        words = sql.lower().replace("or replace ", "").split()
        if words[0] in ("insert", "update", "delete", "create", "commit"):
            note(" ".join(words[: 2 if words[0] in ("update", "create") else 3]))

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(note_sql)
        return connection

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: note(_EVENTS[event]) if event in _EVENTS else None)


def _fork(argv, job, alarm):
    from pinecall_tui.cli.main import main

    files = [tempfile.TemporaryFile("w+") for _ in range(3)]  # noqa: SIM115
    if pid := os.fork():
        return pid, files
    code = 70
    try:
        os.environ.clear()
        os.environ.update(job["variables"])
        os.chdir(tempfile.gettempdir())
        sys.stdin, sys.stdout, sys.stderr = None, *files[:2]
        _note_points(files[2].fileno(), job.get("kill_at"), alarm)
        code = main(argv)
        sys.stderr.flush()
    finally:
        os._exit(code)


def _do(job):
    heard, alarm = os.pipe()
    children = [_fork(argv, job, alarm) for argv in job["argvs"]]
    os.close(alarm)
    if os.read(heard, 1):
        time.sleep(job["after_s"])
        os.kill(children[0][0], signal.SIGKILL)
    os.close(heard)
    for pid, files in children:
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        out, err, points = (file.seek(0) or file.read() for file in files)
        yield code, out, err, points.splitlines()


if __name__ == "__main__":
    import httpcore  # noqa: F401

    import pinecall_tui.cli.cases.command
    import pinecall_tui.store.schema.migrations
    import pinecall_tui.sync.full_pass  # noqa: F401

    for line in sys.stdin:
        print(json.dumps(list(_do(json.loads(line)))), flush=True)
