"""An agent's settings, corner by corner."""

from dataclasses import dataclass, field, replace
from typing import Final, Literal

from pinecall_tui.core.text import Json
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.secrets import masked
from pinecall_tui.models.wire.settings import SettingsReply, SettingsRow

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
class Settings:
    yours: Version
    team: Version
    production: Version
    fixed: tuple[str, ...]
    wire: SettingsReply = field(repr=False)

    @classmethod
    def from_wire(cls, wire: SettingsReply) -> "Settings":
        yours, team, production = (Version.from_wire(wire.get(name)) for name in CORNERS)
        return cls(yours, team, production, tuple(wire.get("fixed") or ()), wire)

    def without_secrets(self) -> "Settings":
        safe = self.wire.copy()
        for name in CORNERS:
            if row := safe.get(name):
                safe[name] = row | {"config": masked(row["config"])}
        return self.from_wire(safe)

    def row(self, name: str) -> SettingsRow | None:
        return next((self.wire.get(corner) for corner in CORNERS if corner == name), None)

    def corner(self, name: str) -> Version:
        return {YOURS: self.yours, TEAM: self.team, PRODUCTION: self.production}[name]

    def in_effect(self, name: str) -> Json:
        """What a call in that corner runs on: yours falls back on the team's, knob by knob."""
        return self.effect_of(name, self.corner(name).config)

    def effect_of(self, name: str, config: Json) -> Json:
        """What would be in effect if that corner had this config."""
        return (self.team.config if name == YOURS else {}) | config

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
        return self.settings.corner(self.name)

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

    @property
    def knobs(self) -> list[str]:
        return differing_knobs(self.corner.version.config, self.config)

    @property
    def in_effect(self) -> Json:
        return self.corner.settings.effect_of(self.corner.name, self.config)
