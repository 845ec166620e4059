"""Gathering the cases and calls that a group's brief quotes."""

from pinecall_tui import sync
from pinecall_tui.actions.session import Session
from pinecall_tui.models.cases import Group
from pinecall_tui.store import inbox
from pinecall_tui.store.calls import cached_call, has_call
from pinecall_tui.views.groups.brief import MOST_NAMED, MOST_SHOWN, brief_text


def cache_for_brief(session: Session, group: Group) -> None:
    """Bring the group into the cache, with the calls that its brief quotes."""

    session.store.prepare()
    for group_id in group.ids:
        sync.pull.pull_group(session.sync_context, group_id)
    for case in inbox.cases_of_group(session.store, *group.ids, limit=MOST_SHOWN):
        if case.source_call and not has_call(session.store, case.source_call):
            sync.pull.pull_call(session.sync_context, case.source_call, case.source_env)


def write_brief(session: Session, group: Group) -> str:
    """From the cache alone, so it works offline."""
    cases = inbox.cases_of_group(session.store, *group.ids, limit=MOST_NAMED)
    return brief_text(group, cases, lambda case: cached_call(session.store, case.source_call))
