"""The words for where a spoken turn's time went."""

from pinecall_tui.core.text import listed
from pinecall_tui.models.calls.turn_time import HEARING, TurnTime
from pinecall_tui.views.lines import Span


def seconds_words(seconds: float) -> str:
    # A no-break space keeps the unit with its number when the line wraps.
    return f"{seconds * 1000:.0f}\xa0ms" if seconds < 1 else f"{seconds:.1f}\xa0s"


def time_spans(time: TurnTime) -> tuple[Span, ...]:
    """`waited 1.4 s · hearing 200 ms · thinking 1.0 s · speaking not measured`."""
    measured = {name: seconds for name, seconds in time.parts.items() if seconds is not None}
    if time.end_of_turn is not None and time.end_of_turn > measured.get(HEARING, 0):
        first = {HEARING: measured[HEARING]} if HEARING in measured else {}
        measured = first | {"end of turn": time.end_of_turn} | measured
    longest = max(measured, key=measured.__getitem__, default=None)
    said: list[Span] = []
    if time.waited is not None:
        said.append((f"waited\xa0{seconds_words(time.waited)}", "muted"))
    said += [
        (f"{name}\xa0{seconds_words(seconds)}", "plain" if name == longest else "muted")
        for name, seconds in measured.items()
    ]
    if unmeasured := [name for name in time.parts if name not in measured]:
        said.append((f"{listed(unmeasured)} not measured", "muted"))
    spans: list[Span] = []
    for span in said:
        spans += [("\xa0· ", "muted"), span]
    return tuple(spans[1:])
