"""An agent's settings and their versions."""

from typing import NotRequired

from typing_extensions import TypedDict

from pinecall_tui.core.text import Json
from pinecall_tui.models.wire.checks import Unchecked


class SettingsRow(TypedDict):
    version: int
    author: str
    set_at: float
    config: Json
    note: NotRequired[str | None]
    holder: NotRequired[Unchecked[str]]


class SettingsReply(TypedDict, total=False):
    yours: SettingsRow | None
    team: SettingsRow | None
    production: SettingsRow | None
    fixed: list[str]


class SettingsHistory(TypedDict):
    rows: list[SettingsRow]


class CanaryRow(TypedDict):
    version: int
    share: int
    author: str
    set_at: float
    note: NotRequired[str | None]


class CanaryReply(TypedDict):
    canary: CanaryRow | None
