"""Deciding by key: each decision is on disk at once, and can be taken back."""

import itertools
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.core.errors import Problem, StoreProblem
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.decisions import CONFLICT, WAITING, Decision, Verdict
from pinecall_tui.store import outbox


class Undone(NamedTuple):
    # These never left this machine.
    withdrawn: list[Decision]
    # These had been sent, so each is put back by a decision of its own.
    reversed: list[Decision]


def decision_for(case: Case, verdict: Verdict, not_before: float = 0) -> Decision:
    """`case` is as the user saw it."""
    return Decision(
        case.id,
        case.agent,
        case.source_env,
        case.group,
        case.status,
        case.decided_by,
        verdict,
        not_before,
    )


class DecisionQueue:
    def __init__(self, inbox: InboxView) -> None:
        self.inbox = inbox
        # Decisions left unsent by an earlier run of the app can be undone as well.
        waiting = (decision for decision in inbox.decisions if decision.state == WAITING)
        self._history = [
            list(batch)
            for _, batch in itertools.groupby(waiting, lambda decision: decision.not_before)
        ]
        self._made: dict[int, Decision] = {}

    @property
    def own_ids(self) -> frozenset[int]:
        """Of the decisions made since launch. Other apps share the outbox, and may still undo."""
        return frozenset(self._made)

    @property
    def tally(self) -> Counter[str]:
        """The decisions made since launch, by status, except those undone or not applied."""
        stopped = {decision.id for decision in self.inbox.decisions if not decision.is_unsent}
        latest = {
            decision.case_id: decision
            for decision in self._made.values()
            if decision.id not in stopped
        }
        return Counter(decision.verdict.status for decision in latest.values())

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def left_behind(self) -> list[Decision]:
        """For quitting. One that another open app may still undo is that app's to send."""
        return [
            decision
            for decision in outbox.decisions(self.inbox.store)
            if decision.id in self._made or decision.problem or decision.not_before <= time.time()
        ]

    def decide(self, seen: Iterable[Case], verdict: Verdict) -> list[Decision]:
        """`seen` are the cases as the user saw them, which may not be how they are now."""
        self.inbox.catch_up()
        not_before = time.time() + self.inbox.session.config.undo_seconds
        made = []
        for case in seen:
            # The cache may be gone for a moment. If the case is, the flusher will say so.
            now = self.inbox.case_by_id(case.id) or case
            if now.status == verdict.status and not verdict.wrong_judges:
                continue
            decision = decision_for(case, verdict, not_before)
            if now.status != case.status:
                decision = replace(
                    decision, state=CONFLICT, found_status=now.status, found_by=now.decided_by
                )
            made.append(decision)
        return self._add(made)

    def undo(self) -> Undone:
        if not self._history:
            raise Problem("There is nothing to undo.")
        batch, store = self._history[-1], self.inbox.store
        gone = outbox.withdraw(store, [decision.id for decision in batch])
        sent = [decision for decision in batch if decision.id not in gone]
        actor, now = self.inbox.session.identity.actor, time.time()
        reversals = [
            replace(
                decision,
                seen_status=decision.verdict.status,
                seen_by=actor,
                verdict=Verdict(decision.seen_status),
                not_before=now,
            )
            for decision in sent
            # One that only sent a label again has nothing to put back.
            if decision.state == WAITING and decision.seen_status != decision.verdict.status
        ]
        outbox.add(store, reversals)
        self._forget({decision.id for decision in batch})
        return Undone([decision for decision in batch if decision.id in gone], sent)

    def retry(self, decision: Decision) -> None:
        """Send a refused or failed decision again, or overrule the colleague of a conflict."""
        if decision.has_failed:
            outbox.reschedule(self.inbox.store, decision, time.time(), None)
        if decision.is_unsent:
            return
        if decision.state == CONFLICT and decision.found_status:
            decision = replace(
                decision, seen_status=decision.found_status, seen_by=decision.found_by
            )
        not_before = time.time() + self.inbox.session.config.undo_seconds
        again = replace(
            decision,
            state=WAITING,
            not_before=not_before,
            found_status=None,
            found_by=None,
            problem=None,
        )
        self._add([again])

    def discard(self, decision: Decision) -> None:
        if not outbox.discard(self.inbox.store, decision):
            raise Problem("That decision is being sent, or was sent. Reopen the case instead.")
        self._forget({decision.id})

    def _add(self, made: list[Decision]) -> list[Decision]:
        if not made:
            return []
        cases = {decision.case_id for decision in made}
        replaced = {
            decision.id
            for decision in self.inbox.decisions
            if decision.case_id in cases and not decision.is_unsent
        }
        try:
            added = outbox.add(self.inbox.store, made)
        except StoreProblem as problem:
            raise StoreProblem(f"Not saved, so nothing was decided. {problem}") from None
        self._history.append(added)
        self._made |= {decision.id: decision for decision in added}
        self._forget(replaced)
        return added

    def _forget(self, ids: set[int]) -> None:
        if ids:
            batches = (
                [decision for decision in batch if decision.id not in ids]
                for batch in self._history
            )
            self._history = [batch for batch in batches if batch]
            self._made = {key: decision for key, decision in self._made.items() if key not in ids}
        self.inbox.catch_up()
