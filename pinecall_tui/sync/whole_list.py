"""The whole list of cases. A large one is read by a child process, which takes the cost in
memory and in parsing away with it."""

import dataclasses
import gc
import json
import os
import subprocess
import sys
import time

from pinecall_tui import store as stored
from pinecall_tui.core.child_process import start_module
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.core.errors import Problem, Unreachable, retry_after_of
from pinecall_tui.gateway import cases
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.identity import Identity
from pinecall_tui.store import documents, inbox, runs, written_files
from pinecall_tui.store.files import Store
from pinecall_tui.sync.context import SyncContext

LARGE = 500
NICENESS = 10


def is_large(store: Store) -> bool:
    in_groups = sum(group.size for group in inbox.all_groups(store))
    return max(in_groups, sum(inbox.tallies(store).values())) > LARGE


def known_cases(store: Store, before: float) -> set[str]:
    """The ids of those whose words we may have."""
    known = inbox.ids_with_status(store) | runs.played_cases(store, before).keys()
    return known | written_files.quoted_cases(store, before)


def pull_whole_list(context: SyncContext) -> bool:
    """Cases are saved as they arrive. None is taken for gone until the list has ended whole."""
    store, asked_at = context.store, time.time()
    # One that is cached from here on is newer than the reply, which says nothing about it.
    gone, has_changed = known_cases(store, asked_at), False

    def save(batch: list[Case]) -> None:
        nonlocal has_changed
        gone.difference_update(case.id for case in batch)
        # Loading SQLModel would be a third of the work of a child that finds nothing new.
        if not inbox.contains_all(store, batch):
            has_changed |= stored.writes.save_cases(store, batch, asked_at)

    cap = cases.stream_cases(context.gateway, save)
    if documents.document(store, documents.CAP) != cap:
        has_changed |= stored.writes.save_document(store, documents.CAP, "", cap)
    if gone:
        stored.erasure.erase_cases(store, gone, asked_at)
        has_changed = True
    store.mark_fetched(documents.WHOLE_LIST)
    store.mark_fetched(documents.WAITING_LIST)
    return has_changed


def start_child() -> "subprocess.Popen[str]":
    return start_module(__name__, str(NICENESS))


def finish_child(child: "subprocess.Popen[str]", context: SyncContext) -> bool:
    """The key goes by pipe, where no other process can read it."""
    asked = [context.credentials.url, context.credentials.key, dataclasses.asdict(context.identity)]
    try:
        answer = json.loads(child.communicate(json.dumps(asked))[0])
    except ValueError:
        raise Unreachable("Reading all cases was cut short. It will be tried again.") from None
    if "problem" in answer:
        raise Unreachable(answer["problem"], retry_after=answer["retry_after"])
    return bool(answer["has_changed"])


def _serve_parent() -> None:
    if sys.platform != "win32":
        os.nice(int(sys.argv[1]))
    # A batch is freed by its reference counts, so most collections would find nothing.
    gc.set_threshold(50_000)
    url, key, who = json.load(sys.stdin)
    identity = Identity(**who)
    store = Store.of(url, identity)
    context = SyncContext(
        Credentials(url, key, "the app"), Gateway(url, key), store, identity, Config()
    )
    try:
        print(json.dumps({"has_changed": pull_whole_list(context)}))
    except Problem as problem:
        print(json.dumps({"problem": str(problem), "retry_after": retry_after_of(problem)}))
    gc.freeze()


if __name__ == "__main__":
    _serve_parent()
