"""Which releases of the gateway we support."""

import re

# The one that the demo and the tests run.
LOWEST = "0.11.24"
UPGRADE = f"pinecall-tui needs Pinecall {LOWEST} or later. Ask the gateway's admin to upgrade it."


def is_too_old(version: str) -> bool:
    """A version with no numbers, such as a developer's build, is taken to be new."""
    return bool(numbers := _numbers_of(version)) and numbers < _numbers_of(LOWEST)


def _numbers_of(version: str) -> tuple[int, ...]:
    found = re.match(r"v?(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?", version)
    return tuple(map(int, found.groups("0"))) if found else ()
