"""What the app can open: each names one thing, or one filtered list, with where it is."""

from dataclasses import dataclass

from pinecall_tui.models.cases import PENDING


@dataclass(frozen=True)
class CallTarget:
    id: str
    env: str


@dataclass(frozen=True)
class CallsTarget:
    """The calls that a search finds, such as `judge:consent version:3 since:7d`."""

    search: str
    env: str
    # None keeps the agents that are in view.
    agent: str | None = None


@dataclass(frozen=True)
class CaseTarget:
    id: str


@dataclass(frozen=True)
class CasesTarget:
    """The cases that a search finds, in the tab of one status."""

    search: str
    status: str = PENDING
    # None keeps the agents that are in view.
    agent: str | None = None


@dataclass(frozen=True)
class GroupTarget:
    id: str
    # Start its next step too, which then asks first.
    takes_step: bool = False


@dataclass(frozen=True)
class RunTarget:
    id: str
    env: str


@dataclass(frozen=True)
class JudgeTarget:
    name: str
    agent: str
    # Whose calls its chart shows. None is the environment that Judges is on.
    env: str | None = None


@dataclass(frozen=True)
class MonitorTarget:
    id: str
    env: str


@dataclass(frozen=True)
class VersionTarget:
    """A version of an agent's settings, in one of `models.settings.CORNERS`."""

    agent: str
    corner: str
    number: int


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
)
