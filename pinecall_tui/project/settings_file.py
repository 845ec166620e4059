"""A file for `agent push`: what `agent pull` printed, or only its config."""

from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json
from pinecall_tui.core.text import Json, suggestion
from pinecall_tui.models.settings.knobs import KNOBS
from pinecall_tui.models.settings.versions import PRODUCTION, TEAM, YOURS

MOST_KNOBS = 200
_OBJECTS = ("greeting", "hangup", "turn", "memory", *(k for k in KNOBS if k.endswith("_options")))


@dataclass(frozen=True)
class SettingsFile:
    config: Json
    agent: str | None = None
    # The corner and the version that it was pulled from.
    corner: str | None = None
    version: int = 0


def read_settings_file(path: Path) -> SettingsFile:
    """Values are left to the gateway to judge, and so is a name that resembles none of ours."""
    document = read_json(path)
    is_pulled = isinstance(document, dict) and "config" in document
    config = document["config"] if is_pulled else document
    if not isinstance(config, dict):
        raise Problem(
            f"{path} contains no settings. Start from what `pinecall-tui agent pull` prints."
        )
    if len(config) > MOST_KNOBS:
        raise Problem(f"{path} is over the limit of {MOST_KNOBS} knobs. Check the path.")
    for name, value in config.items():
        if name not in KNOBS and (hint := suggestion(name.lower(), list(KNOBS))):
            raise Problem(f'{path}: "{name}" is not a knob.{hint}')
        if name in _OBJECTS and not isinstance(value, dict | None):
            raise Problem(
                f'{path}: "{name}" must be an object, as `pinecall-tui agent pull` has it.'
            )
    if not is_pulled:
        return SettingsFile(config)
    agent, version = document.get("agent"), document.get("version")
    if not isinstance(agent, str | None):
        raise Problem(f'{path}: "agent" must be a slug in quotes. Correct it, or take it out.')
    if not isinstance(version, int | None):
        raise Problem(f'{path}: "version" must be only digits, such as 3. Correct it there.')
    agent = agent and agent.strip()
    if version is None:
        return SettingsFile(config, agent)
    sandbox_corner = YOURS if document.get("holder") else TEAM
    corner = PRODUCTION if document.get("world") == PRODUCTION else sandbox_corner
    return SettingsFile(config, agent, corner, version)
