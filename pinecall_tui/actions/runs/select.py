"""From what a user typed to the goldens and cases of each agent. Files need no gateway."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.actions.cases.find import find_case
from pinecall_tui.actions.runs import suite
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Problems, sentences_of
from pinecall_tui.core.files import as_on_disk, real_path
from pinecall_tui.core.text import composed, has_words, listed, suggestion
from pinecall_tui.models.cases.case import Case
from pinecall_tui.project.goldens import FiledGolden, golden_files, read_golden_file, read_goldens
from pinecall_tui.project.layout import Project
from pinecall_tui.project.strays import stray_goldens
from pinecall_tui.store import inbox


@dataclass(frozen=True)
class Selection:
    """Which goldens to play. They are read anew for each run, so a watch plays what is saved."""

    # Files, folders or the bare names of goldens.
    paths: Sequence[str] = ()
    # The agents that `paths` may belong to, when there are several.
    agents: Sequence[str] = ()
    cases: Sequence[str] = ()
    has_files: bool = True
    has_nightly: bool = True
    grep: str = ""
    # Only these names, each with its case's id where it is known to be a case.
    only: Mapping[str, str | None] | None = None

    @classmethod
    def of_case(cls, case: Case) -> "Selection":
        return cls(has_files=False, has_nightly=False, only={case.name: case.id})

    @property
    def has_goldens(self) -> bool:
        return bool(self.has_files or self.has_nightly or self.cases)

    def matches(self, name: str) -> bool:
        return has_words(name, self.grep)


@dataclass(frozen=True)
class Suite:
    goldens: list[Playable]
    warnings: list[str]


def choose_suite(session: Session, agent: str, selection: Selection) -> Suite:
    """Where a file and a case share a name, the file is played."""
    filed = choose_files(session.project, selection.agents or [agent], selection).get(agent, [])
    cases = _choose_cases(session, agent, selection)
    goldens = suite.joined(suite.of_files(filed), cases)
    warnings = [warning for file in filed for warning in file.warnings]
    both = sorted({case.name for case in cases} & {file.name for file in filed})
    warnings += [f"{name} is both a file and a case. The file is played." for name in both]
    if selection.only is not None:
        goldens = _only(session, agent, selection.only, goldens)
        if missing := selection.only.keys() - {golden.name for golden in goldens}:
            warnings.append(f"Not found here, so not played: {', '.join(sorted(missing))}.")
    repaired = (golden.name for golden in goldens if golden.is_repaired)
    return Suite(goldens, warnings + [f"{name} was {suite.REPAIR_NOTICE}" for name in repaired])


def _only(
    session: Session, agent: str, names: Mapping[str, str | None], usual: Sequence[Playable]
) -> list[Playable]:
    by_name = {golden.name: golden for golden in usual}
    for name in names.keys() - by_name.keys():
        # A case that was played by name need not be in the nightly.
        case = inbox.case_by_id(session.store, names[name] or "")
        if case := case or next(iter(inbox.cases_named(session.store, name, agent)), None):
            by_name[name] = suite.of_case(session, case)
    if not (found := [by_name[name] for name in names if name in by_name]):
        raise Problem(
            f"No file here and no case is named {listed(list(names)[:3], 'or')}, and the gateway "
            "keeps no copy of a golden. Open the app in the project that has them."
        )
    return found


def choose_files(
    project: Project, agents: Sequence[str], selection: Selection
) -> dict[str, list[FiledGolden]]:
    """All are read and checked, before anything is spent."""
    sources: dict[str, list[Path]] = {agent: [] for agent in agents}
    if selection.has_files and not selection.paths:
        sources = {agent: project.goldens_folders(agent) for agent in agents}
    names = []
    by_file_name = functools.cache(lambda: _by_file_name(project, agents))
    for typed in dict.fromkeys(selection.paths):
        if found := _located(project, agents, typed) or by_file_name().get(composed(typed)):
            for agent, path in found:
                sources[agent].append(path)
        else:
            names.append(composed(typed))
    chosen = _read_all(sources)
    if selection.has_files:
        _refuse_strays(project, agents, selection, chosen)
    taken = {(agent, golden.name) for agent, own in chosen.items() for golden in own}
    for agent, golden in _named(project, agents, names):
        if (agent, golden.name) not in taken:
            chosen[agent].append(golden)
    return {
        agent: [golden for golden in chosen[agent] if selection.matches(golden.name)]
        for agent in agents
    }


def _choose_cases(session: Session, agent: str, selection: Selection) -> list[Playable]:
    """Those of this agent. A case that is named plays whatever its status."""
    named = (find_case(session, name) for name in selection.cases)
    found = [suite.of_case(session, case) for case in named if case.agent == agent]
    found += suite.nightly(session, agent) if selection.has_nightly else []
    return [case for case in found if selection.matches(case.name)]


def _located(project: Project, agents: Sequence[str], typed: str) -> list[tuple[str, Path]]:
    """What is at the path as typed, with its agent. Empty when nothing is there."""
    meant = (as_on_disk(Path(name)) for name in (typed, f"{typed}.json"))
    if (path := next(filter(os.path.lexists, meant), None)) is None:
        return []
    folders = [(agent, folder) for agent in agents for folder in project.goldens_folders(agent)]
    below = [pair for pair in folders if real_path(pair[1]).is_relative_to(real_path(path))]
    return below or [(_owner(project, agents, path), path)]


def _by_file_name(project: Project, agents: Sequence[str]) -> dict[str, list[tuple[str, Path]]]:
    """The files among the goldens, each with its agent, by name with and without its ending."""
    found: dict[str, list[tuple[str, Path]]] = {}
    for agent in agents:
        for file in (file for top in project.goldens_folders(agent) for file in golden_files(top)):
            for name in {file.name, file.stem}:
                found.setdefault(composed(name), []).append((agent, file))
    return found


def _owner(project: Project, agents: Sequence[str], path: Path) -> str:
    if len(agents) == 1:
        return agents[0]
    for agent in agents:
        own = [*project.test_folders(agent), *project.goldens_folders(agent)]
        if any(map(real_path(path).is_relative_to, map(real_path, own))):
            return agent
    raise Problem(f"{path} could be for {listed(list(agents), 'or')}. Name one with --agent.")


def _read_all(sources: dict[str, list[Path]]) -> dict[str, list[FiledGolden]]:
    try:
        return {agent: read_goldens(paths) for agent, paths in sources.items()}
    except Problem:
        files = (
            file for paths in sources.values() for path in paths for file in golden_files(path)
        )
        if faults := [fault for file in dict.fromkeys(files) for fault in _faults_of(file)]:
            raise Problems(faults) from None
        raise


def _faults_of(file: Path) -> list[str]:
    try:
        read_golden_file(file)
    except Problem as problem:
        return sentences_of(problem)
    return []


def _refuse_strays(
    project: Project,
    agents: Sequence[str],
    selection: Selection,
    chosen: dict[str, list[FiledGolden]],
) -> None:
    """Those that the user would expect to be played: all, or those below the typed paths."""
    played = {real_path(golden.path) for own in chosen.values() for golden in own}
    asked = {real_path(Path(typed)) for typed in selection.paths}
    if strays := [
        sentence
        for file, sentence in stray_goldens(project, agents).items()
        if real_path(file) not in played
        and (not asked or asked & {real_path(file), *real_path(file).parents})
    ]:
        raise Problems(strays)


def _named(
    project: Project, agents: Sequence[str], names: Sequence[str]
) -> list[tuple[str, FiledGolden]]:
    """Goldens whose name is not their file's."""
    if not names:
        return []
    filed = _read_all({agent: project.goldens_folders(agent) for agent in agents})
    known = dict.fromkeys(golden.name for own in filed.values() for golden in own)
    if missing := next((name for name in names if name not in known), None):
        hint = suggestion(missing, list(known)) or " `test --list` names them; a case takes --case."
        raise Problem(f"No file, folder or golden is named {missing}.{hint}")
    wanted = set(names)
    return [
        (agent, golden) for agent, own in filed.items() for golden in own if golden.name in wanted
    ]
