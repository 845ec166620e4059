"""From the outbox to the gateway: one flusher at a time, which re-reads and then sends."""

import time
from collections.abc import Callable
from dataclasses import replace

from pinecall_tui.core.cases import PENDING, Case
from pinecall_tui.core.config import MOST_UNDO_SECONDS
from pinecall_tui.core.decisions import CONFLICT, REFUSED, SENDING, Decision, Verdict
from pinecall_tui.core.errors import KeyRefused, Refused
from pinecall_tui.gateway import cases
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.store import outbox, writes
from pinecall_tui.store.engine import locked
from pinecall_tui.sync.calibration import label_approval
from pinecall_tui.sync.link import Link
from pinecall_tui.sync.news import Flushed

# One re-read serves the decisions that follow it within this time.
_FRESH_S = 0.5
GONE = "The case is no longer on the gateway: it was forgotten, or its call was erased."


def seconds_until_due(decision: Decision) -> float:
    wait = decision.not_before - time.time()
    # A longer wait than any undo delay means that the clock was set back.
    return 0.0 if wait > MOST_UNDO_SECONDS else max(wait, 0.0)


def send_verdict(gateway: Gateway, case_id: str, env: str, verdict: Verdict) -> Case:
    """The gateway takes one wrong judge a request; sent twice, a label changes nothing."""
    if not verdict.wrong_judges:
        return cases.set_status(gateway, case_id, verdict.status)
    labelled = [
        cases.call_judge_wrong(gateway.in_env(env), case_id, judge, verdict.note)
        for judge in verdict.wrong_judges
    ]
    return labelled[-1]


class Flusher:
    """One pass over the outbox. When the gateway fails, `result` holds what was done by then."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.result = Flushed([], [], [], [])
        self._lists: dict[tuple[str | None, ...], tuple[float, dict[str, Case]]] = {}

    def flush(self, is_due: Callable[[Decision], bool], *, wait_s: float = 0) -> Flushed:
        store = self.link.store
        with (
            store.state.explained(is_write=True),
            locked(store.data_folder / "flush.lock", wait_s) as is_ours,
        ):
            while is_ours:
                first = next((one for one in outbox.decisions(store) if one.is_unsent), None)
                if first is None or not is_due(first):
                    break
                self._deliver(first)
        return self.result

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
                self._decide(replace(decision, state=SENDING), now)
            else:
                self._stop(replace(decision, state=REFUSED, problem=str(refusal)))

    def _decide(self, decision: Decision, now: Case | None) -> None:
        store, wanted = self.link.store, decision.verdict
        if now is None:
            self._stop(replace(decision, state=REFUSED, problem=GONE))
            return
        is_there = now.status == wanted.status
        is_ours = is_there and now.decided_by == self.link.identity.actor
        found = replace(decision, found_status=now.status, found_by=now.decided_by)
        if is_there and not wanted.wrong_judges:
            self._record(now)
            if is_ours:
                label_approval(self.link, now)
            outbox.remove(store, decision)
            (self.result.sent if is_ours else self.result.agreed).append(found)
        elif not (is_ours or _is_as_seen(decision, now)):
            self._record(now)
            self._stop(replace(found, state=CONFLICT))
        elif outbox.claim(store, decision):
            self._record(decided := send_verdict(self.link.gateway, now.id, decision.env, wanted))
            label_approval(self.link, decided)
            outbox.remove(store, decision)
            self.result.sent.append(decision)

    def _stop(self, decision: Decision) -> None:
        outbox.settle(self.link.store, decision)
        (self.result.conflicts if decision.state == CONFLICT else self.result.refused).append(
            decision
        )

    def _record(self, case: Case) -> None:
        """Into the cache before the outbox lets go, so that the row never flickers back."""
        for _, listed in self._lists.values():
            if case.id in listed:
                listed[case.id] = case
        self.link.store.prepare()
        writes.save_cases(self.link.store, [case], time.time())

    def _reread(self, decision: Decision) -> Case | None:
        """There is no route for one case, so look in the smallest list that can hold it."""
        gateway, agent, group = self.link.gateway, decision.agent, decision.group
        if decision.seen_status == PENDING:
            waiting = self._listed(
                (agent, PENDING),
                lambda: cases.list_cases(gateway, agent=agent, status=PENDING).cases,
            )
            if decision.case_id in waiting:
                return waiting[decision.case_id]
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
