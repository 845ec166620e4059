"""An agent's settings, corner by corner."""

from dataclasses import dataclass, field

from pinecall_tui.core.text import Json

YOURS = "yours"
TEAM = "team"
PRODUCTION = "production"
CORNERS = (YOURS, TEAM, PRODUCTION)


@dataclass(frozen=True)
class Version:
    """One saved version of one corner. Version 0 is a corner that holds nothing."""

    number: int = 0
    config: Json = field(default_factory=dict)
    author: str = ""
    note: str = ""
    set_at: float = 0.0

    @classmethod
    def from_wire(cls, wire: Json | None) -> "Version":
        if wire is None:
            return cls()
        config = {name: value for name, value in wire["config"].items() if value is not None}
        return cls(wire["version"], config, wire["author"], wire.get("note") or "", wire["set_at"])

    def to_wire(self) -> Json:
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
    wire: Json = field(repr=False)

    @classmethod
    def from_wire(cls, wire: Json) -> "Settings":
        yours, team, production = (Version.from_wire(wire.get(name)) for name in CORNERS)
        return cls(yours, team, production, tuple(wire.get("fixed") or ()), wire)

    def corner(self, name: str) -> Version:
        return {YOURS: self.yours, TEAM: self.team, PRODUCTION: self.production}[name]

    def in_effect(self, name: str) -> Json:
        """What a call in that corner runs on: yours falls back on the team's, knob by knob."""
        inherited = self.team.config if name == YOURS else {}
        return inherited | self.corner(name).config


def differing_knobs(one: Json, other: Json) -> list[str]:
    return sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))
