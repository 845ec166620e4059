"""`kill -9` in the middle of a sync or of a flush, and what must be true after it."""

import os
import random
import shutil
import signal
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from pinecall_tui.actions.cases.decision_queue import DecisionQueue
from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.store import inbox, outbox
from tests.support.decisions.ledger import counted_labels
from tests.support.decisions.witness import Witness
from tests.support.forks import open_forks
from tests.support.sessions import files_containing, session_at
from tests.support.waiting import until

KINDS = ("flush", "first_sync", "rebuild", "erasure")
DECIDED = 3
DOOMED = "zyxwvut"


class Kills:
    """Each kind of work has a method that sets it up, and says what the gateway must be sent."""

    def __init__(self, org, witness, forks, session):
        self.org, self.witness, self.forks = org, witness, forks
        self.session, self.store = session, session.store
        self._points, self._labelled = {}, set()

    def flush(self):
        decision_queue, wanted = DecisionQueue(InboxView(self.session)), []
        for at, case in enumerate(
            sorted(inbox.all_cases(self.store), key=lambda case: case.id)[:DECIDED]
        ):
            verdict = Verdict(APPROVED if case.status == PENDING else PENDING)
            if at == 1 and case.status != DISMISSED:
                verdict = Verdict(DISMISSED, case.judges)
            decision_queue.decide([case], verdict)
            if case.source_call:
                self._labelled.update((case.source_call, judge) for judge in verdict.wrong_judges)
            wanted.append((case.id, verdict.status, *verdict.wrong_judges))
        return wanted

    def first_sync(self):
        for folder in (self.store.cache_folder, self.store.data_folder):
            shutil.rmtree(folder, ignore_errors=True)
        return []

    def rebuild(self):
        wanted = self.flush()
        self.store.close()
        self.store.cache.path.write_bytes(b"not a database" * 500)
        return wanted

    def erasure(self):
        golden = {"name": "doomed", "turns": [{"say": DOOMED}]}
        case = self.org.api()("PUT", "/v1/agents/front-desk/cases/doomed", {"golden": golden})
        self._sync()
        assert files_containing(self.store, DOOMED)
        self.org.api()("DELETE", f"/v1/evals/cases/{case['id']}")
        return []

    def _sync(self, codes=(0,)):
        run = self.forks.run("sync")
        assert run.code in codes, run.err + run.out
        return run.points

    def work_of(self, kind):
        """The points from the first write to the last, learnt from a run that is left alone."""
        if kind not in self._points:
            getattr(self, kind)()
            self.store.close()
            points = self._sync()
            word = "outbox" if kind == "flush" else " "
            writes = [at for at, point in enumerate(points) if word in point]
            self._points[kind] = range(writes[0], writes[-1])
        return self._points[kind]

    def kill(self, kind, chance):
        """The last point that the run had passed."""
        kill_at = chance.choice(self.work_of(kind))
        self.witness.writes.clear()
        wanted = getattr(self, kind)()
        self.store.close()
        run = self.forks.run("sync", kill_at=kill_at, after_s=chance.uniform(0, 0.003))
        assert run.code == -signal.SIGKILL, f"it ended before point {kill_at}: {run}"
        until(lambda: self.witness.is_idle)
        check_integrity(self.store)
        self._sync(codes=(0, 1))
        # The kill may have taken a label's reply, and then the user settles it.
        doubts = [decision for decision in outbox.decisions(self.store) if decision.is_in_doubt]
        for doubt in doubts:
            DecisionQueue(InboxView(self.session)).retry(doubt)
            self._sync()
        sent = [
            (write.target, write.body["status"], *filter(None, [write.body.get("judge_was_wrong")]))
            for write in self.witness.writes
        ]
        assert sent == wanted + wanted[1:2] * len(doubts), f"killed at {run.points[-5:]}"
        assert counted_labels(self.org) == len(self._labelled), f"killed at {run.points[-5:]}"
        assert [case.wire for case in inbox.all_cases(self.store)] == self.org.cases()
        assert outbox.decisions(self.store) == []
        check_integrity(self.store)
        self.store.close()
        assert files_containing(self.store, DOOMED) == [], f"killed at {run.points[-5:]}"
        return run.points[-1]


def check_integrity(store):
    """On a copy, so that recovering from the log is left to the next run."""
    for database in (store.cache, store.state):
        with tempfile.TemporaryDirectory() as folder:
            for path in database.path.parent.glob(f"{database.path.name}*"):
                shutil.copy(path, folder)
            copy = Path(folder, database.path.name)
            if copy.exists() and not copy.read_bytes().startswith(b"not a database"):
                with closing(sqlite3.connect(copy)) as connection:
                    assert connection.execute("pragma integrity_check").fetchall() == [("ok",)]


def play(org, *, seed, kinds, cases):
    """One kill for each of `kinds`. It yields where each landed, once all has been checked."""
    chance = random.Random(seed)
    org.case()
    org.copy_cases(cases - 1)
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, PINECALL_TUI_HOME=home, PINECALL_HOME=home),
        closing(Witness(org.url)) as witness,
        open_forks(witness.url, org.admin) as forks,
        closing(session_at(witness.url, org.admin)) as session,
    ):
        kills = Kills(org, witness, forks, session)
        kills.work_of("first_sync")
        for kind in kinds:
            yield kind, kills.kill(kind, chance)
