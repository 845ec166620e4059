"""One call of a chat, on a thread of its own: from starting the agent to removing its case.

It is always in the sandbox, and names no contact, so the gateway recalls and remembers nothing.
"""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from enum import StrEnum
from functools import partial

from pinecall_tui import gateway
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.follow import follow_call
from pinecall_tui.actions.cases import throwaway
from pinecall_tui.core.errors import Problem, StoreProblem
from pinecall_tui.gateway.chat import Chat
from pinecall_tui.models.calls.call import CALLER, Call
from pinecall_tui.models.calls.live_call import LiveCall
from pinecall_tui.models.chat import Opening, dropped_fields
from pinecall_tui.models.identity import SANDBOX, Identity
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.verdict import Verdict
from pinecall_tui.models.wire.log import Entry
from pinecall_tui.specs.free_line import open_chat_in_turn
from pinecall_tui.specs.hearing import Ended, Heard, Listener
from pinecall_tui.store import tombstones
from pinecall_tui.store.files import Store

TURN_S = 120.0
LEFT_FOR_LATER = "The chat may have left a case in the inbox. The next chat or `sync` removes it."
_POLL_S = 0.03


class Phase(StrEnum):
    STARTING = "starting the agent"
    QUEUED = "waiting for a free line"
    CALLING = "calling"
    LISTENING = "your turn"
    ANSWERING = "the agent is answering"
    JUDGING = "the judges are reading it"
    OVER = "ended"


def why_not_chat(identity: Identity) -> str | None:
    """Without `evals`, we could not remove the case that a chat may leave."""
    return identity.barred_from(SANDBOX) or identity.lacks("talk") or identity.lacks("evals")


def is_erased(store: Store, opening: Opening) -> bool:
    kinds = (tombstones.CALL, tombstones.CASE)
    return any(tombstones.among(store, kind, opening.quotes) for kind in kinds if opening.quotes)


class Conversation:
    """Any thread may use it, and `on_change` is called on its own."""

    def __init__(
        self,
        pool: AgentPool,
        opening: Opening,
        lines: Iterable[str],
        on_change: Callable[[], object],
    ) -> None:
        self._pool, self._on_change = pool, on_change
        self._session = pool.session.pinned_to(SANDBOX)
        self.opening = opening
        # All that the user has asked to say, in order.
        self.lines = tuple(lines)
        self.live = LiveCall("", SANDBOX)
        self.phase = Phase.STARTING
        self.process: AgentProcess | None = None
        # Why the call could not be placed, or could not go on.
        self.problem: str | None = None
        # Set when its case may still be in the inbox.
        self.leftover: str | None = None
        self.last_heard_at = 0.0
        self.is_over = threading.Event()
        self._sent = 0
        self._takes_no_more = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="chat", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def call(self) -> Call:
        return self.live.call

    @property
    def is_open(self) -> bool:
        return not self._takes_no_more

    @property
    def is_waiting_for_user(self) -> bool:
        return self.is_open and self._sent == len(self.lines) and self.phase == Phase.LISTENING

    @property
    def doing(self) -> Phase:
        """A line that was just typed counts as being answered."""
        is_busy = self.phase == Phase.LISTENING and not self.is_waiting_for_user
        return (Phase.ANSWERING if self.unsaid else Phase.JUDGING) if is_busy else self.phase

    @property
    def has_spoken(self) -> bool:
        return self._sent > 0

    @property
    def unsaid(self) -> tuple[str, ...]:
        """The lines that the call's log does not have, or not yet."""
        return self.lines[sum(moment.kind == CALLER for moment in self.call.moments) :]

    @property
    def not_carried(self) -> list[str]:
        return [*self.opening.not_carried, *dropped_fields(self.opening, self.call)]

    @property
    def warning(self) -> str | None:
        process = self.process
        return self._pool.not_yours_warning(self.opening.agent, process) if process else None

    @property
    def verdict(self) -> Verdict:
        """Once it is over. Judges that held a call which we had to cut short prove nothing."""
        verdict = self.call.verdict
        if self.problem and verdict.outcome != Outcome.BROKEN:
            return Verdict(Outcome.ERROR, self.problem)
        return verdict if self.has_spoken else Verdict(Outcome.NO_ANSWER, "nothing was said")

    def say(self, text: str) -> None:
        """It is said once the agent has answered the lines before it."""
        self.lines = (*self.lines, text)

    def finish(self) -> None:
        """Hang up when every line has its answer."""
        self._takes_no_more = True
        if not self.lines:
            self._stop.set()

    def hang_up(self) -> None:
        """Now, whatever is still to be said."""
        self._takes_no_more = True
        self._stop.set()

    def _run(self) -> None:
        try:
            with ExitStack() as in_use:
                self._place_call(in_use)
                if self.has_spoken:
                    self._await_verdicts(in_use)
        finally:
            self._takes_no_more, self.phase = True, Phase.OVER
            self.is_over.set()
            self._on_change()

    def _place_call(self, in_use: ExitStack) -> None:
        session, opening = self._session, self.opening
        try:
            if why := why_not_chat(session.identity):
                raise Problem(why)
            if is_erased(session.store, opening):
                raise Problem("The call that this chat came from was erased. Start a new chat.")
            self.process = self._pool.process_for(opening.agent, SANDBOX)
            in_use.enter_context(self._pool.using(self.process))
            self._become(Phase.CALLING)
            with open_chat_in_turn(
                session.gateway,
                opening.agent,
                self.process.app,
                self._stop,
                lambda: self._become(Phase.QUEUED),
                opening.state,
            ) as chat:
                chat.on_entry = self._add
                try:
                    self._talk(chat)
                finally:
                    self._takes_no_more = True
        except Ended as ending:
            if ending.outcome != specs.STOPPED:
                self.problem = ending.summary
        except Problem as problem:
            self.problem = str(problem)

    def _talk(self, chat: Chat) -> None:
        listener = Listener(chat, TURN_S, self._stop, advice="Look for a slow tool.")
        heard = _hear(listener.hear_greeting, listener)
        while not heard.has_hung_up and (text := self._next_line(chat)) is not None:
            # Before the first line, since a call in which nobody spoke leaves no case.
            throwaway.mark(self._session, self.call.id)
            self._become(Phase.ANSWERING)
            self._sent += 1
            heard = _hear(partial(listener.hear_reply, text), listener)

    def _next_line(self, chat: Chat) -> str | None:
        """None when the call is to end. Meanwhile the agent may still speak, or hang up."""
        while not (self._stop.is_set() or chat.ending is not None):
            # Read first: a line that is added just before `finish` must not be missed.
            is_last = self._takes_no_more
            if self._sent < len(self.lines):
                return self.lines[self._sent]
            if is_last:
                break
            self._become(Phase.LISTENING)
            chat.next_entry(_POLL_S)
        return None

    def _await_verdicts(self, in_use: ExitStack) -> None:
        """The socket closes before the score, so the rest is read from the call's log."""

        def add(entry: Entry) -> None:
            self._add(entry)
            if entry["type"] == "call.summary":
                in_use.close()  # The agent's last hook has run, so it may be restarted.

        session, call_id = self._session, self.call.id
        self._become(Phase.JUDGING)
        try:
            gateway.accounts.whoami(session.gateway)  # Following would retry for minutes.
            follow_call(session, call_id, SANDBOX, add, threading.Event())
        except Problem as problem:
            self.problem, self.leftover = self.problem or str(problem), LEFT_FOR_LATER
            return
        in_use.close()
        self.leftover = throwaway.clear(session, call_id)

    def _add(self, entry: Entry) -> None:
        if not self.call.id:
            self.live = LiveCall(entry.get("call") or "", SANDBOX)
            with suppress(StoreProblem):  # then nothing of it is cached either
                if self.call.id:
                    tombstones.add_copy(self._session.store, self.opening.quotes, self.call.id)
        if self.live.add(entry):
            self.last_heard_at = time.time()
            self._on_change()

    def _become(self, phase: Phase) -> None:
        if phase != self.phase:
            self.phase = phase
            self._on_change()


def _hear(listen: Callable[[], Heard], listener: Listener) -> Heard:
    """An empty reply or a failed model would end a spec. Here it shows, and the user goes on."""
    try:
        return listen()
    except Ended as ending:
        if ending.outcome not in (specs.EMPTY_REPLY, specs.MODEL_OUTAGE):
            raise
        return listener.heard
