"""Where our files go: platformdirs' folders, or all of them under PINECALL_TUI_HOME."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "pinecall-tui"


def _under_home(name: str) -> Path | None:
    home = os.environ.get("PINECALL_TUI_HOME")
    return Path(home).expanduser().absolute() / name if home else None


def config_file() -> Path:
    folder = _under_home(".") or platformdirs.user_config_path(APP_NAME, appauthor=False)
    return folder / "config.toml"


def cache_folder() -> Path:
    """What can be fetched or built again."""
    return _under_home("cache") or platformdirs.user_cache_path(APP_NAME, appauthor=False)


def data_folder() -> Path:
    """What is kept nowhere else."""
    return _under_home("data") or platformdirs.user_data_path(APP_NAME, appauthor=False)
