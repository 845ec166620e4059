"""An agent's settings. A write replaces the corner whole."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.identity import SANDBOX, Identity
from pinecall_tui.models.settings import PRODUCTION, YOURS, Settings, Version, environment_of
from pinecall_tui.models.wire.settings import SettingsHistory, SettingsReply

MOST_VERSIONS = 200

_SETTINGS = "/v1/agents/{slug}/settings"
READ = Route("GET", _SETTINGS, SettingsReply)
HISTORY = Route("GET", f"{_SETTINGS}/history", SettingsHistory, query=("team", "limit"))
# Naming a model or a voice has the gateway try the vendor inside the request.
WRITE = Route(
    "PUT", _SETTINGS, SettingsReply, body=("config", "if_version", "note", "team"), timeout_s=60
)


def read_settings(gateway: Gateway, agent: str) -> Settings:
    return Settings.from_wire(gateway.ask(READ, slug=agent))


def read_corners(gateway: Gateway, agent: str, identity: Identity) -> Settings:
    """The sandbox's view, which has all three. A production server's token sees only its own."""
    if not identity.barred_from(SANDBOX):
        return read_settings(gateway.in_env(SANDBOX), agent)
    # Under production, the gateway also calls production's corner the team's.
    return Settings.from_wire(
        read_settings(gateway.in_env(PRODUCTION), agent).wire | {"team": None}
    )


def read_history(gateway: Gateway, agent: str, corner: str) -> list[Version]:
    """Newest first. The corner decides the environment, whichever the gateway was given."""
    there = gateway.in_env(environment_of(corner))
    reply = there.ask(HISTORY, slug=agent, team=corner != YOURS, limit=MOST_VERSIONS)
    return [Version.from_wire(row) for row in reply["rows"]]


def write_settings(gateway: Gateway, agent: str, corner: str, over: Version) -> Settings:
    """Write `over.config` with its note, if the corner is still at `over.number`; else 409."""
    reply = gateway.in_env(environment_of(corner)).ask(
        WRITE,
        slug=agent,
        config=over.config,
        if_version=over.number,
        note=over.note or None,
        team=corner != YOURS,
    )
    return Settings.from_wire(reply)
