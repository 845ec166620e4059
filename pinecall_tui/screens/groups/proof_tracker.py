"""A group's proof in the app. It outlives its screen, so that it can be left running."""

import statistics
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from pinecall_tui import actions
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.proofs.evidence import Stage
from pinecall_tui.models.proofs.proof import IN_NEITHER, Proof
from pinecall_tui.models.proofs.rule import default_max_plays
from pinecall_tui.models.proofs.words import Controls
from pinecall_tui.screens.frame.context import AppContext, catching, in_thread, post
from pinecall_tui.store.proofs import latest_proof
from pinecall_tui.store.runs import list_summaries
from pinecall_tui.sync import events
from pinecall_tui.views.groups.proof import verdict_span
from pinecall_tui.views.lines import Span

if TYPE_CHECKING:
    from pinecall_tui.actions.groups.prove import ProofRequest

# While a proof is in view. Each check reads the project's files and the settings.
CHECK_EVERY_S = 4
_RUNS_PRICED = 5


class ProofTracker:
    def __init__(self, context: AppContext, group: Group) -> None:
        self._context, self.group = context, group
        # A kept one is here only once it is known whether it is out of date.
        self.proof: Proof | None = None
        # Why the last asking played nothing.
        self.problem: str | None = None
        self.is_running = self.is_shown = self._is_checking = False
        # The screen puts the user's own keys here.
        self.controls = Controls.of_keys("v", "o")
        self._stop = threading.Event()
        # A check that began before the last of these has an old answer.
        self._changed_at = 0.0
        context.at_stop(self.stop)

    @property
    def is_proven(self) -> bool:
        return not self.is_running and self.proof is not None and self.proof.is_proven

    @property
    def state(self) -> Span | None:
        if self.is_running:
            return ("◌ Proving", "accent")
        if self.problem:
            return ("? Could not be proven", "warn")
        return verdict_span(self.proof) if self.proof else None

    @property
    def usd_a_play(self) -> float | None:
        """In the agent's last few runs."""
        runs = list_summaries(self._context.store, SANDBOX, self.group.agent, limit=_RUNS_PRICED)
        costs = [usd for run in runs for usd in run.costs.values()]
        return statistics.fmean(costs) if costs else None

    @property
    def request(self) -> "ProofRequest":
        """With the options that the kept proof had, which a shell may have chosen."""
        if (kept := self.proof) is None:
            return actions.groups.prove.ProofRequest(self.group.id)
        # The default follows the group as it grows.
        cap = None if kept.max_plays == default_max_plays(len(kept.cases)) else kept.max_plays
        return actions.groups.prove.ProofRequest(
            self.group.id, kept.base, kept.before_version, cap, kept.min_held, kept.repeat
        )

    def start(self, request: "ProofRequest") -> None:
        context, kept, stop = self._context, self.proof, threading.Event()

        def show(proof: Proof) -> None:
            # The kept plays stay in view until the sides have started, and they are read again.
            if proof.stage != Stage.STARTING or kept is None or kept.out_of_date:
                self.proof = proof
                context.reload_soon()

        def work() -> Proof:
            return actions.groups.prove.prove(
                context.pool, request, lambda now: post(context.app, lambda: show(now)), stop
            )

        context.work(f"Proving {self._label}", work, self._end, catching(Problem, self._refuse))
        self.is_running, self.problem, self._stop = True, None, stop
        self._changed_at = time.monotonic()

    def stop(self) -> None:
        self._stop.set()

    @property
    def _label(self) -> str:
        return f"{self.group.judge} on {self.group.agent}"

    def _end(self, proof: Proof) -> None:
        if proof.fix == IN_NEITHER:
            step = replace(proof, controls=self.controls).next_step
            self._refuse(Problem(step if proof.why_no_base else " ".join([*proof.notes, step])))
        else:
            self._finish(proof, None)

    def _refuse(self, problem: Problem) -> None:
        self._finish(None, str(problem))
        self.check()

    def _finish(self, proof: Proof | None, problem: str | None) -> None:
        self.proof, self.problem, self.is_running = proof, problem, False
        self._changed_at = time.monotonic()
        self._context.reload()
        if not self.is_shown and (state := self.state):
            self._context.say(
                (
                    f"{state[0]}: {self._label}. {key_name('groups.prove', 'v')} on its group "
                    "shows it."
                ),
                state[1],
            )

    def check(self) -> None:
        """Read the kept proof again, and whether either side has changed since."""
        if self.is_running or self._is_checking:
            return
        self._is_checking, began_at = True, time.monotonic()

        def done(kept: Proof | None) -> None:
            self._is_checking = False
            self._take(kept, began_at)

        in_thread(self._context.app, self._read, done, catching(Problem, lambda _: done(None)))

    def once_checked(self, then: Callable[[], object]) -> None:
        """For what must not act on a proof that went out of date a moment ago."""
        began_at = time.monotonic()

        def done(kept: Proof | None) -> None:
            self._take(kept, began_at)
            then()

        self._context.work("Checking that the proof is up to date", self._read, done)

    def _read(self) -> Proof | None:
        if latest_proof(self._context.store, *self.group.ids) is None:
            return None  # without importing all that plays a proof
        is_offline = self._context.status.state == events.OFFLINE
        return actions.groups.prove.kept_proof(
            self._context.session, *self.group.ids, offline=is_offline
        )

    def _take(self, kept: Proof | None, began_at: float) -> None:
        if self.is_running or began_at < self._changed_at:
            return
        self._changed_at = began_at
        if kept and (own := self.proof) and own.asked_at == kept.asked_at:
            kept = replace(kept, notes=own.notes, interruption=own.interruption)
        if kept != self.proof:
            self.proof = kept
            self._context.reload_soon()
