"""Choosing what to play: the project's files, the nightly, or cases by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui import gateway
from pinecall_tui.actions.agents.first_run import unregistered_agent
from pinecall_tui.actions.calls.find import cached_or_pulled
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Refused
from pinecall_tui.core.text import Json, compact
from pinecall_tui.models.cases.case import APPROVED, Case, checks_nothing
from pinecall_tui.models.goldens.suggest import CONSENT as CONSENT
from pinecall_tui.models.goldens.suggest import unconsented_tools
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.memory.forgotten import FORGOTTEN
from pinecall_tui.project.goldens import FiledGolden, read_goldens
from pinecall_tui.project.layout import Project

REPAIR_NOTICE = (
    "repaired: the gateway saves consent cases with no checks, so we add the consent check "
    "when we play it. Other clients check nothing until it is pulled."
)


@dataclass(frozen=True)
class Playable:
    """A golden as it is sent. Cases are always sent whole, so that one can be repaired."""

    golden: Json
    path: Path | None = None
    case: Case | None = None
    is_repaired: bool = False

    @property
    def name(self) -> str:
        return str(self.golden["name"])

    @property
    def source_call(self) -> str | None:
        """Of a case that the gateway made of a call, or a file that was pulled or promoted."""
        return self.golden.get("promoted_from") or (self.case.source_call if self.case else None)

    @property
    def checks_nothing(self) -> bool:
        return checks_nothing(self.golden)


def project_goldens(project: Project, agent: str) -> list[FiledGolden]:
    """From every layout that the project has."""
    return read_goldens(project.goldens_folders(agent))


def of_files(filed: Sequence[FiledGolden]) -> list[Playable]:
    return [Playable(golden.golden, path=golden.path) for golden in filed]


def nightly(session: Session, agent: str) -> list[Playable]:
    """The approved cases, less those held out or kept in the repository. Sandbox only."""
    if session.env == PRODUCTION:
        return []
    try:
        approved = gateway.cases.list_cases(session.gateway, agent=agent, status=APPROVED).cases
    except Refused as refusal:
        if unregistered_agent(session, refusal):
            return []
        raise
    return [of_case(session, case) for case in approved if is_nightly(case)]


def is_nightly(approved: Case) -> bool:
    return not (approved.held_out or approved.kept_in_repo)


def joined(*suites: Sequence[Playable]) -> list[Playable]:
    """The first of each name: two of one name could not be told apart in a run."""
    by_name: dict[str, Playable] = {}
    for golden in (golden for suite in suites for golden in suite):
        by_name.setdefault(golden.name, golden)
    return list(by_name.values())


def of_case(session: Session, case: Case) -> Playable:
    if FORGOTTEN in compact(case.golden):
        # The cache has it without its forgotten facts, which is another test.
        listed = gateway.cases.list_cases(session.gateway, agent=case.agent).cases
        case = next((whole for whole in listed if whole.id == case.id), case)
    playable = of_cached_case(case)
    if playable.is_repaired and case.source_call:
        call = cached_or_pulled(session, case.source_call, case.source_env)
        if call and (forbidden := unconsented_tools(call)):
            playable.golden["expect"]["not_tools"] = forbidden
    return playable


def of_cached_case(case: Case) -> Playable:
    """With as much of its repair as needs no gateway."""
    golden: Json = case.golden | {"name": case.name}
    expect = golden.get("expect") or {}
    if (
        CONSENT not in case.judges
        or expect.get("not_tools")
        or CONSENT in (expect.get("judges") or ())
    ):
        return Playable(golden, case=case)
    expect = expect | {"judges": [*(expect.get("judges") or ()), CONSENT]}
    return Playable(golden | {"expect": expect}, case=case, is_repaired=True)
