"""From the outbox to the gateway: which decision goes next, and what became of it."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pinecall_tui.core.config import MOST_UNDO_SECONDS
from pinecall_tui.core.errors import GatewayProblem, StoreProblem
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.decisions import CONFLICT, REFUSED, Decision
from pinecall_tui.models.judges.labels import Label
from pinecall_tui.store import outbox
from pinecall_tui.store.engine import locked
from pinecall_tui.store.files import Store
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.events import Flushed
from pinecall_tui.sync.pull import record_cases, stops_every_request
from pinecall_tui.sync.send import Delivery, Receipt, Sender

_FIRST_RETRY_S, _LATER_RETRY_S = 1.0, 30.0
GONE = "The case is no longer on the gateway: it was forgotten, or its call was erased."
IN_DOUBT = (
    "The reply was lost, so your label may not have arrived. "
    "Sending it again would replace a label that a colleague has given since."
)


def seconds_until_due(decision: Decision | Label) -> float:
    wait = decision.not_before - time.time()
    # A longer wait than any undo delay means that the clock was set back.
    return 0.0 if wait > MOST_UNDO_SECONDS else max(wait, 0.0)


def next_of_each_case(store: Store) -> list[Decision]:
    """A case's decisions go in order. Those of different cases do not wait for each other."""
    firsts: dict[str, Decision] = {}
    for decision in outbox.decisions(store):
        if decision.is_unsent:
            firsts.setdefault(decision.case_id, decision)
    return sorted(firsts.values(), key=lambda decision: (decision.has_failed, decision.id))


class Flusher:
    """One pass over the outbox. When the gateway fails, `result` has what was done by then."""

    def __init__(self, context: SyncContext) -> None:
        self.context = context
        self.result = Flushed([], [], [], [], [])
        self._sender = Sender(context, self._cache_case, partial(outbox.claim, context.store))

    def flush(self, is_due: Callable[[Decision], bool], *, wait_s: float = 0) -> Flushed:
        store = self.context.store
        with (
            store.state.explained(is_write=True),
            locked(store.data_folder / "flush.lock", wait_s) as has_lock,
        ):
            while has_lock:
                failed = {decision.id for decision in self.result.failed}
                untried = (
                    decision for decision in next_of_each_case(store) if decision.id not in failed
                )
                if (first := next(filter(is_due, untried), None)) is None:
                    break
                try:
                    self._record(first, self._sender.send(first))
                except GatewayProblem as problem:
                    self._retry_later(first, problem)
        return self.result

    def _retry_later(self, decision: Decision, problem: GatewayProblem) -> None:
        """Raises if the fault is the gateway's or the key's, which would stop the others too."""
        if stops_every_request(problem):
            raise problem
        self._sender.check_gateway(decision.agent)
        wait = _LATER_RETRY_S if decision.has_failed else _FIRST_RETRY_S
        outbox.reschedule(self.context.store, decision, time.time() + wait, str(problem))
        self.result.failed.append(replace(decision, problem=str(problem)))

    def _record(self, decision: Decision, receipt: Receipt) -> None:
        store, result = self.context.store, self.result
        if case := receipt.case:
            decision = replace(
                decision, found_status=case.status, found_by=case.decided_by, problem=None
            )
        match receipt.delivery:
            case Delivery.SENT | Delivery.AGREED:
                outbox.remove(store, decision)
                is_sent = receipt.delivery is Delivery.SENT
                (result.sent if is_sent else result.agreed).append(decision)
            case Delivery.CONFLICT | Delivery.IN_DOUBT:
                doubt = IN_DOUBT if receipt.delivery is Delivery.IN_DOUBT else None
                conflict = replace(decision, state=CONFLICT, problem=doubt)
                if outbox.update(store, conflict):
                    result.conflicts.append(conflict)
            case Delivery.REFUSED | Delivery.GONE:
                refused = replace(decision, state=REFUSED, problem=str(receipt.refusal or GONE))
                if outbox.update(store, refused):
                    result.refused.append(refused)

    def _cache_case(self, case: Case) -> None:
        """Cached before the decision leaves the outbox, so that the row never flickers back."""
        # Sync reports a cache that cannot be written. It must not block a decision.
        with suppress(StoreProblem):
            record_cases(self.context, [case])
