"""From the outbox to the gateway: one flusher at a time, which re-reads and then sends."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from pinecall_tui.core.config import MOST_UNDO_SECONDS
from pinecall_tui.core.errors import (
    AtLimit,
    GatewayProblem,
    KeyRefused,
    Refused,
    StoreProblem,
    retry_after_of,
)
from pinecall_tui.gateway import cases
from pinecall_tui.models.cases import PENDING, Case
from pinecall_tui.models.decisions import CONFLICT, REFUSED, SENDING, Decision
from pinecall_tui.store import outbox
from pinecall_tui.store.engine import locked
from pinecall_tui.store.files import Store
from pinecall_tui.sync.calibration import label_approval
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.events import Flushed
from pinecall_tui.sync.pull import record_cases

# One re-read serves the decisions that follow it within this time.
_FRESH_S = 0.5
_FIRST_RETRY_S, _LATER_RETRY_S = 1.0, 30.0
GONE = "The case is no longer on the gateway: it was forgotten, or its call was erased."


def seconds_until_due(decision: Decision) -> float:
    wait = decision.not_before - time.time()
    # A longer wait than any undo delay means that the clock was set back.
    return 0.0 if wait > MOST_UNDO_SECONDS else max(wait, 0.0)


def next_of_each_case(store: Store) -> list[Decision]:
    """A case's decisions go in order. Those of different cases do not wait for each other."""
    firsts: dict[str, Decision] = {}
    for one in outbox.decisions(store):
        if one.is_unsent:
            firsts.setdefault(one.case_id, one)
    return sorted(firsts.values(), key=lambda one: (one.has_failed, one.id))


class Flusher:
    """One pass over the outbox. When the gateway fails, `result` holds what was done by then."""

    def __init__(self, context: SyncContext) -> None:
        self.context = context
        self.result = Flushed([], [], [], [], [])
        self._lists: dict[tuple[str | None, ...], tuple[float, dict[str, Case]]] = {}

    def flush(self, is_due: Callable[[Decision], bool], *, wait_s: float = 0) -> Flushed:
        store = self.context.store
        with (
            store.state.explained(is_write=True),
            locked(store.data_folder / "flush.lock", wait_s) as is_ours,
        ):
            while is_ours:
                failed = {one.id for one in self.result.failed}
                due = (one for one in next_of_each_case(store) if one.id not in failed)
                if (first := next(filter(is_due, due), None)) is None:
                    break
                try:
                    self._deliver(first)
                except GatewayProblem as problem:
                    self._set_aside(first, problem)
        return self.result

    def _set_aside(self, decision: Decision, problem: GatewayProblem) -> None:
        """Unless the trouble is the gateway's or the key's, which would stop the others too."""
        if retry_after_of(problem) or isinstance(problem, AtLimit | KeyRefused):
            raise problem
        self._lists.clear()
        self._waiting_of(decision.agent)
        wait = _LATER_RETRY_S if decision.has_failed else _FIRST_RETRY_S
        outbox.reschedule(self.context.store, decision, time.time() + wait, str(problem))
        self.result.failed.append(replace(decision, problem=str(problem)))

    def _deliver(self, decision: Decision) -> None:
        try:
            self._decide(decision, self._reread(decision))
        except KeyRefused:
            # Nothing is wrong with the decision: it waits for a key that works.
            raise
        except Refused as refusal:
            self._lists.clear()
            now = self._reread(decision) if refusal.status == 409 else None
            if now is not None and now.status != decision.seen_status:
                self._decide(decision, now)
            else:
                self._stop(replace(decision, state=REFUSED, problem=str(refusal)))

    def _decide(self, decision: Decision, now: Case | None) -> None:
        wanted = decision.verdict
        if now is None:
            self._stop(replace(decision, state=REFUSED, problem=GONE))
            return
        is_there = now.status == wanted.status
        is_ours = is_there and now.decided_by == self.context.identity.actor
        found = replace(decision, found_status=now.status, found_by=now.decided_by, problem=None)
        if is_there and not wanted.wrong_judges:
            self._record(now)
            if is_ours:
                label_approval(self.context, now)
            outbox.remove(self.context.store, decision)
            (self.result.sent if is_ours else self.result.agreed).append(found)
        elif is_ours or _is_as_seen(decision, now):
            # A dismissal of ours does not show that its label came, and a repeat replaces it.
            self._send(decision, now)
        else:
            self._record(now)
            self._stop(replace(found, state=CONFLICT))

    def _send(self, decision: Decision, now: Case) -> None:
        """The gateway takes one wrong judge a request."""
        gateway, wanted = self.context.gateway, decision.verdict
        if not wanted.wrong_judges:
            if not self._claim(decision, now, ()):
                return
            now = cases.set_status(gateway, now.id, wanted.status)
        for at, judge in enumerate(wanted.wrong_judges):
            if not self._claim(decision, now, wanted.wrong_judges[at:]):
                return
            now = cases.call_judge_wrong(gateway.in_env(decision.env), now.id, judge, wanted.note)
        self._record(now)
        label_approval(self.context, now)
        outbox.remove(self.context.store, decision)
        self.result.sent.append(decision)

    def _claim(self, decision: Decision, now: Case, judges: tuple[str, ...]) -> bool:
        """The row says what is left and what it goes over, so a later pass can tell what came."""
        left = replace(decision.verdict, wrong_judges=judges)
        noted = replace(decision, verdict=left, seen_status=now.status, seen_by=now.decided_by)
        return outbox.claim(self.context.store, noted)

    def _stop(self, decision: Decision) -> None:
        if outbox.update(self.context.store, decision):
            stopped = self.result.conflicts if decision.state == CONFLICT else self.result.refused
            stopped.append(decision)

    def _record(self, case: Case) -> None:
        """Into the cache before the outbox lets go, so that the row never flickers back."""
        for _, listed in self._lists.values():
            if case.id in listed:
                listed[case.id] = case
        # A cache that cannot be written is for sync to tell of, and holds up no decision.
        with suppress(StoreProblem):
            record_cases(self.context, [case])

    def _waiting_of(self, agent: str) -> dict[str, Case]:
        return self._listed(
            (agent, PENDING),
            lambda: cases.list_cases(self.context.gateway, agent=agent, status=PENDING).cases,
        )

    def _reread(self, decision: Decision) -> Case | None:
        """There is no route for one case, so look in the smallest list that can hold it."""
        gateway, agent, group = self.context.gateway, decision.agent, decision.group
        is_waiting = decision.seen_status == PENDING
        if is_waiting and (case := self._waiting_of(agent).get(decision.case_id)):
            return case
        if group:
            members = self._listed((group,), lambda: cases.read_group(gateway, group)[1])
        else:
            members = self._listed(
                (agent, None), lambda: cases.list_cases(gateway, agent=agent).cases
            )
        return members.get(decision.case_id)

    def _listed(
        self, key: tuple[str | None, ...], read: Callable[[], list[Case]]
    ) -> dict[str, Case]:
        if key not in self._lists or time.monotonic() - self._lists[key][0] > _FRESH_S:
            listed = {case.id: case for case in read()}
            self._lists[key] = (time.monotonic(), listed)
        return self._lists[key][1]


def _is_as_seen(decision: Decision, now: Case) -> bool:
    if now.status != decision.seen_status:
        return False
    # A waiting case is open to anyone, unless ours may have arrived and been reopened since.
    is_open = now.status == PENDING and decision.state != SENDING
    return is_open or now.decided_by == decision.seen_by
