"""Gathering what a group's stage follows from. `models/groups/stages.py` has the rule."""

import time
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from pinecall_tui import gateway
from pinecall_tui.actions.cases.throwaway import marked_calls
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import read_settings, read_versions, why_not_read
from pinecall_tui.core.errors import Refused
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.models.groups.fix_notes import History
from pinecall_tui.models.groups.stages import Facts, ProofFacts, Stage, stage_from
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.settings.versions import PRODUCTION, TEAM, YOURS, Settings, environment_of
from pinecall_tui.store import inbox, proofs, ship
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.settings import cached_settings
from pinecall_tui.store.working_tree import WorkingTree, last_seen

# A call lasts less than this.
_LONGEST_CALL_S = 3600


def stage_of(session: Session, group: Group) -> Stage:
    """From the store alone. The project's files count as `check_stages` last saw them."""
    return stages_of(session, [group])[group.id]


def stages_of(session: Session, groups: Iterable[Group]) -> dict[str, Stage]:
    """By group id. For a list it is cheaper than `stage_of`: it reads each agent once."""
    stages: dict[str, Stage] = {}
    for agent, own in by_agent(groups).items():
        tree = last_seen(session.store, agent, session.project.root)
        stages |= AgentFacts(session, agent, offline=True).stages(own, tree)
    return stages


def by_agent(groups: Iterable[Group]) -> dict[str, list[Group]]:
    found: dict[str, list[Group]] = {}
    for group in groups:
        found.setdefault(group.agent, []).append(group)
    return found


def history_of(
    session: Session, agent: str, settings: Settings, corner: str, *, offline: bool
) -> History:
    newest, canary = settings.newest(corner), settings.canaries.get(corner)
    if not newest.number:
        return History()
    is_barred = session.identity.barred_from(environment_of(corner))
    versions = [] if is_barred else read_versions(session, agent, corner, offline=offline)
    sides = [canary.version, canary.control] if canary else []
    live = [version for version in sides if canary and canary.share_of(version)]
    return History(versions or [newest], live or [newest])


class AgentFacts:
    """What one agent's groups share, each read once and only if it is needed."""

    def __init__(self, session: Session, agent: str, *, offline: bool) -> None:
        self._session, self._agent, self._offline = session, agent, offline
        self.why_no_settings = why_not_read(session)
        self._settings = None if self.why_no_settings else self._read_settings()

    def _read_settings(self) -> Settings | None:
        if self._offline:
            return cached_settings(self._session.store, self._agent)
        try:
            return read_settings(self._session, self._agent)
        except Refused as refusal:
            if refusal.status not in (403, 404):
                raise
            self.why_no_settings = str(refusal)
            return None

    def stages(self, groups: Sequence[Group], tree: WorkingTree) -> dict[str, Stage]:
        store, settings = self._session.store, self._settings
        deploys = ship.deploys_of(store, self._agent)
        yours, team, production = map(self._history, (YOURS, TEAM, PRODUCTION))
        has_own = bool(settings and settings.in_effect(YOURS) != settings.in_effect(TEAM))
        return {
            group.id: stage_from(
                Facts(
                    group,
                    time.time(),
                    yours,
                    team,
                    production,
                    canary=settings.canaries.get(PRODUCTION) if settings else None,
                    deploy=next((d for d in deploys if d.fix and d.fix.is_for(group)), None),
                    proof=_proof_facts(proofs.latest_proof(store, *group.ids), tree),
                    has_changed_code=tree.has_changed_code,
                    has_own_settings=has_own,
                    cases_since=partial(self._cases_since, group.judge),
                    why_no_settings=self.why_no_settings,
                )
            )
            for group in groups
        }

    def _history(self, corner: str) -> History:
        if self._settings is None:
            return History()
        return history_of(self._session, self._agent, self._settings, corner, offline=self._offline)

    @cached_property
    def _gateway_cases(self) -> list[Case]:
        listing = gateway.cases.list_cases(self._session.gateway, agent=self._agent)
        return sorted(listing.cases, key=lambda case: -case.created_at)

    def _cases_since(self, judge: str, moment: float) -> list[Case]:
        session = self._session
        if self._offline:
            cases = inbox.cases_since(session.store, self._agent, moment, mentioning=judge)
        else:
            cases = [case for case in self._gateway_cases if case.created_at >= moment]
        tests = marked_calls(session) if cases else set()
        # A case with no group was kept by hand, at any time after its call.
        return [
            case
            for case in cases
            if case.group and case.source_call not in tests and not self._began_before(case, moment)
        ]

    def _began_before(self, case: Case, moment: float) -> bool:
        """A call that was going on during a deploy still had the old code."""
        if case.created_at > moment + _LONGEST_CALL_S:
            return False
        call = cached_call(self._session.store, case.source_call)
        return bool(call and call.entries and call.entries[0].get("ts", moment) < moment)


def _proof_facts(proof: Proof | None, tree: WorkingTree) -> ProofFacts | None:
    if proof is None:
        return None
    played = (proof.before.fingerprint, proof.after.fingerprint)
    before, after = tree.sides.get(proof.id, played)
    return ProofFacts(
        proof.asked_at,
        proof.is_proven,
        has_settings=not proof.has_same_settings,
        is_out_of_date=(before, after) != played,
        is_merged=before == proof.after.fingerprint,
        has_same_before=before == proof.before.fingerprint,
    )
