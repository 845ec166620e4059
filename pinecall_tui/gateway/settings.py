"""An agent's settings and their canaries. A write replaces the corner whole."""

from pinecall_tui.core.errors import Refused
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.identity import SANDBOX, Identity
from pinecall_tui.models.settings.versions import (
    CORNERS,
    PRODUCTION,
    YOURS,
    Canary,
    Settings,
    Version,
    environment_of,
)
from pinecall_tui.models.wire.settings import (
    CanaryReply,
    SettingsHistory,
    SettingsReply,
    SettingsRow,
)

MOST_VERSIONS = 200

_SETTINGS = "/v1/agents/{slug}/settings"
READ = Route("GET", _SETTINGS, SettingsReply)
HISTORY = Route("GET", f"{_SETTINGS}/history", SettingsHistory, query=("team", "limit"))
# Naming a model or a voice has the gateway try the vendor inside the request.
WRITE = Route(
    "PUT", _SETTINGS, SettingsReply, body=("config", "if_version", "note", "team"), timeout_s=60
)
ROLLBACK = Route("POST", f"{_SETTINGS}/rollback", SettingsReply, body=("version", "team"))
READ_CANARY = Route("GET", f"{_SETTINGS}/canary", CanaryReply, query=("team",))
SET_CANARY = Route(
    "PUT", f"{_SETTINGS}/canary", CanaryReply, body=("version", "share", "note", "team")
)
END_CANARY = Route("DELETE", f"{_SETTINGS}/canary", CanaryReply, query=("team",))


def _at(gateway: Gateway, corner: str) -> Gateway:
    """The corner decides the environment, whichever the gateway was given."""
    return gateway.in_env(environment_of(corner))


def read_corners(gateway: Gateway, agent: str, identity: Identity) -> Settings:
    """All three corners, with each canary that the key may read."""
    if identity.barred_from(SANDBOX):
        # Under production, the gateway also calls production's corner the team's.
        wire = gateway.in_env(PRODUCTION).ask(READ, slug=agent) | {"team": None}
    else:
        wire = gateway.in_env(SANDBOX).ask(READ, slug=agent)
    canaries: dict[str, Canary | None] = {}
    for corner in CORNERS:
        if not wire.get(corner):  # a canary needs a version
            canaries[corner] = None
        elif not identity.barred_from(environment_of(corner)):
            try:
                canaries[corner] = read_canary(gateway, agent, corner)
            except Refused as refusal:
                if refusal.status != 403:
                    raise
    return Settings.from_wire(wire, canaries)


def read_history(gateway: Gateway, agent: str, corner: str) -> list[Version]:
    """Newest first."""
    reply = _at(gateway, corner).ask(HISTORY, slug=agent, team=corner != YOURS, limit=MOST_VERSIONS)
    return [Version.from_wire(row) for row in reply["rows"]]


def read_canary(gateway: Gateway, agent: str, corner: str) -> Canary | None:
    row = _at(gateway, corner).ask(READ_CANARY, slug=agent, team=corner != YOURS)["canary"]
    return Canary.from_wire(row, read_history(gateway, agent, corner)) if row else None


def write_settings(gateway: Gateway, agent: str, corner: str, over: Version) -> SettingsRow | None:
    """Write `over.config` with its note, if the corner is still at `over.number`; else 409."""
    reply = _at(gateway, corner).ask(
        WRITE,
        slug=agent,
        config=over.config,
        if_version=over.number,
        note=over.note or None,
        team=corner != YOURS,
    )
    return Settings.from_wire(reply, {}).row(corner)


def copy_version(gateway: Gateway, agent: str, corner: str, number: int) -> Version:
    """Save that version again as the next, unchecked and over whatever is there."""
    reply = _at(gateway, corner).ask(ROLLBACK, slug=agent, version=number, team=corner != YOURS)
    return Settings.from_wire(reply, {}).newest(corner)


def set_canary(
    gateway: Gateway, agent: str, corner: str, *, version: int, share: int, note: str
) -> None:
    """It replaces any other canary of the corner."""
    _at(gateway, corner).ask(
        SET_CANARY,
        slug=agent,
        version=version,
        share=share,
        note=note or None,
        team=corner != YOURS,
    )


def end_canary(gateway: Gateway, agent: str, corner: str) -> None:
    """Every call then gets the corner's newest version, even one that was at a share of 0."""
    _at(gateway, corner).ask(END_CANARY, slug=agent, team=corner != YOURS)
