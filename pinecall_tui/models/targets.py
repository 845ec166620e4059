"""What the app can open: each names one thing, or one filtered list, with where it is."""

from typing import NamedTuple

from pinecall_tui.models.cases.case import PENDING


class CallTarget(NamedTuple):
    id: str
    env: str


class CallsTarget(NamedTuple):
    """The calls that a search finds, such as `judge:consent version:3 since:7d`."""

    search: str
    env: str
    # None keeps the agents that are in view.
    agent: str | None = None


class CaseTarget(NamedTuple):
    id: str


class CasesTarget(NamedTuple):
    """The cases that a search finds, in the tab of one status."""

    search: str
    status: str = PENDING
    # None keeps the agents that are in view.
    agent: str | None = None


class GroupTarget(NamedTuple):
    id: str
    # Start its next step too, which then asks first.
    takes_step: bool = False


class RunTarget(NamedTuple):
    id: str
    env: str


class JudgeTarget(NamedTuple):
    name: str
    agent: str
    # Whose calls its chart shows. None is the environment that Judges is on.
    env: str | None = None


class MonitorTarget(NamedTuple):
    id: str
    env: str


class VersionTarget(NamedTuple):
    """A version of an agent's settings, in one of `models.settings.versions.CORNERS`."""

    agent: str
    corner: str
    number: int


class ShipTarget(NamedTuple):
    """An agent's canary, else its latest shipment or deploy. With a group's id, only its own."""

    agent: str
    group: str | None = None
    # The corner that a new canary would come from. None is the one that has the fix.
    source: str | None = None
    # Also ask to start a canary or to mark a deploy, if that is what comes next.
    takes_step: bool = False


Target = (
    CallTarget
    | CallsTarget
    | CaseTarget
    | CasesTarget
    | GroupTarget
    | RunTarget
    | JudgeTarget
    | MonitorTarget
    | VersionTarget
    | ShipTarget
)
