"""Labels to the gateway, and a judge's calls from it, to be labelled."""

import random
import time
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from itertools import islice

from pinecall_tui.core.errors import AtLimit, GatewayProblem, KeyRefused, Refused
from pinecall_tui.gateway.accounts import whoami
from pinecall_tui.gateway.calls import MOST_A_PAGE
from pinecall_tui.gateway.judges import label_call
from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.calls.call_lists import JUDGES, CallFilter
from pinecall_tui.models.cases.decisions import REFUSED, SENDING
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.judges.labels import (
    BATCH,
    SENT,
    Label,
    broken_wanted,
    current_judgment,
    held_by,
    mix,
)
from pinecall_tui.store import call_facts, labels, writes
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.engine import locked
from pinecall_tui.sync.calls import MOST_CACHED, read_pages
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import is_lasting, pull_call, stops_every_request

LOCK = "labels.lock"
_RETRY_S = 30.0
# For each of the two verdicts. The gateway audits every read of a log.
_MOST_READS = 40


def send_labels(
    context: SyncContext, is_due: Callable[[Label], bool], *, wait_s: float = 0
) -> list[Label]:
    """Those that were tried, each in its new state. Sending one twice changes nothing."""
    store = context.store
    if not any(map(is_due, labels.unsent(store))):
        return []
    with store.state.explained(is_write=True), locked(store.data_folder / LOCK, wait_s) as has_lock:
        due = filter(is_due, labels.unsent(store) if has_lock else ())
        return [
            _send(context, label)
            for label in due
            if labels.update(store, replace(label, state=SENDING))
        ]


def _send(context: SyncContext, label: Label) -> Label:
    try:
        label_call(context.gateway.in_env(label.env), label.call, label.judge, held=label.held)
        label = replace(label, state=SENT, problem=None)
    except GatewayProblem as problem:
        if isinstance(problem, AtLimit | KeyRefused):
            labels.update(context.store, label)  # it did not arrive, so it can still be undone
        if stops_every_request(problem):
            raise
        if isinstance(problem, Refused) and is_lasting(problem):
            label = replace(label, state=REFUSED, problem=str(problem))
        else:
            # This raises if the gateway is gone, when the rest would only fail too.
            whoami(context.gateway)
            later = time.time() + _RETRY_S
            label = replace(label, state=SENDING, not_before=later, problem=str(problem))
    labels.update(context.store, label)
    return label


def pull_batch(
    context: SyncContext, judge: Judge, agent: str, env: str, labelled: Container[str]
) -> list[str]:
    """The newest calls that have no label, held and broken mixed. Their logs are cached."""
    dice, held, broken = random.Random(), _Search(context, judge), _Search(context, judge)
    wanted, looked_at = broken_wanted(dice), 0
    for page in read_pages(context.gateway, CallFilter(env, agent), size=MOST_A_PAGE):
        rows = [row for row in page.rows[looked_at:] if _is_judged(row) and row.id not in labelled]
        looked_at, facts = len(page.rows), call_facts.facts_of(context.store, rows)
        named = [row for row in rows if judge.name in (facts[row.id].get(JUDGES) or ())]
        unknown = [row for row in rows if row.has_broken and not facts[row.id].get(JUDGES)]
        broken.look([*named, *unknown], wanted, held=False)
        # Calls that broke another judge count too, or any fault would give the verdict away.
        held.look((row for row in rows if row not in named), BATCH - len(broken.found), held=True)
        is_full = len(broken.found) == wanted and len(held.found) >= BATCH - wanted
        if is_full or looked_at >= MOST_CACHED:
            break
    batch = mix(held.found, broken.found, dice)
    writes.save_document(context.store, labels.BATCH, labels.batch_key(judge, agent, env), batch)
    return batch


def _is_judged(row: CallRow) -> bool:
    return not row.is_live and (row.wire.get("score") or {}).get("passed") is not None


class _Search:
    """For calls with one verdict. A cached log costs no read, so the next search gets further."""

    def __init__(self, context: SyncContext, judge: Judge) -> None:
        self._context, self._judge, self._reads = context, judge, 0
        self.found: list[str] = []

    def look(self, rows: Iterable[CallRow], most: int, *, held: bool) -> None:
        matches = (row.id for row in rows if self._held(row) is held)
        self.found += islice(matches, max(most - len(self.found), 0))

    def _held(self, row: CallRow) -> bool | None:
        call = cached_call(self._context.store, row.id)
        if call is None or not (call.unreadable or call.judgments):
            if self._reads >= _MOST_READS:
                return None
            self._reads += 1
            call = pull_call(self._context, row.id, row.env)
        return held_by(current_judgment(call, self._judge))
