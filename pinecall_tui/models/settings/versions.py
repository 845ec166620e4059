"""An agent's settings, corner by corner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final, Literal

from pinecall_tui.core.text import Json
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.settings.secrets import masked
from pinecall_tui.models.wire.settings import CanaryRow, SettingsReply, SettingsRow

YOURS: Final = "yours"
TEAM: Final = "team"
PRODUCTION: Final = "production"
CORNERS: Final[tuple[Literal["yours", "team", "production"], ...]] = (YOURS, TEAM, PRODUCTION)
CORNER_NAMES = {YOURS: "your corner", TEAM: "the team's corner", PRODUCTION: "production"}
# For where the environment is not plain already.
CORNER_PLACES = {
    YOURS: "your sandbox corner",
    TEAM: "the team's sandbox corner",
    PRODUCTION: "production",
}
ALL_CALLS = 100
BASELINE_NOTE = "baseline: the team's settings alone, for proving a fix"
# In a canary's note, what follows this is for `ship` to read, and is not shown.
NOTE_DATA = " | counts: "
PIN_NOTE = "pinned while a baseline is saved"
# `fixed` names what the agent's code declares, and one declaration can cover several knobs.
_DECLARED_AS = {"tts": "voice", "temperature": "llm", "end": "stt", "bases": "docs"}


@dataclass(frozen=True)
class Version:
    """One saved version of one corner. Version 0 is a corner that sets nothing."""

    number: int = 0
    config: Json = field(default_factory=dict)
    author: str = ""
    note: str = ""
    set_at: float = 0.0

    @classmethod
    def from_wire(cls, wire: SettingsRow | None) -> "Version":
        if wire is None:
            return cls()
        config = {name: value for name, value in wire["config"].items() if value is not None}
        return cls(wire["version"], config, wire["author"], wire.get("note") or "", wire["set_at"])

    def without_secrets(self) -> "Version":
        return replace(self, config=masked(self.config))

    def to_wire(self) -> SettingsRow:
        return {
            "version": self.number,
            "author": self.author,
            "note": self.note or None,
            "set_at": self.set_at,
            "config": self.config,
        }


@dataclass(frozen=True)
class Canary:
    """One version of a corner on a share of its calls, whatever has been saved since."""

    version: Version
    # In percent. At 0 no call gets the version, and at 100 no call gets any other.
    share: int
    # What the other calls get: the newest version but the canary's. Any save replaces it.
    control: Version
    author: str = ""
    note: str = ""
    set_at: float = 0.0

    @classmethod
    def from_wire(cls, wire: CanaryRow, history: Sequence[Version]) -> "Canary":
        """`history` is the corner's, newest first."""
        number = wire["version"]
        own = (version for version in history if version.number == number)
        others = (version for version in history if version.number != number)
        return cls(
            next(own, Version(number)),
            wire["share"],
            next(others, Version()),
            wire["author"],
            wire.get("note") or "",
            wire["set_at"],
        )

    @classmethod
    def from_json(cls, document: Json) -> "Canary":
        fields: Json = document | {
            side: Version.from_wire(document[side]) for side in ("version", "control")
        }
        return cls(**fields)

    def to_json(self) -> Json:
        control = self.control.to_wire() if self.control.number else None
        return vars(self) | {"version": self.version.to_wire(), "control": control}

    def without_secrets(self) -> "Canary":
        return replace(
            self, version=self.version.without_secrets(), control=self.control.without_secrets()
        )

    @property
    def is_newest(self) -> bool:
        """Ending a canary gives the corner's newest version to every call."""
        return self.version.number > self.control.number

    def share_of(self, version: Version) -> int:
        shares = {self.control.number: ALL_CALLS - self.share, self.version.number: self.share}
        return shares.get(version.number, 0)


@dataclass(frozen=True)
class Settings:
    # Each corner's newest version, which under a canary is not what its calls get.
    yours: Version
    team: Version
    production: Version
    fixed: tuple[str, ...]
    wire: SettingsReply = field(repr=False)
    # By corner. None when it has no canary; left out when the key may not read it.
    canaries: Mapping[str, Canary | None] = field(default_factory=dict)

    @classmethod
    def from_wire(cls, wire: SettingsReply, canaries: Mapping[str, Canary | None]) -> "Settings":
        yours, team, production = (Version.from_wire(wire.get(name)) for name in CORNERS)
        return cls(yours, team, production, tuple(wire.get("fixed") or ()), wire, canaries)

    def without_secrets(self) -> "Settings":
        safe = self.wire.copy()
        for name in CORNERS:
            if row := safe.get(name):
                safe[name] = row | {"config": masked(row["config"])}
        canaries = self.canaries.items()
        return self.from_wire(
            safe, {name: canary and canary.without_secrets() for name, canary in canaries}
        )

    def after_save(self, name: str, row: SettingsRow | None) -> "Settings":
        """With that corner's new version, which all of its calls get."""
        wire = self.wire.copy()
        for corner in CORNERS:
            if corner == name:
                wire[corner] = row
        return self.from_wire(wire, {**self.canaries, name: None})

    def row(self, name: str) -> SettingsRow | None:
        return next((self.wire.get(corner) for corner in CORNERS if corner == name), None)

    def newest(self, name: str) -> Version:
        return {YOURS: self.yours, TEAM: self.team, PRODUCTION: self.production}[name]

    def current(self, name: str) -> Version:
        """What that corner's calls get, apart from a canary's share of them."""
        if (canary := self.canaries.get(name)) and canary.share == ALL_CALLS:
            return canary.version
        return self.control(name)

    def control(self, name: str) -> Version:
        """What a run takes from a corner whose version it does not name: never the canary's."""
        canary = self.canaries.get(name)
        return canary.control if canary else self.newest(name)

    def in_effect(self, name: str) -> Json:
        """What a call in that corner runs on: yours falls back on the team's, knob by knob."""
        return self.effect_of(name, self.current(name).config)

    def effect_of(self, name: str, config: Json) -> Json:
        """What would be in effect if that corner had this config."""
        return (self.current(TEAM).config if name == YOURS else {}) | config

    def fixes(self, knob: str) -> bool:
        """Whether the agent's code sets it, so that no corner can."""
        family = knob if knob == "llm_timeout_s" else knob.partition("_")[0]
        return bool({knob, _DECLARED_AS.get(family, family)} & set(self.fixed))


def environment_of(corner: str) -> str:
    return PRODUCTION if corner == PRODUCTION else SANDBOX


def differing_knobs(first: Json, second: Json) -> list[str]:
    return sorted(
        name for name in first.keys() | second.keys() if first.get(name) != second.get(name)
    )


@dataclass(frozen=True)
class Corner:
    """One corner as it was read. A change is written only if the corner is still the same."""

    agent: str
    name: str
    settings: Settings

    @property
    def version(self) -> Version:
        """The one that its calls get."""
        return self.settings.current(self.name)

    @property
    def newest(self) -> Version:
        return self.settings.newest(self.name)

    @property
    def canary(self) -> Canary | None:
        return self.settings.canaries.get(self.name)

    @property
    def is_pinned_by_us(self) -> bool:
        """Whether its canary is one that saving a baseline left, with no other save under it."""
        canary, newest = self.canary, self.newest
        if not canary or (self.name, canary.note, canary.share) != (YOURS, PIN_NOTE, ALL_CALLS):
            return False
        is_baseline = newest.note == BASELINE_NOTE and not newest.config
        return is_baseline or newest.config == canary.version.config

    @property
    def in_effect(self) -> Json:
        return self.settings.in_effect(self.name)

    @property
    def title(self) -> str:
        return CORNER_NAMES[self.name]

    def changed(self, knobs: Json, note: str = "") -> "Change":
        """Its other knobs stay. None takes a knob out."""
        return self.replaced(self.version.config | knobs, note)

    def replaced(self, config: Json, note: str = "") -> "Change":
        return Change(
            self, {knob: value for knob, value in config.items() if value is not None}, note
        )


@dataclass(frozen=True)
class Change:
    """What the user is shown, and so exactly what is written."""

    corner: Corner
    config: Json
    note: str
    # For a push: the corner that the knobs come from.
    source: str | None = None

    @property
    def knobs(self) -> list[str]:
        return differing_knobs(self.corner.version.config, self.config)

    @property
    def in_effect(self) -> Json:
        return self.corner.settings.effect_of(self.corner.name, self.config)
