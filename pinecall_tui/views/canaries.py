"""A canary in words: who gets which version, and what a save would do to it."""

from collections.abc import Callable

from pinecall_tui.core.text import ago, command
from pinecall_tui.models.settings.versions import (
    ALL_CALLS,
    NOTE_DATA,
    Canary,
    Corner,
    Settings,
    Version,
)


def ship_command(verb: str, agent: str, *words: object) -> str:
    return command("pinecall-tui", "ship", verb, *words, agent=agent)


def split_words(canary: Canary) -> str:
    own = f"v{canary.version.number}"
    control = f"v{canary.control.number}" if canary.control.number else "none of its settings"
    if canary.share == ALL_CALLS:
        return f"every call gets {own}"
    if canary.share == 0:
        return f"no call gets {own}, and every call gets {control}"
    return f"{canary.share}% of calls get {own}, and {ALL_CALLS - canary.share}% get {control}"


def canary_words(canary: Canary, name_of_member: Callable[[str], str]) -> str:
    note = canary.note.partition(NOTE_DATA)[0]
    words = [split_words(canary), name_of_member(canary.author), ago(canary.set_at), note]
    return " · ".join(filter(None, words))


def state_words(settings: Settings, corner: str) -> str:
    """To follow the corner's name. Empty when it is known to have no canary."""
    if corner not in settings.canaries:
        return "may have a canary, which could not be read"
    canary = settings.canaries[corner]
    return f"has a canary: {split_words(canary)}" if canary else ""


def share_label(canary: Canary | None, version: Version) -> str:
    """For a row of the history. Empty with no canary, and for a version that it does not touch."""
    if canary is None or version.number not in (canary.version.number, canary.control.number):
        return ""
    return f"{canary.share_of(version)}%" + " canary" * (version.number == canary.version.number)


def trial_of(settings: Settings, corner: str) -> Canary | None:
    """The corner's canary, when its version is not the one that is shown as in effect."""
    canary = settings.canaries.get(corner)
    return canary if canary and canary.share < ALL_CALLS else None


def why_no_write(corner: Corner, canary: Canary) -> str:
    own = f"v{canary.version.number}"
    if canary.share == ALL_CALLS:
        harm = "A save would reach no call until the canary ends, and then every call"
    else:
        harm = f"A save would release {own} to the other calls, or take its place when it ends"
    return (
        f"{corner.title.capitalize()} has a canary: {split_words(canary)}. "
        f"{harm}, so nothing can be written there."
    )
