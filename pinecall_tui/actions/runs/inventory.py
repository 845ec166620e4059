"""Listing every test, from the project's files and the store. It never asks the gateway."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pinecall_tui.actions.runs.suite import is_nightly, of_cached_case
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.specs.select import ChosenSpecs, choose_specs
from pinecall_tui.core.errors import Problem, sentences_of
from pinecall_tui.core.files import each_once, real_path
from pinecall_tui.models.cases.case import APPROVED
from pinecall_tui.models.goldens.checks import has_check_that_can_fail
from pinecall_tui.models.goldens.coverage import Coverage, coverage_of
from pinecall_tui.models.goldens.inventory import (
    FILE,
    MOST_RESULTS,
    NIGHTLY,
    SPEC,
    ListedTest,
    PastResult,
    results_by_golden,
)
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.specs.spec import spec_name
from pinecall_tui.project.goldens import FiledGolden, golden_files, read_golden_file
from pinecall_tui.project.layout import Project
from pinecall_tui.project.named_tests import refuse_shared_names
from pinecall_tui.project.strays import stray_goldens
from pinecall_tui.specs.reading import project_spec_folders
from pinecall_tui.store import inbox
from pinecall_tui.store.agent_parts import cached_parts
from pinecall_tui.store.runs import list_summaries
from pinecall_tui.store.specs import spec_results


@dataclass(frozen=True)
class Inventory:
    tests: list[ListedTest]
    # By agent. None while its tools have never been read.
    coverage: dict[str, Coverage | None] = field(default_factory=dict)
    # The runs whose results are not certain until their calls' logs are read.
    unread_runs: list[str] = field(default_factory=list)


def read_test_files(project: Project, agents: Sequence[str]) -> list[ListedTest]:
    """The agents' goldens and specs. A file that cannot be played is listed with the cause."""
    tests: dict[object, ListedTest] = {}
    for agent in agents:
        found = [*_goldens_of(project, agent)]
        strays = stray_goldens(project, [agent]).items()
        found += (_unreadable(FILE, agent, file, why) for file, why in strays)
        tests |= {test.path if test.problem else test.key: test for test in found}
    specs = of_specs(project, choose_specs(project_spec_folders(project.root)))
    return [*tests.values(), *(test for test in specs if test.agent in (*agents, None))]


def _goldens_of(project: Project, agent: str) -> Iterator[ListedTest]:
    files, file_of = list[Path](), dict[str, Path]()
    for folder in project.goldens_folders(agent):
        try:
            files += golden_files(folder)
        except Problem as problem:
            yield _unreadable(FILE, agent, folder, str(problem))
    for file in each_once(files):
        try:
            filed = read_golden_file(file)
            twins = [(twin.name, file_of[twin.name]) for twin in filed if twin.name in file_of]
            refuse_shared_names([*twins, *((golden.name, file) for golden in filed)])
        except Problem as problem:
            yield _unreadable(FILE, agent, file, " ".join(sentences_of(problem)))
        else:
            file_of |= {golden.name: file for golden in filed}
            yield from (of_file(agent, golden) for golden in filed)


def of_file(agent: str, filed: FiledGolden) -> ListedTest:
    checks_nothing = not has_check_that_can_fail(filed.golden)
    path, golden = filed.path, filed.golden
    return ListedTest(
        FILE, agent, filed.name, path, _saved_at(path), golden, checks_nothing=checks_nothing
    )


def of_specs(project: Project, chosen: ChosenSpecs) -> list[ListedTest]:
    def owner(file: Path) -> str | None:
        folders = ((agent, project.root / "agents" / agent) for agent in project.own_agents())
        return next((agent for agent, folder in folders if file.is_relative_to(folder)), None)

    tests = [
        ListedTest(SPEC, spec.agent, spec.name, spec.path, _saved_at(spec.path), spec=spec)
        for spec in chosen.specs
    ]
    wrong = chosen.unreadable.items()
    return tests + [_unreadable(SPEC, owner(file), file, why) for file, why in wrong]


def _unreadable(kind: str, agent: str | None, file: Path, why: str) -> ListedTest:
    return ListedTest(
        kind, agent, spec_name(file) if kind == SPEC else file.stem, file, problem=why
    )


def _saved_at(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_mtime
    return 0.0


def take_inventory(
    session: Session, agents: Sequence[str], files: Sequence[ListedTest]
) -> Inventory:
    """Those files and the nightly, each with its results in the session's environment."""
    store, env = session.store, session.env
    played: dict[Path, list[PastResult]] = {}
    for result in spec_results(store, env):
        played.setdefault(Path(result.file), []).append(PastResult.of_spec(result))
    specs = [
        replace(test, results=played.get(real_path(test.path), [])[:MOST_RESULTS])
        for test in files
        if test.kind == SPEC and test.path
    ]
    inventory = Inventory([])
    for agent in agents:
        runs = list_summaries(store, env, agent, only_tests=True)
        results, parts = results_by_golden(runs), cached_parts(store, agent, env)
        goldens = [test for test in files if test.kind == FILE and test.agent == agent]
        own = [
            replace(
                test,
                results=results.get(test.name, ()),
                checks_nothing=not (test.problem or has_check_that_can_fail(test.golden, parts)),
            )
            for test in (*goldens, *_nightly(session, agent, goldens))
        ]
        own += (test for test in specs if test.agent == agent)
        inventory.tests.extend(own)
        inventory.coverage[agent] = coverage_of(own, parts) if parts else None
        inventory.unread_runs.extend(run.id for run in runs if run.has_unread_calls)
    inventory.tests.extend(test for test in specs if test.agent not in agents)
    return inventory


def _nightly(session: Session, agent: str, files: Sequence[ListedTest]) -> list[ListedTest]:
    """Where a file and a case share a name, the file is played."""
    if session.env == PRODUCTION:
        return []
    taken = {test.name for test in files if not test.problem}
    return [
        ListedTest(NIGHTLY, agent, case.name, golden=of_cached_case(case).golden, case=case)
        for case in inbox.all_cases(session.store, status=APPROVED, agent=agent)
        if is_nightly(case) and case.name not in taken
    ]
