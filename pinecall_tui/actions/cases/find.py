"""Finding cases and groups, on the gateway or in the cache."""

import itertools
from collections.abc import Iterable

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import NoSuchCase, Problem
from pinecall_tui.core.text import command, listed, suggestion
from pinecall_tui.models.cases.case import GROUP_PREFIX, PENDING, Case, CaseListing, Group, Headline
from pinecall_tui.models.groups.group import merged_groups
from pinecall_tui.models.query import parse_query
from pinecall_tui.store import documents, inbox


def is_group_id(word: str) -> bool:
    return word.startswith(GROUP_PREFIX)


def list_cases(session: Session, status: str | None, *, offline: bool) -> CaseListing:
    if offline:
        found = inbox.all_cases(session.store, status=status, agent=session.agent)
        return _cached_inbox(session, found)

    return gateway.cases.list_cases(session.gateway, agent=session.agent, status=status)


def list_headlines(
    session: Session, status: str | None, *, offline: bool
) -> tuple[list[Headline], int]:
    """With the cap on waiting cases."""
    if offline:
        store = session.store
        found = inbox.headlines(store, status=status, agent=session.agent)
        return found, documents.waiting_cap(store)
    listed = list_cases(session, status, offline=False)
    return [case.headline for case in listed.cases], listed.cap


def search_cases(session: Session, typed: str, status: str | None = None) -> CaseListing:
    """In the cache, as it is."""
    if not (query := parse_query(typed)):
        raise Problem(f"{typed!r} contains no word to search for. Give a word, or judge:NAME.")
    found = inbox.search_cases(session.store, query, session.agent)
    return _cached_inbox(session, [case for case in found if status in (None, case.status)])


def _cached_inbox(session: Session, found: list[Case]) -> CaseListing:
    pending = len(inbox.seqs_with_status(session.store, PENDING, session.agent))
    return CaseListing(found, pending, documents.waiting_cap(session.store))


def find_case(session: Session, name: str, *, offline: bool = False) -> Case:
    """The waiting list is small and usually has it, so the whole list is read only after it."""
    if offline or is_group_id(name):
        return find_among_all(session, name, offline=offline)
    waiting = list_cases(session, PENDING, offline=False).cases
    if not (named := [case for case in waiting if case.name == name]):
        return find_among_all(session, name)
    own_agents = [] if session.agent else session.project.own_agents()
    if own_agents and not any(case.agent in own_agents for case in named):
        # The project's agent may have a decided case of that name.
        cases = list_cases(session, None, offline=False).cases
        named += [case for case in cases if case.agent in own_agents]
    return _only_case_named(session, name, named)


def find_among_all(session: Session, name: str, *, offline: bool = False) -> Case:
    if is_group_id(name):
        show = command("cases", "show", names=[name])
        raise Problem(f"{name} is a group, and this takes a case. `{show}` names them.")
    return _only_case_named(session, name, list_cases(session, None, offline=offline).cases)


def cached_cases_named(session: Session, name: str) -> list[Case]:
    """For the app. It opens on the project's agent, which must not hide another agent's case."""
    named = inbox.cases_named(session.store, name, session.agent)
    if not named and session.agent in session.project.own_agents():
        named = inbox.cases_named(session.store, name)
    return _preferring_project(session, named)


def _preferring_project(session: Session, cases: list[Case]) -> list[Case]:
    own_agents = session.project.own_agents() if len(cases) > 1 else []
    return [case for case in cases if case.agent in own_agents] or cases


def _only_case_named(session: Session, name: str, cases: list[Case]) -> Case:
    named = _preferring_project(session, [case for case in cases if case.name == name])
    if len(named) > 1:
        agents = listed(sorted(case.agent for case in named))
        raise Problem(f"{agents} each have a case named {name}. Pick one with --agent.")
    if not named:
        owner = f" of {session.agent}" if session.agent else ""
        hint = (
            suggestion(name, [case.name for case in cases]) or " `pinecall-tui cases` lists them."
        )
        raise NoSuchCase(f"No case{owner} is named {name}.{hint}")
    return named[0]


def list_groups(session: Session, *, offline: bool) -> list[Group]:
    return _merged_groups(session, session.agent, offline=offline)


def _merged_groups(session: Session, agent: str | None, *, offline: bool) -> list[Group]:
    if offline:
        store = session.store
        return merged_groups(inbox.all_groups(store, agent), inbox.waiting_by_group(store))
    waiting = gateway.cases.list_cases(session.gateway, agent=agent, status=PENDING).cases
    groups = gateway.cases.list_groups(session.gateway, agent=agent)
    return merged_groups(groups, {case.group for case in waiting})


def find_group(session: Session, word: str, *, offline: bool = False) -> tuple[Group, list[Case]]:
    """By the id of any of its parts, with the cases of all: the waiting first, newest first."""
    groups = _merged_groups(session, None, offline=offline) if is_group_id(word) else []
    if (group := next((group for group in groups if word in group.ids), None)) is None:
        raise Problem(f"{word} is not a group's id. `pinecall-tui cases groups` lists them.")
    if offline:
        return group, inbox.cases_of_group(session.store, *group.ids)
    return group, read_members(session, group.ids)


def read_members(session: Session, group_ids: Iterable[str]) -> list[Case]:
    parts = (gateway.cases.read_group(session.gateway, group_id)[1] for group_id in group_ids)
    members = itertools.chain.from_iterable(parts)
    return sorted(members, key=lambda case: (case.status != PENDING, -case.created_at))
