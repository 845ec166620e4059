"""An environment's monitors."""

from typing import NotRequired

from typing_extensions import TypedDict


class MonitorRow(TypedDict):
    id: str
    name: str
    metric: str
    above: bool
    threshold: float
    window_days: int
    agent: NotRequired[str | None]
    created_by: NotRequired[str | None]
    fired_on: NotRequired[str | None]
    fired_value: NotRequired[float | None]


class MonitorsReply(TypedDict):
    monitors: list[MonitorRow]
