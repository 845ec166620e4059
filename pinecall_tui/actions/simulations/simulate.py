"""One simulated call, from its wait in the queue to its verdicts."""

import itertools
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from weakref import WeakSet

from pinecall_tui import gateway, sync
from pinecall_tui.actions.calls.follow import RECONNECTING, follow_call
from pinecall_tui.actions.cases import throwaway
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.simulations.expectations import check_expectations
from pinecall_tui.actions.simulations.inbox_room import why_crowded
from pinecall_tui.actions.simulations.preflight import why_not_stop
from pinecall_tui.core.errors import AtLimit, Problem, Refused, Unreachable
from pinecall_tui.core.text import Json
from pinecall_tui.models.calls.live_call import LiveCall
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import Check, Verdict, decide
from pinecall_tui.models.wire.log import Entry
from pinecall_tui.store import inbox

WAITING, STARTING, LIVE, JUDGING, DONE, STOPPED, FAILED = (
    "waiting its turn",
    "starting",
    "live",
    "judging",
    "done",
    "stopped",
    "failed",
)
DEFAULT_TURNS, MAX_TURNS = 15, 40
START_S = 30.0
_RETRY_S = 15.0
# The gateway frees a call's place, and writes its case, a moment after the score.
_RETRY_PAUSES_S = (0.1, 0.2, 0.4, 0.8, 1.5)
_waiting: "WeakSet[Simulation]" = WeakSet()
_waiting_lock = threading.Lock()
_numbers = itertools.count()
_QUEUE_POLL_S = 0.05


@dataclass(eq=False)
class Simulation:
    """One thread runs it; any other may read it, `stop` it or `leave` it."""

    session: Session
    agent: str
    persona: str
    _: KW_ONLY
    voice: bool = False
    turns: int = DEFAULT_TURNS
    # Who plays the caller, over the persona's own.
    llm: str | None = None
    tts: str | None = None
    caller_voice: str | None = None
    # A spoken line's faults: dB under the caller, which noise, and a share from 0 to 1.
    noise_db: float | None = None
    ambience: str | None = None
    packet_loss: float | None = None
    # The user was told that the inbox is nearly full, and wants its case there all the same.
    may_fill_inbox: bool = False

    def __post_init__(self) -> None:
        # The session's environment may be switched while this plays.
        self.env = self.session.env
        self._number = next(_numbers)
        self.state = STARTING
        # Why it failed, or why it could not be stopped.
        self.problem: str | None = None
        # What delays it right now: the gateway's limit, or a dropped connection.
        self.delay: str | None = None
        self.live: LiveCall | None = None
        self.case: Case | None = None
        self.was_case_removed = False
        # What the persona expects, where the call's own score does not settle it.
        self.expectations: Check | None = None
        self.is_stopping = False
        self._on_change: Callable[[], object] = lambda: None
        self._lock = threading.Lock()
        self._woken, self._left = threading.Event(), threading.Event()

    @property
    def call_id(self) -> str | None:
        return self.live.call.id if self.live else None

    @property
    def is_finished(self) -> bool:
        return self.state in (DONE, STOPPED, FAILED)

    @property
    def is_reconnecting(self) -> bool:
        return self.delay == RECONNECTING

    @property
    def is_room_open(self) -> bool:
        """There is something to listen to."""
        live = self.live
        return bool(live and live.has("room.opened") and not (live.has_ended or self.is_finished))

    @property
    def has_broken_a_judge(self) -> bool:
        """As the gateway sees it, which then makes a case."""
        return bool(self.live and self.live.call.broken)

    @property
    def verdict(self) -> Verdict:
        if not self.is_finished:
            return Verdict(Outcome.PLAYING)
        checks = self.live.call.panel_checks if self.live else []
        if expected := self.expectations:
            checks = [*(check for check in checks if check.name != expected.name), expected]
        return self._decide(checks)

    @property
    def play_verdict(self) -> Verdict:
        """Whether the call was played properly, whatever the judges make of it."""
        return self._decide([Check("played", True)])

    def _decide(self, checks: list[Check]) -> Verdict:
        verdict = decide(checks, self.live.call.log if self.live else None)
        if verdict.outcome == Outcome.BROKEN:
            return verdict
        if self.state == FAILED:
            return Verdict(
                Outcome.UNFINISHED if self.live else Outcome.NOT_PLAYED, self.problem or ""
            )
        return Verdict(Outcome.STOPPED, "it was stopped") if self.state == STOPPED else verdict

    def run(self, on_change: Callable[[], object] = lambda: None) -> None:
        """Blocks to the end, and leaves a Problem in `problem`. `on_change` is for any thread."""
        self._on_change, ending = on_change, FAILED
        try:
            if call_id := self._place():
                self._follow(call_id)
                self._judge_expectations()
            ending = STOPPED if self.is_stopping or self._left.is_set() else DONE
        except Problem as problem:
            self.problem = str(problem)
            if isinstance(problem, Unreachable) and not self.live:
                self.problem += " It may have started all the same: look among the live calls."
        finally:
            self._set_state(ending)
            if self.live:
                _wake_queue()
        if self.has_broken_a_judge:
            self._find_case()

    def stop(self) -> None:
        """Hang up, without blocking; the verdicts still come. A Problem if this key may not."""
        with self._lock:
            live = self.live
            if self.is_stopping or self.is_finished or (live and live.has_ended):
                return
            if live and (why := why_not_stop(self.session)):
                raise Problem(why)
            self.is_stopping, self.problem = True, None
        self._woken.set()
        if live:
            self._hang_up_soon(live)

    def leave(self) -> None:
        """Stop following, so that `run` returns at once. The call itself plays on."""
        self._left.set()
        self._woken.set()

    def _set_state(self, state: str, delay: str | None = None) -> None:
        self.state, self.delay = state, delay
        self._on_change()

    def _request(self) -> Json:
        played_by = {"llm": self.llm, "tts": self.tts, "voice": self.caller_voice}
        return {
            "agent": self.agent,
            "persona": self.persona,
            "voice": self.voice,
            "turns": self.turns,
            "played_by": {name: value for name, value in played_by.items() if value} or None,
            "interferer_db": self.noise_db,
            "ambience": self.ambience,
            "packet_loss": self.packet_loss,
        }

    def _place(self) -> str | None:
        """None if it was stopped first. It is retried only when the gateway is at its limit."""
        with _waiting_lock:
            _waiting.add(self)
        try:
            return self._place_when_first()
        finally:
            with _waiting_lock:
                _waiting.discard(self)

    def _first_in_queue(self) -> "Simulation":
        with _waiting_lock:
            return min(
                (simulation for simulation in _waiting if simulation.env == self.env),
                key=lambda simulation: simulation._number,
            )

    def _place_when_first(self) -> str | None:
        while not self._is_called_off and (first := self._first_in_queue()) is not self:
            if first.state == WAITING != self.state:
                self._set_state(WAITING, first.delay)
            self._left.wait(_QUEUE_POLL_S)
        if self._is_called_off:
            return None
        client, quick_retries = self.session.home_gateway.in_env(self.env), list[float]()

        def wait(limit: AtLimit) -> bool:
            self._set_state(WAITING, limit.detail or "the gateway is at a limit")
            usual_s = max(limit.retry_after or _RETRY_S, 1.0)
            if self._woken.wait(quick_retries.pop(0) if quick_retries else usual_s):
                self._woken.clear()
                quick_retries[:] = _RETRY_PAUSES_S
            return self._is_called_off

        return gateway.limits.dial_in_turn(
            client, lambda: gateway.simulations.place_simulation(client, self._request()), wait
        )

    @property
    def _is_called_off(self) -> bool:
        return self.is_stopping or self._left.is_set()

    def _follow(self, call_id: str) -> None:
        live = LiveCall(call_id, self.env)
        with self._lock:
            self.live, was_stopped = live, self.is_stopping
        if was_stopped:
            self._hang_up_soon(live)
        self._set_state(STARTING)
        self._mark_if_crowded(call_id)

        def on_entry(entry: Entry) -> None:
            live.add(entry)
            has_started = live.has("call.started")
            self._set_state(JUDGING if live.has_ended else LIVE if has_started else STARTING)

        follow_call(
            self.session,
            call_id,
            self.env,
            on_entry,
            self._left,
            first_entry_s=START_S,
            on_reconnecting=lambda is_down: self._set_state(
                self.state, RECONNECTING if is_down else None
            ),
        )

    def _judge_expectations(self) -> None:
        """Not paid for on a call that cannot hold anyway, or that the org does not judge."""
        if not self.live or self.is_stopping or self._left.is_set():
            return
        call = self.live.call
        if self.live.is_over and self.play_verdict.outcome == Outcome.HELD and call.judgments:
            _wake_queue()
            self.expectations = check_expectations(self.session, self.agent, call)

    def _mark_if_crowded(self, call_id: str) -> None:
        """So that its case is removed later even if we are gone by then."""
        session = self.session.pinned_to(self.env)
        with suppress(Problem):
            if not self.may_fill_inbox and why_crowded(session, self.agent, 1):
                throwaway.mark(session, call_id)

    def _hang_up_soon(self, live: LiveCall) -> None:
        threading.Thread(target=self._hang_up, args=(live,), name="hang up", daemon=True).start()

    def _hang_up(self, live: LiveCall) -> None:

        while not (live.has_ended or self.is_finished):
            try:
                gateway.simulations.end_call(
                    self.session.home_gateway.in_env(self.env), live.call.id
                )
            except Problem as problem:
                # A call that is only ringing cannot be ended yet; one that is over says 409 too.
                is_early = isinstance(problem, Refused) and problem.status in (404, 409)
                if is_early or isinstance(problem, Unreachable):
                    time.sleep(0.25)
                    continue
                self.is_stopping, self.problem = False, why_not_stop(self.session) or str(problem)
                self._on_change()
            return

    def _find_case(self) -> None:
        """At the cap of waiting cases there is none."""

        with suppress(Problem):
            self.session.store.prepare()
            for pause_s in _RETRY_PAUSES_S:
                if self._left.wait(pause_s):
                    return
                sync.pull.pull_waiting(self.session.sync_context)
                if case := inbox.case_of_call(self.session.store, self.call_id or ""):
                    self._keep_or_remove(case)
                    return

    def _keep_or_remove(self, case: Case) -> None:
        session, call_id = self.session.pinned_to(self.env), self.call_id or ""
        if not self.may_fill_inbox and why_crowded(session, self.agent, 0):
            throwaway.mark(session, call_id)
            self.problem = throwaway.clear(session, call_id)
            self.was_case_removed = self.problem is None
        else:
            throwaway.unmark(session, call_id)
        self.case = None if self.was_case_removed else case
        self._on_change()


def _wake_queue() -> None:
    with _waiting_lock:
        for simulation in _waiting:
            simulation._woken.set()
