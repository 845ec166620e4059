"""The gateway's metrics, one UTC day after another. Each is of one environment and corner."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pinecall_tui.models.wire.insights import Day


class WentLive(NamedTuple):
    """A version of the settings, and its UTC day."""

    day: str
    number: int
    # Only where several agents are in view.
    agent: str = ""


def judge_tallies(days: Iterable[Day]) -> dict[str, tuple[int, int]]:
    """For each judge, how many of its verdicts held, and how many it settled."""
    held, judged = Counter[str](), Counter[str]()
    for judge in (judge for day in days for judge in day.get("judges") or ()):
        held[judge["name"]] += judge["held"]
        judged[judge["name"]] += judge["judged"]
    return {name: (held[name], number) for name, number in judged.items() if number}
