"""A conversation that passed, as a golden: it then plays with no judge in the caller's seat."""

import re
from contextlib import suppress
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import checks_nothing
from pinecall_tui.models.specs.spec import SpecResult, Turn, spec_name
from pinecall_tui.project import shapes
from pinecall_tui.project.goldens import golden_files, read_golden_file, write_golden
from pinecall_tui.project.layout import Project, safe_file_name


def has_tool_checks(result: SpecResult) -> bool:
    return any(turn.tools for turn in result.turns)


def suggest_phrase(result: SpecResult) -> str:
    """The first sentence of the agent's last reply, for the user to cut down."""
    replies = [turn.reply.strip() for turn in result.turns if turn.reply]
    return re.split(r"(?<=[.!?])\s|\n", replies[-1])[0] if replies else ""


def golden_of(result: SpecResult, phrase: str = "") -> Json:
    """The caller's lines, each with the tools that followed it; `phrase` must be said again."""
    if not result.has_passed:
        raise Problem("Only a conversation that passed can be a golden.")
    # Goldens are often named as specs are, and two of one name cannot be played.
    golden: Json = {
        "name": f"spec-{spec_name(result.file)}",
        "turns": [_turn_of(turn) for turn in result.turns],
    }
    if phrase:
        if not any(phrase in (turn.reply or "") for turn in result.turns):
            raise Problem("No reply of the agent has these words. Copy some that it said.")
        golden["expect"] = {"says": [phrase]}
    if checks_nothing(golden):
        raise Problem("No tool ran, so the golden would check nothing. Give words to check for.")
    shapes.golden.check_shape(shapes.golden.Golden, golden, "This conversation cannot be a golden")
    return golden


def _turn_of(turn: Turn) -> Json:
    """Not a tool's arguments, which a model words differently each time."""
    steps = [{"tool": name} for name in dict.fromkeys(tool.name for tool in turn.tools)]
    return {"say": turn.said, "then": steps} if steps else {"say": turn.said}


def golden_path(project: Project, agent: str, golden: Json) -> Path:
    return project.goldens_folder(agent) / f"{safe_file_name(golden['name'])}.json"


def save_golden(path: Path, golden: Json, *, overwrite: bool) -> bool:
    """False when the file says the same already; WouldOverwrite when it says anything else."""
    siblings = [file for file in golden_files(path.parent) if file != path]
    if twin := next((file for file in siblings if golden["name"] in _names_in(file)), None):
        raise Problem(f"The name {golden['name']} is taken in {twin}. Rename that golden.")
    return write_golden(path, golden, overwrite=overwrite)


def _names_in(file: Path) -> list[str]:
    with suppress(Problem):
        return [filed.name for filed in read_golden_file(file)]
    return []
