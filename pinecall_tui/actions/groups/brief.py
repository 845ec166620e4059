"""Gathering the cases and calls that a group's brief quotes, and saving it."""

from pathlib import Path

from pinecall_tui import sync
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import OWN_FOLDER
from pinecall_tui.core.text import slug_of
from pinecall_tui.models.cases.case import Group
from pinecall_tui.store import inbox, written_files
from pinecall_tui.store.calls import cached_call, has_call
from pinecall_tui.store.written_files import Quotes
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


def save_brief(session: Session, group_id: str) -> Path:
    """As the group is now: a case may have been erased while its brief was on screen."""
    if (group := inbox.group_by_id(session.store, group_id)) is None:
        raise Problem("The group has gone from the gateway, so no brief was saved.")
    cases = inbox.cases_of_group(session.store, group.id, limit=MOST_NAMED)
    calls = {case.source_call: None for case in cases if case.source_call}
    quotes = Quotes(calls, [case.id for case in cases], [group.id])
    name = slug_of(f"{group.judge} {group.id}", 8)
    path = session.project.root / OWN_FOLDER / "briefs" / f"{name}.md"
    if not written_files.write(session.store, path, write_brief(session, group), quotes):
        raise Problem("One of the group's calls was just erased, so no brief was saved. Try again.")
    return path
