"""Where our files go: platformdirs' folders, or all of them under PINECALL_TUI_HOME."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from pinecall_tui.core.errors import Problem

APP_NAME = "pinecall-tui"
_HOME_VARIABLE = "PINECALL_TUI_HOME"


def needing_home(find: Callable[[], Path], variable: str) -> Path:
    """A container's user may have neither HOME nor a passwd entry. `variable` names a way out."""
    try:
        # An older platformdirs leaves the `~`, which would become a folder here.
        return find().expanduser().absolute()
    except RuntimeError:
        raise Problem(
            f"No home folder was found for this user. Set HOME, or set {variable} to a "
            "folder's full path."
        ) from None


def _folder(name: str, usual: Callable[..., Path]) -> Path:
    home = os.environ.get(_HOME_VARIABLE)
    return needing_home(
        lambda: Path(home, name) if home else usual(APP_NAME, appauthor=False), _HOME_VARIABLE
    )


def config_file() -> Path:
    return _folder(".", platformdirs.user_config_path) / "config.toml"


def cache_folder() -> Path:
    """What can be fetched or built again."""
    return _folder("cache", platformdirs.user_cache_path)


def data_folder() -> Path:
    """What is kept nowhere else."""
    return _folder("data", platformdirs.user_data_path)
