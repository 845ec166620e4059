"""The user's config file. Every key has a default, so the file may be absent."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from pinecall_tui.core import formats, paths
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import MAX_DEPTH, too_deep
from pinecall_tui.core.text import composed, suggestion

MOST_UNDO_SECONDS = 600


@dataclass(frozen=True)
class Config:
    theme: str = "pinecall-dark"
    undo_seconds: float = 5.0
    prefetch_calls: bool = True
    label_approvals: bool = False
    # Empty for the system's default.
    audio_device: str = ""
    keys: Mapping[str, str] = field(default_factory=dict)
    # Not a key of the file: what was ignored while reading it.
    warnings: tuple[str, ...] = ()


_KINDS: dict[type, tuple[tuple[type, ...], str]] = {
    str: ((str,), "text in quotes"),
    float: ((int, float), "a number"),
    bool: ((bool,), "true or false"),
    dict: ((dict,), "a table"),
}


def load_config() -> Config:
    path = paths.config_file()
    if not path.exists():
        warning = f"{path} is a broken link, so it is ignored. Fix or remove it."
        return Config(warnings=(warning,) if path.is_symlink() else ())
    written = formats.toml_file.read_toml(path)
    defaults = Config()
    known = [setting.name for setting in fields(Config) if setting.name != "warnings"]
    for name in known:
        allowed, wording = _KINDS[type(getattr(defaults, name))]
        if name in written and type(written[name]) not in allowed:
            raise Problem(f"{path}: {name} must be {wording}. Correct it, or remove the line.")
    config = Config(
        **{name: _trimmed(written[name]) for name in known if name in written},
        warnings=tuple(
            _unknown_setting_warning(path, name, known) for name in written if name not in known
        ),
    )
    if not 0 <= config.undo_seconds <= MOST_UNDO_SECONDS:
        raise Problem(f"{path}: undo_seconds must be from 0 to {MOST_UNDO_SECONDS}. Correct it.")
    return replace(config, keys=_flatten_keys(path, config.keys))


def _trimmed(value: Any) -> Any:
    return composed(value).strip() if isinstance(value, str) else value


def _flatten_keys(path: Path, table: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """TOML reads an unquoted `cases.approve` as a table in a table; both spellings mean one id."""
    if prefix.count(".") >= MAX_DEPTH:
        raise too_deep(path)
    keys: dict[str, str] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            keys |= _flatten_keys(path, value, f"{prefix}{name}.")
        elif isinstance(value, str) and value.strip():
            keys[prefix + name.strip()] = _trimmed(value)
        else:
            raise Problem(f'{path}: keys.{prefix}{name} must name a key in quotes, such as "x".')
    return keys


def _unknown_setting_warning(path: Path, name: str, known: list[str]) -> str:
    return f"{path}: {name} is not a setting, and is ignored.{suggestion(name, known)}"
