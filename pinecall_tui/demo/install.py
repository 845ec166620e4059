"""Install the gateway in an environment of its own: it needs Python 3.13, and pins of its own."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from uv import find_uv_bin

from pinecall_tui.core.errors import Problem
from pinecall_tui.demo import folders

PINS = Path(__file__).with_name("gateway.lock")
VOICE_PINS = PINS.with_name("voice.lock")  # resolved within PINS, so they share an environment
DOWNLOAD_MB = 320
INSTALLED_MB = 760
PYTHON_DOWNLOAD_MB = 35
IS_PYTHON_313 = "import sys; sys.exit(sys.version_info[:2] != (3, 13))"

Report = Callable[[str], None]


def install_gateway(report: Report, *, voice: bool = False) -> Path:
    """The gateway's environment, installed now unless it already matches the pins."""
    environment = folders.make_gateway_home() / "environment"
    wanted = (PINS, VOICE_PINS) if voice else (PINS,)
    if all(_is_installed(environment, pins) for pins in wanted):
        return environment
    lock = FileLock(environment.with_name("install.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        report("Waiting for another pinecall-tui, which is installing the gateway")
        lock.acquire()
    try:
        if not _is_installed(environment, PINS):
            _install(environment, report)
        if voice and not _is_installed(environment, VOICE_PINS):
            _install_voice(environment, report)
    finally:
        lock.release()
    return environment


def python_of(environment: Path) -> Path:
    return environment / "bin" / "python"


def find_python() -> str | None:
    """A Python 3.13 that is already on this machine."""
    return next((found for found in _candidates() if found and _is_python_313(found)), None)


def _is_installed(environment: Path, pins: Path) -> bool:
    installed = environment / pins.name
    return (
        python_of(environment).exists()
        and installed.exists()
        and installed.read_bytes() == pins.read_bytes()
    )


def _install(environment: Path, report: Report) -> None:
    report(
        f"The first start downloads the gateway and its Postgres: about {DOWNLOAD_MB} MB, "
        f"{INSTALLED_MB} MB once installed in {environment}"
    )
    python = find_python() or _fetch_python(report)
    report("Installing the gateway")
    advice = (
        "The gateway could not be installed. Its packages are built for Linux with glibc, and for "
        "macOS 15 or later on Apple silicon. There, check the network and the disk, then try again."
    )
    _run_uv(["venv", "--clear", "--no-project", "--python", python, str(environment)], advice)
    # No --compile-bytecode: a start imports a small part of these files, and compiles just those.
    _run_uv(["pip", "sync", "--python", str(python_of(environment)), str(PINS)], advice)
    shutil.copyfile(PINS, environment / PINS.name)


def _install_voice(environment: Path, report: Report) -> None:
    report("Installing the room stand-in's packages")
    _run_uv(
        ["pip", "install", "--python", str(python_of(environment)), "-r", str(VOICE_PINS)],
        "The room stand-in could not be installed. Check the network and the disk, then try again.",
    )
    shutil.copyfile(VOICE_PINS, environment / VOICE_PINS.name)


def _candidates() -> Iterator[str | None]:
    yield shutil.which("python3.13")
    pyenv = Path(os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv"))  # noqa: PTH111
    yield from map(str, sorted(pyenv.glob("versions/3.13.*[0-9]/bin/python"), reverse=True))
    yield _python_known_to_uv()


def _python_known_to_uv() -> str:
    argv = [find_uv_bin(), "python", "find", "--no-project", "--no-python-downloads", "3.13"]
    return os.fsdecode(subprocess.run(argv, capture_output=True, check=False).stdout).strip()


def _is_python_313(python: str) -> bool:
    # A pyenv shim is on the PATH even where it refuses to run.
    try:
        tried = subprocess.run([python, "-c", IS_PYTHON_313], capture_output=True, check=False)
    except OSError:
        return False
    return tried.returncode == 0


def _fetch_python(report: Report) -> str:
    report(f"Downloading Python 3.13, which the gateway needs: about {PYTHON_DOWNLOAD_MB} MB")
    _run_uv(
        ["python", "install", "--no-bin", "3.13"],
        "The gateway needs Python 3.13: there is none here, and it could not be downloaded. "
        "Install it so that python3.13 is on the PATH, then try again.",
    )
    return _python_known_to_uv()


def _run_uv(words: list[str], advice: str) -> None:
    done = subprocess.run(
        [find_uv_bin(), "--quiet", *words],
        cwd=folders.gateway_home(),  # away from the uv settings of whichever project we are in
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        umask=0o022,  # as root, `nobody` has to run the Postgres in it
        check=False,
    )
    if done.returncode:
        raise Problem(f"{advice} uv said:\n{done.stderr.strip()[-1500:]}")
