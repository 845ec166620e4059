"""What the user asked for, compared with what reached the gateway. It uses no client code."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

UNSENT = ("waiting", "sending")


def counted_labels(org):
    judges = org.api(env="production")("GET", "/v1/evals/calibration")["judges"]
    return sum(judge["labelled"] for judge in judges)


@dataclass
class Wish:
    case: str
    # The status and the decider that the user saw.
    seen: tuple
    status: str
    judges: tuple = ()
    # One for each write that arrived: the judge that it labelled, or None.
    arrived: list = field(default_factory=list)
    # A write whose arrival nothing on the gateway can show.
    in_doubt: list = field(default_factory=list)
    # The judges that an approval has labelled.
    labels: list = field(default_factory=list)
    written_over: tuple = ()
    has_lost_label: bool = False
    is_stopped: bool = False

    @property
    def owed(self):
        return [judge for judge in self.judges or [None] if judge not in self.arrived]


class Ledger:
    def __init__(self, me, *, labels_approvals):
        self.me, self.labels_approvals = me, labels_approvals
        # By case: the gateway's row, and each status and decider that it had during this step.
        self.cases, self.passed = {}, {}
        # By the id of the outbox's row: all wishes, and those that the user can still see there.
        self.wishes, self.open = {}, {}
        # By call and judge: the labels of approvals that were written, and that must be.
        self.labels = defaultdict(Counter)
        # Each call and judge that got a label of either kind, which calibration must count once.
        self.labelled = set()

    def begin_step(self, cases):
        self.cases = {case["id"]: case for case in cases}
        self.passed = {case["id"]: [(case["status"], case["decided_by"])] for case in cases}

    def add(self, row_id, wish):
        assert row_id not in self.wishes, f"{wish} took the place of another"
        # A new decision settles the case's conflict or refusal.
        self.open = {
            key: earlier
            for key, earlier in self.open.items()
            if not (earlier.is_stopped and earlier.case == wish.case)
        }
        self.wishes[row_id] = self.open[row_id] = wish

    def take_write(self, write):
        if write.target == "calibration":
            self._take_label(write)
            return
        before, judge = self.passed[write.target][-1], write.body.get("judge_was_wrong")
        asked = [
            wish
            for wish in self.open.values()
            if (wish.case, wish.status) == (write.target, write.body["status"])
            and judge in (wish.judges or [None])
            and not wish.is_stopped
        ]
        assert asked, f"nobody asked for {write}"
        # After a label with no reply, nothing more may come unless the user asks again.
        due = [
            wish
            for wish in asked
            if judge in wish.owed + wish.in_doubt and (wish.in_doubt or not wish.has_lost_label)
        ]
        if judge:
            self.labelled.add((self.cases[write.target]["source_call"], judge))
        assert due, f"doubled: {write}, for {asked}"
        seen = [
            wish for wish in due if before[0] == wish.seen[0] or before == (wish.status, self.me)
        ]
        assert seen, f"not as it was seen: {write} over {before}, for {due}"
        wish, after = seen[0], (write.body["status"], self.me)
        wish.has_lost_label = bool(judge) and not write.is_answered
        wish.in_doubt = [None] if not write.is_answered and not judge and before == after else []
        wish.arrived.append(judge)
        wish.written_over = before
        self.passed[write.target].append(after)

    def _take_label(self, write):
        call = write.body["call"]
        asked = [
            wish
            for wish in self.open.values()
            if wish.status == "approved"
            and not wish.is_stopped
            and self.cases.get(wish.case, {}).get("source_call") == call
        ]
        due = [wish for wish in asked if write.body["judge"] not in wish.labels]
        assert due, f"doubled, or not asked for: {write}, for {asked}"
        due[0].labels.append(write.body["judge"])
        self.labels[call, write.body["judge"]]["written"] += 1
        self.labelled.add((call, write.body["judge"]))

    def take_colleague(self, case):
        """A case that is put back exactly as it was hides that our write ever arrived."""
        now = (case["id"], (case["status"], case["decided_by"]))
        for wish in self.open.values():
            if (wish.case, wish.written_over) == now:
                wish.in_doubt = wish.arrived[-1:]

    def end_step(self, rows):
        """`rows` has the state of each row of the outbox, by id."""
        assert rows.keys() <= self.open.keys(), f"nobody made {rows.keys() - self.open.keys()}"
        for row_id, wish in list(self.open.items()):
            passed = self.passed.get(wish.case, [])
            if row_id not in rows:
                is_agreed = not wish.judges and wish.status in [status for status, _ in passed]
                assert is_agreed or not wish.owed, f"lost: {wish}, with the case at {passed}"
                self._owe_labels(self.open.pop(row_id), passed)
            elif rows[row_id] not in UNSENT and not wish.is_stopped:
                # Our own dismissal cannot show whether a label that failed has arrived.
                is_unknowable = wish.seen == (wish.status, self.me)
                has_reason = passed != [wish.seen] or wish.arrived or is_unknowable
                assert has_reason, f"stopped for no reason: {wish}"
                wish.is_stopped = True

    def _owe_labels(self, wish, passed):
        if self.labels_approvals and wish.status == "approved" and ("approved", self.me) in passed:
            case = self.cases[wish.case]
            for broke in case["broke"]:
                self.labels[case["source_call"], broke["judge"]]["needed"] += bool(wish.arrived)

    def check_labels(self):
        """Once nothing is unsent."""
        for key, tally in self.labels.items():
            assert tally["written"] >= tally["needed"], f"lost: a label of {key}, {tally}"
