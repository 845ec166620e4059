"""Start the demo's services, or join them; they stop when their last user is gone.

Every user takes a shared lock on `users.lock`. The supervisor waits for that lock, exclusively,
and then stops everything. The kernel drops a lock however its process ends, so a crash, `kill -9`
and a closed terminal are all an ordinary quit. The supervisor keeps `running.lock` while it lives.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal

from pinecall_tui.core.credentials import Credentials
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import make_private_folder, read_json
from pinecall_tui.demo import folders
from pinecall_tui.demo.install import Report, install_gateway, python_of

SERVER = Path(__file__).with_name("server")
POLL_S = 0.05
# Python's objects on huge pages: the gateway's heap is large, and it starts a fifth sooner.
HUGE_PAGES = {
    "PYTHONMALLOC": "malloc",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216",
}

# "demo" is a filled org with calls still arriving; "empty" is a gateway with no org at all.
Contents = Literal["demo", "empty"]


@dataclass(frozen=True)
class Services:
    """A running gateway, and the way in."""

    url: str
    control_url: str
    home: Path
    environment: Path
    has_voice: bool
    control_key: str = field(repr=False)
    keys: dict[str, str] = field(repr=False)

    def credentials(self, part: str = "admin") -> Credentials:
        return Credentials(url=self.url, key=self.keys[part], source="the demo")


@contextmanager
def run_services(
    home: Path, contents: Contents, report: Report, *, voice: bool = False
) -> Iterator[Services]:
    """Keep the services of `home` running for the length of the block."""
    espeak = _find_espeak() if voice else ""
    environment = install_gateway(report, voice=voice)
    try:
        make_private_folder(home)
    except OSError as error:
        raise Problem(
            f"{home} could not be created ({error.strerror}). "
            "Name another folder in PINECALL_TUI_HOME."
        ) from error
    supervisor = None
    with _open_lock(home, "users") as users:
        try:
            with _open_lock(home, "starting") as starting:
                fcntl.flock(starting, fcntl.LOCK_EX)
                fcntl.flock(users, fcntl.LOCK_SH)  # waits out a supervisor that is stopping
                supervisor = _start_supervisor(home, environment, contents, espeak)
            if supervisor is None:
                report("Joining the demo that is already running")
            _follow_progress(home, report if supervisor else lambda _: None)
            services = _read_services(home, environment)
            if voice and not services.has_voice:
                raise Problem(
                    "The demo is running without voice in another terminal. "
                    "Quit it there, then try --voice again."
                )
            yield services
        finally:
            _leave(home, users, supervisor)


def is_running(home: Path) -> bool:
    """Whether a supervisor is alive in `home`."""
    if not home.is_dir():
        return False
    with _open_lock(home, "running") as running:
        return not _try_lock(running, fcntl.LOCK_SH)


def forget_data(home: Path) -> list[Credentials]:
    """Make the next start a first one, which deletes the database; the keys that die with it."""
    if is_running(home):
        raise Problem("The demo is running in another terminal. Quit it there, then reset it.")
    try:
        old = _read_services(home, Path())
    except (Problem, KeyError, TypeError):  # never started, or damaged
        return []
    finally:
        (home / "state.json").unlink(missing_ok=True)
    return [old.credentials(part) for part in old.keys]


def _find_espeak() -> str:
    if found := shutil.which("espeak-ng"):
        return str(Path(found).absolute())
    raise Problem(
        "Spoken calls need espeak-ng, which is not on the PATH. Install it "
        "(apt install espeak-ng, or brew install espeak-ng), or run the demo without --voice."
    )


def _open_lock(home: Path, name: str) -> IO[str]:
    return (home / f"{name}.lock").open("a")


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _start_supervisor(
    home: Path, environment: Path, contents: Contents, espeak: str
) -> subprocess.Popen[bytes] | None:
    if is_running(home):
        return None
    folders.drop_orphan_databases()
    database = folders.database_folder(home)
    arguments = [str(home), str(database), contents, espeak]
    with _open_lock(home, "running") as running, (home / "supervisor.log").open("w") as log:
        fcntl.flock(running, fcntl.LOCK_EX)  # taken here and inherited, so it is never seen free
        (home / "progress.jsonl").write_bytes(b"")
        return subprocess.Popen(
            [python_of(environment), "-m", "demo_server.supervisor", *arguments],
            cwd=home,
            env=_clean_environment(home),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[running.fileno()],
            start_new_session=True,
        )


def _clean_environment(home: Path) -> dict[str, str]:
    """Nothing is inherited, so no real key, proxy or ~/.pinecall is within the services' reach."""
    # Our site-packages must stay off the gateway's path: it sees this one package, through a link.
    library = home / "lib"
    shutil.rmtree(library, ignore_errors=True)
    library.mkdir()
    (library / "demo_server").symlink_to(SERVER)
    return {
        "PATH": os.defpath,
        "HOME": str(home),
        "PYTHONPATH": str(library),
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
        **(HUGE_PAGES if sys.platform == "linux" else {}),
    }


def _follow_progress(home: Path, report: Report) -> None:
    """Report each step that the supervisor writes, until it is ready."""
    seen = 0
    while True:
        alive = is_running(home)
        lines = (home / "progress.jsonl").read_text("utf-8").split("\n")[:-1]
        for event in map(json.loads, lines[seen:]):
            if "failed" in event:
                raise Problem(event["failed"])
            if "ready" in event:
                return
            report(event["step"])
        seen = len(lines)
        if not alive:
            raise Problem(
                f"The demo stopped as it started. See {home / 'supervisor.log'}, "
                "or start over with --reset."
            )
        time.sleep(POLL_S)


def _read_services(home: Path, environment: Path) -> Services:
    state = read_json(home / "state.json")
    return Services(
        url=f"http://127.0.0.1:{state['ports']['gateway']}",
        control_url=f"http://127.0.0.1:{state['ports']['model']}/control",
        home=home,
        environment=environment,
        has_voice="room" in state["ports"],
        control_key=state["secrets"]["operator"],
        keys=state["keys"],
    )


def _leave(home: Path, users: IO[str], supervisor: subprocess.Popen[bytes] | None) -> None:
    """Let go; the last user also waits until everything has stopped."""
    was_last = _try_lock(users, fcntl.LOCK_EX)
    fcntl.flock(users, fcntl.LOCK_UN)
    if not was_last:
        return
    with suppress(FileNotFoundError), _open_lock(home, "running") as running:
        # Someone may join in this very moment, and then nothing stops.
        while not _try_lock(running, fcntl.LOCK_SH) and not _has_new_user(users):
            time.sleep(POLL_S)
    if supervisor:
        supervisor.poll()


def _has_new_user(users: IO[str]) -> bool:
    if not _try_lock(users, fcntl.LOCK_SH):
        return False  # the supervisor has it, and is stopping
    alone = _try_lock(users, fcntl.LOCK_EX)
    fcntl.flock(users, fcntl.LOCK_UN)
    return not alone
