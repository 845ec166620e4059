"""From a verb's flags to its session."""

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from pinecall_tui import actions
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.credentials import find_credentials
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.core.text import ago
from pinecall_tui.models.identity import PRODUCTION, SANDBOX

if TYPE_CHECKING:
    from pinecall_tui.project.layout import Project

NOTHING_CACHED = "Nothing is cached for this key yet. Run `pinecall-tui sync` while online."


def environment_of(args: argparse.Namespace) -> str:
    return PRODUCTION if args.prod else SANDBOX


def refuse_offline(args: argparse.Namespace) -> None:
    if args.offline:
        command = " ".join(filter(None, [args.verb, getattr(args, "sub_verb", None)]))
        raise Problem(f"`{command}` needs the gateway. Drop --offline.")


@contextmanager
def open_session(
    args: argparse.Namespace, *, works_offline: bool = False, project: "Project | None" = None
) -> Iterator[Session]:
    if not works_offline:
        refuse_offline(args)
    credentials = find_credentials()
    if args.offline and credentials.wanted_org:
        raise Problem(NOTHING_CACHED)
    session = Session.open(env=environment_of(args), agent=args.agent, credentials=credentials)
    if project:
        session.project = project
    with closing(session):
        for warning in session.config.warnings:
            output.warn(warning)
        if args.offline and session.known_identity is None:
            raise Problem(NOTHING_CACHED)
        yield session


def run_sub_verb(args: argparse.Namespace) -> int:
    with open_session(args, works_offline=args.works_offline) as session:
        try:
            return int(args.action(args, session))
        except Refused as refusal:
            actions.agents.first_run.register_agent(session, refusal, output.say_starting)
        return int(args.action(args, session))


def note_cache_age(session: Session, *name: str) -> None:
    """Say on stderr how old an offline answer is. One that was never read is not an empty one."""
    fetched_at = session.store.fetched_at(*name)
    if fetched_at is None or not session.store.cache.is_ready:
        raise Problem(NOTHING_CACHED)
    output.note(f"Offline: as synced {ago(fetched_at)}.")
