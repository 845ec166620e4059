"""Secrets inside the `*_options` knobs, and the masks that replace them in the cache."""

import hashlib
import re
from collections.abc import Callable
from typing import Any

from pinecall_tui.core.text import Json

_MASK = re.compile(r"<hidden [0-9a-f]{6}>")
# By its end, so that `api_keys` is one and `keyterms` is not. Nor are a model's `max_tokens`.
_SECRET_NAME = re.compile(
    r"(?!(max|min|stop)[\w-]*tokens$).*"
    r"(key|secret|token|passw(or)?d|(?<![a-z])pass|passphrase|credential|auth(orization)?"
    r"|cookie|signature)s?([_.-]?\d+)?$",
    re.IGNORECASE | re.DOTALL,
)
_SECRET_VALUE = re.compile(
    r"^(Bearer |Basic [\w+/=]+$|sk[-_]\S{16}|pc_(live|test)_|-----BEGIN )"
    r"|://[^/\s]+@|[?&][\w-]*(key|secret|token|sig)=",
    re.IGNORECASE,
)


def masked(config: Json) -> Json:
    """A mask tells two secrets apart, so that versions still compare. Masking twice is safe."""
    return _in_options(config, lambda name, text: _mask(text) if _is_secret(name, text) else text)


def unmasked(config: Json, secrets: dict[str, str]) -> Json:
    """With the secret for each mask that `secrets` has."""
    return _in_options(config, lambda _, text: secrets.get(text, text))


def secrets_in(config: Json) -> dict[str, str]:
    """By their masks."""
    return {_mask(text): text for name, text in _options_of(config) if _is_secret(name, text)}


def masked_options(config: Json) -> list[str]:
    """The names of those that contain a mask."""
    return [name for name, text in _options_of(config) if _MASK.search(text)]


def _is_secret(name: str, text: str) -> bool:
    is_open = bool(text) and not _MASK.fullmatch(text)
    return is_open and bool(_SECRET_NAME.match(name) or _SECRET_VALUE.search(text))


def _mask(secret: str) -> str:
    return f"<hidden {hashlib.sha256(secret.encode(errors='replace')).hexdigest()[:6]}>"


def _options_of(config: Json) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    _in_options(config, lambda name, text: found.append((name, text)))
    return found


def _in_options(config: Json, change: Callable[[str, str], object]) -> Json:
    def changed(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            # Whatever is under a secret's name goes by that name.
            parent = name if _SECRET_NAME.match(name) else None
            return {inner: changed(parent or inner, item) for inner, item in value.items()}
        if isinstance(value, list):
            return [changed(name, item) for item in value]
        return change(name, value) if isinstance(value, str) else value

    return {
        knob: changed(knob, value) if knob.endswith("_options") else value
        for knob, value in config.items()
    }
