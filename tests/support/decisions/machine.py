"""The steps, and `play`, which takes them in a seeded order."""

import os
import sys
import tempfile
from collections import Counter
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.core.errors import Problem, Unreachable
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING, STATUSES
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.store import inbox
from pinecall_tui.sync import pull, whole_list
from pinecall_tui.sync.flush import Flusher
from pinecall_tui.sync.full_pass import run_full_pass
from pinecall_tui.sync.stranded import take_stranded
from tests.support import lines
from tests.support.decisions.ledger import Ledger, Wish, counted_labels
from tests.support.decisions.witness import Witness
from tests.support.org import Org
from tests.support.sessions import session_at

JUDGE_WRONG = "the judge was wrong"
# Few cases, so that decisions meet. A place counts from the first case that the org had.
MAIN_SCREENS = st.integers(0, 3)
VERDICTS = st.sampled_from([APPROVED, JUDGE_WRONG, DISMISSED, PENDING])
# Which of the next writes get their reply.
ANSWERS = st.sampled_from([(), (False,), (True, False), (True, True, False)])


@dataclass(frozen=True)
class Stage:
    """What all sessions share."""

    org: Org
    witness: Witness
    originals: list
    scratch: str
    tally: Counter
    # Labels outlast a run.
    labelled: set = field(default_factory=set)

    def reset_cases(self):
        """Only the org's first cases, all waiting."""
        for case in self.org.cases():
            if case["id"] not in self.originals:
                self.org.api()("DELETE", f"/v1/evals/cases/{case['id']}")
                continue
            # Whoever reopens a case is its decider, and each run must start from the same.
            if case["status"] == PENDING:
                self.org.decide(case, APPROVED)
            self.org.decide(case, PENDING, self.org.qa)


class Decisions(RuleBasedStateMachine):
    def __init__(self, stage):
        super().__init__()
        self.stage = stage
        self.org, self.witness, self.tally = stage.org, stage.witness, stage.tally
        self.session, self.on_gateway, self.is_gateway_changed = None, [], True

    @initialize(labels_approvals=st.booleans(), undo_seconds=st.sampled_from([0, 300]))
    def sit_down(self, labels_approvals, undo_seconds):
        os.environ["PINECALL_TUI_HOME"] = tempfile.mkdtemp(dir=self.stage.scratch)
        self.witness.reset()
        self.config = {"label_approvals": labels_approvals, "undo_seconds": undo_seconds}
        self.stage.reset_cases()
        self.ids, self.url = list(self.stage.originals), self.witness.url
        self._open()
        self.session.store.prepare()
        whole_list.pull_whole_list(self.session.sync_context)
        self.ledger = Ledger(self.session.identity.actor, labels_approvals=labels_approvals)
        self._draw()

    def _open(self):
        self.session = session_at(self.url, self.org.admin, prefetch_calls=False, **self.config)
        self.decision_queue = DecisionQueue(InboxView(self.session))
        self.presses = []

    def _draw(self):
        self.decision_queue.inbox.refresh()
        shown = map(self.decision_queue.inbox.laid_over, inbox.all_cases(self.session.store))
        self.screen = {case.id: case for case in shown}

    def _id_at(self, place):
        return self.ids[place % len(self.ids)]

    def _rows(self):
        self.decision_queue.inbox.refresh()
        return self.decision_queue.inbox.decisions

    @contextmanager
    def _step(self, name):
        self.tally.update(["steps", name])
        if self.witness.writes or self.is_gateway_changed:
            self.on_gateway, self.is_gateway_changed = self.org.cases(), False
        self.ledger.begin_step(self.on_gateway)
        self.witness.writes.clear()
        yield
        for write in self.witness.writes:
            self.tally.update(["writes"] + ["lost replies"] * (not write.is_answered))
            self.ledger.take_write(write)
        self.ledger.end_step({decision.id: decision.state for decision in self._rows()})

    @rule(places=st.sets(MAIN_SCREENS, min_size=1, max_size=3), what=VERDICTS)
    def decide_many(self, places, what):
        """On the cases as they were last drawn, which a sync may have overtaken."""
        ids = dict.fromkeys(self._id_at(place) for place in sorted(places))
        seen = [self.screen[case_id] for case_id in ids if case_id in self.screen]
        verdict = Verdict(what)
        if what == JUDGE_WRONG and seen:
            verdict = Verdict(DISMISSED, seen[0].judges, "It is on the price list.")
            seen = [case for case in seen if case.judges == seen[0].judges]
        with self._step("decisions"):
            made = {
                decision.case_id: decision for decision in self.decision_queue.decide(seen, verdict)
            }
            self._draw()
            for case in seen:
                if row := made.get(case.id):
                    saw = (case.status, case.decided_by)
                    wish = Wish(case.id, saw, verdict.status, verdict.wrong_judges)
                    wish.is_stopped = not row.is_unsent
                    self.ledger.add(row.id, wish)
                else:
                    assert self.screen.get(case.id, case).status == what, f"dropped: {case.id}"
            self.presses += [{decision.id for decision in made.values()}] * bool(made)

    @rule(place=MAIN_SCREENS, what=VERDICTS)
    def decide(self, place, what):
        self.decide_many({place}, what)

    @rule(place=MAIN_SCREENS, what=VERDICTS, answers=ANSWERS, cuts_off=st.booleans())
    def decide_and_flush(self, place, what, answers, cuts_off):
        self.decide(place, what)
        self.flush(answers, cuts_off)

    @rule(place=MAIN_SCREENS, what=VERDICTS, answers=ANSWERS)
    def decide_flush_and_undo(self, place, what, answers):
        self.decide_and_flush(place, what, answers, cuts_off=False)
        self.undo()

    @rule(
        place=MAIN_SCREENS, what=VERDICTS, theirs=st.sampled_from(STATUSES), overrules=st.booleans()
    )
    def race_a_colleague(self, place, what, theirs, overrules):
        self.decide(place, what)
        self.colleague_decides(place, theirs)
        self.flush()
        self.settle_a_conflict(overrules)

    @rule()
    def undo(self):
        if not self.decision_queue.can_undo:
            return
        with self._step("undos"):
            known = self.ledger.wishes.keys() | set()
            undone = self.decision_queue.undo()
            for decision in undone.withdrawn:
                wish = self.ledger.open.pop(decision.id)
                assert wish.is_stopped or not wish.arrived, f"said to be unsent: {wish}"
            taken = {decision.id for decision in undone.withdrawn + undone.reversed}
            assert any(taken <= press for press in self.presses), "not one key press"
            made = {
                decision.case_id: decision.id
                for decision in self._rows()
                if decision.id not in known
            }
            for wish in (self.ledger.wishes[decision.id] for decision in undone.reversed):
                if wish.seen[0] == wish.status:  # it only sent a label
                    continue
                assert wish.case in made, f"lost: the undoing of {wish}"
                back = Wish(wish.case, (wish.status, self.ledger.me), wish.seen[0])
                self.ledger.add(made[wish.case], back)
            self._draw()

    @rule(overrules=st.booleans())
    def settle_a_conflict(self, overrules):
        if not (
            row := next((decision for decision in self._rows() if not decision.is_unsent), None)
        ):
            return
        with self._step("conflicts settled"):
            old = self.ledger.open.pop(row.id)
            if not overrules:
                self.decision_queue.discard(row)
                return
            self.decision_queue.retry(row)
            told = (row.found_status, row.found_by) if row.found_status else old.seen
            judges = row.verdict.wrong_judges
            assert set(old.owed) <= set(judges or [None]), f"lost: a label of {old}"
            again = max(self.decision_queue.own_ids)
            self.ledger.add(again, Wish(old.case, told, old.status, judges))
            self.presses.append({again})

    @rule(answers=ANSWERS, cuts_off=st.booleans())
    def flush(self, answers=(), cuts_off=False):
        self.witness.answers, self.witness.cuts_off = list(answers), cuts_off
        is_sound = not answers and not self.witness.is_cut_off
        with self._step("flushes"), self._unless_unreachable(is_sound):
            Flusher(self.session.sync_context).flush(lambda _: True)
        self.witness.answers = []
        if is_sound:
            left = {decision.case_id for decision in self._rows() if decision.is_unsent}
            assert left <= self.witness.failing, f"blocked: {left}"

    @rule(is_whole=st.sampled_from([False, False, False, True]), is_drawn=st.booleans())
    def sync(self, is_whole, is_drawn):
        with self._step("syncs"), self._unless_unreachable(not self.witness.is_cut_off):
            (run_full_pass if is_whole else pull.pull_waiting)(self.session.sync_context)
        if is_drawn:
            self._draw()

    @staticmethod
    def _unless_unreachable(is_sound):
        return nullcontext() if is_sound else suppress(Unreachable)

    @rule()
    def go_offline(self):
        self.tally.update(["steps"])
        self.witness.is_cut_off = True

    @rule(failing=st.sets(MAIN_SCREENS, max_size=1))
    def go_online(self, failing):
        self.tally.update(["steps"])
        self.witness.reset()
        self.witness.failing = set(map(self._id_at, failing))

    @rule(loses_cache=st.booleans())
    def restart(self, loses_cache):
        with self._step("restarts"):
            presses = self.presses
            self.session.close()
            if loses_cache:
                self.session.store.cache.path.unlink(missing_ok=True)
            self._open()
            self.presses = [*presses, *({wish_id} for wish_id in self.ledger.open)]
            with suppress(Problem):
                self.session.store.prepare()
                pull.pull_waiting(self.session.sync_context)
            self._draw()

    @rule()
    def change_address(self):
        """The same gateway by another name has a store of its own, and the outbox follows."""
        if self.config["undo_seconds"] or self.witness.is_cut_off:
            return
        with self._step("changes of address"):
            before = self._rows()
            self.session.close()
            other = self.witness.url.replace("127.0.0.1", "localhost")
            self.url = other if self.url == self.witness.url else self.witness.url
            self._open()
            taken = take_stranded(self.session.sync_context)
            assert taken == (len(before), []), f"{taken}, of {before}"
            moved = {new.id: old.id for old, new in zip(before, self._rows(), strict=True)}
            self.ledger.open = {new: self.ledger.open[old] for new, old in moved.items()}
            self.ledger.wishes = dict(self.ledger.open)
            self.session.store.prepare()
            whole_list.pull_whole_list(self.session.sync_context)
            self._draw()

    @rule(place=MAIN_SCREENS, first=VERDICTS, second=VERDICTS, answers=ANSWERS)
    def decide_twice_and_change_address(self, place, first, second, answers):
        self.decide_and_flush(place, first, answers, cuts_off=False)
        self.decide(place, second)
        self.change_address()

    @rule(place=MAIN_SCREENS, status=st.sampled_from(STATUSES))
    def colleague_decides(self, place, status):
        with self._step("colleagues' decisions"):
            case = self.ledger.cases.get(self._id_at(place))
            if case and case["status"] != status:
                self.is_gateway_changed = True
                self.ledger.take_colleague(self.org.decide(case, status, self.org.qa))

    @rule(leaves=st.booleans())
    def case_arrives_or_leaves(self, leaves):
        with self._step("arrivals and erasures"):
            self.is_gateway_changed = True
            if not leaves:
                self.org.copy_cases(1, PENDING)
                self.ids += [wire["id"] for wire in self.org.cases() if wire["id"] not in self.ids]
            elif (last := self.ids[-1]) in self.ledger.cases and last not in self.stage.originals:
                self.org.api()("DELETE", f"/v1/evals/cases/{last}")

    @rule()
    def all_is_well(self):
        """Given a sound network, everything arrives and the screen agrees with the gateway."""
        self.witness.reset()
        self.flush()
        self.ledger.check_labels()
        self.stage.labelled.update(label for label in self.ledger.labelled if label[0])
        assert counted_labels(self.org) == len(self.stage.labelled), "a label is lost or doubled"
        self.session.store.prepare()
        whole_list.pull_whole_list(self.session.sync_context)
        self._draw()
        shown = {case.id: case.status for case in self.screen.values()}
        assert shown == {case["id"]: case["status"] for case in self.org.cases()}

    def teardown(self):
        if self.session:
            with closing(self.session):
                if not sys.exception():
                    self.all_is_well()


def play(org, *, seeds, sessions, steps):
    """How many of each thing happened. A failure prints the steps that led to it."""
    originals = [org.case(*lines.TWO_JUDGES)["id"], org.case()["id"]]
    chosen = settings(
        max_examples=sessions,
        stateful_step_count=steps,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with (
        closing(Witness(org.url)) as witness,
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ),
    ):
        stage = Stage(org, witness, originals, scratch, Counter())
        for number in seeds:
            machine = seed(number)(lambda: Decisions(stage))
            run_state_machine_as_test(machine, settings=chosen)
    return stage.tally
