"""Bringing stages up to date, which reads the project's files and asks git."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from pinecall_tui import store, sync
from pinecall_tui.actions.groups.sides import fingerprints, has_changed_code
from pinecall_tui.actions.groups.stage import AgentFacts, by_agent
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import why_not_read
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.groups.group import merged_groups
from pinecall_tui.models.groups.stages import Stage, may_be_fixed_in_code
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.store import inbox, proofs
from pinecall_tui.store.working_tree import WORKING_TREE, WorkingTree, last_seen, tree_key
from pinecall_tui.sync.context import SyncContext


def read_stages(session: Session, groups: Iterable[Group], *, offline: bool) -> dict[str, Stage]:
    """For a verb: by group id, with the files as they are now. It needs no cache when online."""
    stages: dict[str, Stage] = {}
    for agent, own in by_agent(groups).items():
        facts = AgentFacts(session, agent, offline=offline)
        stages |= facts.stages(own, _read_tree(session, own, offline=offline))
    return stages


def pull_stages(session: Session, context: SyncContext) -> bool:
    """For `keep_fresh`: what colleagues have saved, then `check_stages`."""
    in_view = [session.agent] if session.agent else inbox.known_agents(session.store)
    agents = [] if why_not_read(session) else in_view
    steps = (partial(sync.settings.pull_settings, context, agent) for agent in agents)
    return sync.pull.each_unless_refused(steps) | check_stages(session)


def check_stages(session: Session) -> bool:
    """Keep what the files are like now for `stage_of`, with no network. True if that changed."""
    has_changed, root = False, session.project.root
    for agent, groups in by_agent(_cached_groups(session)).items():
        tree = _read_tree(session, groups, offline=True)
        if tree != last_seen(session.store, agent, root):
            key = tree_key(agent, root)
            has_changed |= store.writes.save_document(
                session.store, WORKING_TREE, key, asdict(tree)
            )
    return has_changed


def _cached_groups(session: Session) -> list[Group]:
    stored = inbox.all_groups(session.store, session.agent)
    return merged_groups(stored, inbox.waiting_by_group(session.store))


def _read_tree(session: Session, groups: Sequence[Group], *, offline: bool) -> WorkingTree:
    agent = groups[0].agent
    kept = [proof for group in groups if (proof := proofs.latest_proof(session.store, *group.ids))]
    if not (kept or any(map(may_be_fixed_in_code, groups))):
        return WorkingTree()
    sandbox = session.pinned_to(SANDBOX)
    # Sides that cannot be read again are out of date. The proof itself says why.
    sides = {(proof.base, proof.before_version): ["", ""] for proof in kept}
    for base, version in sides:
        with suppress(Problem):
            sides[base, version] = list(
                fingerprints(sandbox, agent, base=base, before_version=version, offline=offline)
            )
    is_changed = False
    with suppress(Problem):
        is_changed = has_changed_code(sandbox, agent)
    return WorkingTree(
        is_changed, {proof.id: sides[proof.base, proof.before_version] for proof in kept}
    )
