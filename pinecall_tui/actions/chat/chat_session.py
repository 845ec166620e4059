"""A chat with one agent: one call after another, with the agent restarted on each save."""

import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.chat.conversation import LEFT_FOR_LATER, Conversation, Phase
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.chat import Opening, Restart
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.project.sources import is_program
from pinecall_tui.project.watch import watch_project


class ChatSession:
    """One thread drives it. `on_change` is called on any."""

    def __init__(self, pool: AgentPool, opening: Opening) -> None:
        self._pool, self.opening = pool, opening
        self.on_change: Callable[[], object] = lambda: None
        # The latest call. The first is not placed until `start`.
        self.conversation = self._conversation_of(opening.lines)
        # What became of the last save, until the next call.
        self.restart: Restart | None = None
        self._earlier: list[Conversation] = []
        self._stop_watching = threading.Event()

    def start(self) -> None:
        self.conversation.start()

    def say(self, text: str) -> None:
        """After a call has ended, this starts the next one, from the same opening."""
        if self.conversation.is_open:
            self.conversation.say(text)
        else:
            self._call_with([*self.opening.lines, text])

    def say_again(self) -> None:
        if not self.conversation.lines:
            raise Problem("Nothing has been said yet. Type a line first.")
        self._call_with(self.conversation.lines)

    def start_over(self, opening: Opening) -> None:
        self.opening = opening
        self._call_with(opening.lines)

    def watch_saves(self) -> None:
        """Until `leave`. An agent that runs elsewhere is not ours to restart."""
        self._stop_watching.set()
        stop = self._stop_watching = threading.Event()
        threading.Thread(target=self._watch, args=[stop], name="chat saves", daemon=True).start()

    def leave(self) -> None:
        """Hang up. The call is still judged, and its case removed, in the background."""
        self._stop_watching.set()
        self.conversation.hang_up()

    def close(self, timeout_s: float) -> list[str]:
        """Leave, and wait until no case can be left. Sentences for the user, if one may be."""
        self.leave()
        deadline, left = time.monotonic() + timeout_s, []
        for conversation in (*self._earlier, self.conversation):
            # One that has said nothing may still be starting the agent.
            if conversation.has_spoken or conversation.call.id:
                is_over = conversation.is_over.wait(max(deadline - time.monotonic(), 0))
                is_late = conversation.has_spoken and not is_over
                left.append(LEFT_FOR_LATER if is_late else conversation.leftover)
        return list(dict.fromkeys(filter(None, left)))

    def _conversation_of(self, lines: Iterable[str]) -> Conversation:
        return Conversation(self._pool, self.opening, lines, self._changed)

    def _changed(self) -> None:
        self.on_change()

    def _call_with(self, lines: Iterable[str]) -> None:
        self.conversation.hang_up()
        earlier = (*self._earlier, self.conversation)
        self._earlier = [old for old in earlier if old.leftover or not old.is_over.is_set()]
        self.conversation, self.restart = self._conversation_of(lines), None
        self.conversation.start()

    def _watch(self, stop: threading.Event) -> None:
        agent = self.opening.agent
        if not self._pool.starts_here(agent):
            return
        file = self._pool.options.file
        with watch_project(self._pool.session.project, agent, filter(None, [file]), stop) as saves:
            for save in saves:
                if save.has_code and any(map(self._is_the_users, save.paths)):
                    self._restart_agent()

    def _is_the_users(self, path: Path) -> bool:
        """A data file that changes while the agent works is taken for the agent's own."""
        if is_program(path):
            return True
        conversation = self.conversation
        is_quiet = conversation.is_waiting_for_user or conversation.is_over.is_set()
        try:
            return is_quiet and path.stat().st_mtime > conversation.last_heard_at
        except OSError:
            return False

    def _restart_agent(self) -> None:
        conversation, agent = self.conversation, self.opening.agent
        local = self._pool.agents.get((agent, SANDBOX))
        # A call that was placed since the save has the new code, or is starting it.
        if conversation.phase == Phase.STARTING or (local and local.is_current):
            return
        conversation.hang_up()
        self.restart = Restart()
        self.on_change()
        try:
            self._pool.process_for(agent, SANDBOX)
            restart = Restart(is_done=True)
        except Problem as problem:
            restart = Restart(is_done=True, problem=str(problem))
        if self.conversation is conversation:
            self.restart = restart
            self.on_change()
