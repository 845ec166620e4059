"""Saving a golden as a new file of the project."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import as_on_disk, real_path
from pinecall_tui.core.text import Json, composed
from pinecall_tui.models.goldens.checks import has_check_that_can_fail
from pinecall_tui.models.goldens.preflight import AgentParts, faults_against
from pinecall_tui.project.goldens import WouldOverwrite as WouldOverwrite
from pinecall_tui.project.goldens import (
    checked_golden,
    golden_files,
    read_golden_file,
    write_golden,
)
from pinecall_tui.project.layout import Project, safe_file_name

CHECKS_NOTHING = "It has no check that can fail, so it cannot tell a good agent from a broken one."


class Saved(NamedTuple):
    path: Path
    # Sentences for the user, such as CHECKS_NOTHING.
    warnings: list[str]


def save_golden(
    session: Session,
    agent: str,
    golden: Json,
    *,
    overwrite: bool = False,
    parts: AgentParts | None = None,
) -> Saved:
    """WouldOverwrite when its file has something else. With `parts`, its names are checked."""
    path = path_for(session.project, agent, golden["name"])
    warnings = warnings_about(golden, parts)
    refuse_taken_name(session.project, agent, golden["name"], path)
    try:
        write_golden(path, golden, overwrite=overwrite)
    except WouldOverwrite:
        raise WouldOverwrite(
            f"{path} exists already, so it was left as it is. Choose another name."
        ) from None
    return Saved(path, warnings)


def path_for(project: Project, agent: str, name: str) -> Path:
    return as_on_disk(project.goldens_folder(agent) / f"{safe_file_name(name)}.json")


def warnings_about(golden: Json, parts: AgentParts | None) -> list[str]:
    """Raises for a golden that `test` would refuse to read."""
    warnings = [*checked_golden(golden, f"The golden {golden.get('name')}").warnings]
    if parts:
        warnings += [fault.sentence for fault in faults_against(golden, parts)]
    return warnings + [CHECKS_NOTHING] * (not has_check_that_can_fail(golden, parts))


def refuse_taken_name(project: Project, agent: str, name: str, own_file: Path) -> None:
    """Two goldens of one name would stop every run of the agent."""
    twin = file_of_golden(project, agent, name, but=own_file)
    if twin:
        raise Problem(f"The name {name} is taken in {twin}. Choose another name.")


def file_of_golden(project: Project, agent: str, name: str, but: Path | None = None) -> Path | None:
    for file in (file for top in project.goldens_folders(agent) for file in golden_files(top)):
        with suppress(Problem):
            is_named = composed(name) in (filed.name for filed in read_golden_file(file))
            if is_named and not (but and real_path(file) == real_path(but)):
                return file
    return None
