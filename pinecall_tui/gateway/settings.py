"""An agent's settings. A write replaces the corner whole."""

from typing import Any

from pinecall_tui.core.settings import TEAM, Settings, Version
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire


class SettingsRow(Wire):
    version: int
    author: str
    set_at: float
    config: dict[str, Any]
    note: str | None = None


class SettingsReply(Wire):
    yours: SettingsRow | None = None
    team: SettingsRow | None = None
    production: SettingsRow | None = None
    fixed: list[str] = []


_SETTINGS = "/v1/agents/{slug}/settings"
READ = Route("GET", _SETTINGS, SettingsReply)
# Naming a model or a voice has the gateway try the vendor inside the request.
WRITE = Route(
    "PUT", _SETTINGS, SettingsReply, body=("config", "if_version", "note", "team"), timeout_s=60
)


def read_settings(gateway: Gateway, agent: str) -> Settings:
    return Settings.from_wire(gateway.ask(READ, slug=agent))


def write_settings(gateway: Gateway, agent: str, corner: str, over: Version) -> Settings:
    """Write `over.config` with its note, if the corner still stands at `over.number`; else 409."""
    reply = gateway.ask(
        WRITE,
        slug=agent,
        config=over.config,
        if_version=over.number,
        note=over.note or None,
        team=corner == TEAM,
    )
    return Settings.from_wire(reply)
