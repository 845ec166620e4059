"""Where the demo keeps the gateway's packages, its database and its own files."""

import hashlib
import os
import shutil
from pathlib import Path

import platformdirs

from pinecall_tui.core import paths
from pinecall_tui.core.errors import Problem

GATEWAY_HOME_VARIABLE = "PINECALL_TUI_GATEWAY_HOME"
# Postgres refuses to run as root, so it runs as `nobody`, who cannot enter root's home.
# Unlike /tmp, this is a place where no other user can plant a folder first.
ROOTS_GATEWAY_HOME = Path("/var/lib") / paths.APP_NAME


def demo_home() -> Path:
    """The demo's keys, logs and editable project."""
    return paths.data_folder() / "demo"


def gateway_home() -> Path:
    """What is installed once for this user, whatever PINECALL_TUI_HOME says."""
    if chosen := os.environ.get(GATEWAY_HOME_VARIABLE):
        return paths.needing_home(lambda: Path(chosen), GATEWAY_HOME_VARIABLE)
    if os.geteuid() == 0:
        return ROOTS_GATEWAY_HOME
    return paths.needing_home(
        lambda: platformdirs.user_cache_path(paths.APP_NAME, appauthor=False) / "demo-gateway",
        GATEWAY_HOME_VARIABLE,
    )


def make_gateway_home() -> Path:
    """Create that folder, and refuse one that somebody else could put programs in."""
    folder = gateway_home()
    try:
        _make_passable(folder)
    except OSError as error:
        raise Problem(
            f"{folder} could not be created ({error.strerror}). "
            f"Name another folder in {GATEWAY_HOME_VARIABLE}."
        ) from error
    found = folder.stat()
    if found.st_uid != os.geteuid() or found.st_mode & 0o022:
        raise Problem(
            f"Other users can write to {folder}, so no program is run from it. "
            f"Name a folder that is yours alone in {GATEWAY_HOME_VARIABLE}."
        )
    return folder


def database_folder(home: Path) -> Path:
    """Where the Postgres of the demo in `home` keeps its files."""
    if os.geteuid() != 0:
        return home / "database"
    databases = make_gateway_home() / "databases"
    _make_passable(databases)
    name = hashlib.sha256(bytes(home.resolve())).hexdigest()[:16]
    link = databases / f"{name}.home"
    if not link.is_symlink():
        link.symlink_to(home.resolve())
    return databases / name


def drop_orphan_databases() -> None:
    """Delete root's databases whose demo folder has been deleted."""
    for link in (gateway_home() / "databases").glob("*.home"):
        if not link.exists():
            shutil.rmtree(link.with_suffix(""), ignore_errors=True)
            link.unlink(missing_ok=True)


def _make_passable(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o755)  # whatever the umask
