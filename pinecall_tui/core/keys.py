"""The key that a sentence names. Only the app rebinds keys, so a verb prints the defaults."""

from collections.abc import Mapping

_rebound: dict[str, str] = {}


def use_keys(rebound: Mapping[str, str]) -> None:
    """From a key's id to its name, as a sentence spells it."""
    _rebound.clear()
    _rebound.update(rebound)


def key_name(key_id: str, default: str) -> str:
    """Call it as the sentence is shown, never in a constant.

    The screen that declares the key may not be imported yet, so the caller gives the default. A
    test checks that against the declaration.
    """
    return _rebound.get(key_id, default)
