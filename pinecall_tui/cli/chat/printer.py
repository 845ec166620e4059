"""Printing a chat as it grows, also while the user is at the prompt."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from pinecall_tui.actions.chat.chat_session import ChatSession
from pinecall_tui.actions.chat.conversation import Conversation, Phase
from pinecall_tui.cli import output
from pinecall_tui.views.calls.growing import GrowingTranscript
from pinecall_tui.views.chat import (
    CALLER_GUTTER,
    ending_lines,
    heading_lines,
    not_carried_lines,
    restart_lines,
)
from pinecall_tui.views.lines import BLANK, Line, line, warning_line, width_of

_PROMPT = "".join(text for text, _ in CALLER_GUTTER)[:-2] + "> "
_TICK_S = 0.1
_WORDS_SHOWN = 60


class Printer:
    """The main thread prints, except while it is at the prompt: then the chat's threads do."""

    def __init__(self, chat: ChatSession, stream: TextIO | None) -> None:
        """With no stream, only progress is shown."""
        self._chat, self.stream = chat, stream
        chat.on_change = self._on_change
        # No call will follow this one.
        self.is_last = not sys.stdin.isatty()
        self._changed, self._lock = threading.Event(), threading.Lock()
        self._is_at_prompt, self._is_first = False, True
        self._shown: Conversation | None = None
        self._printed: set[object] = set()
        self._transcript = GrowingTranscript()

    def wait_for_turn(self) -> None:
        """Until the user may type, or the call is over."""
        conversation = self._chat.conversation
        while True:
            self._changed.clear()
            is_due = conversation.is_waiting_for_user or conversation.is_over.is_set()
            self._print(self._new_lines())
            if is_due:
                output.end_progress()
                return
            in_flight = conversation.live.in_flight
            words = in_flight[-1].text[-_WORDS_SHOWN:] if in_flight else None
            output.progress(words or conversation.doing.capitalize())
            self._changed.wait(_TICK_S)

    @contextmanager
    def prompting(self) -> Iterator[str]:
        with self._lock:
            self._print(self._new_lines())
            self._is_at_prompt = True
        try:
            yield _PROMPT
        finally:
            with self._lock:
                self._is_at_prompt = False

    def print_help(self) -> None:
        if said := self._chat.opening.next_line:
            output.note(f"The caller said next (↑ brings it up): {said}")
        output.note("Type the caller's lines. Ctrl+D hangs up, and gets the verdicts.")

    def clear_prompt(self) -> None:
        output.erase_rows(self.stream, 0)

    def erase_typed(self, text: str) -> None:
        """The transcript shows the line again, once the call has it."""
        output.erase_rows(self.stream, 1 + (width_of(_PROMPT + text) - 1) // output.columns())

    def _on_change(self) -> None:
        self._changed.set()
        with self._lock:
            if self._is_at_prompt and (lines := self._new_lines()) and self.stream:
                self.clear_prompt()
                self._print(lines)
                typed = getattr(sys.modules.get("readline"), "get_line_buffer", str)()
                # After a line is entered, the buffer keeps it until the next key.
                self.stream.write(_PROMPT + ("" if typed.endswith("\n") else typed))
                self.stream.flush()

    def _new_lines(self) -> list[Line]:
        conversation, lines = self._chat.conversation, list[Line]()
        if conversation is not self._shown:
            self._is_first = self._shown is None
            lines += [] if self._is_first else [BLANK]
            self._shown, self._printed = conversation, set()
            self._transcript = GrowingTranscript()
        is_over = conversation.is_over.is_set()
        # By then the agent has said which fields of the opening state it took.
        has_opened = conversation.has_spoken or conversation.phase == Phase.LISTENING
        if has_opened:
            lines += self._once("heading", self._heading(conversation))
            lines += self._transcript.new_lines(conversation.call.entries, is_finished=is_over)
        if is_over:
            lines += self._once("ending", self._ending(conversation))
        if restart := self._chat.restart:
            lines += self._once(restart, restart_lines(conversation.opening.agent, restart))
        is_settled = is_over and (restart is None or restart.is_ready)
        is_failed_start = self._is_first and not conversation.has_spoken
        if is_settled and conversation.lines and not (self.is_last or is_failed_start):
            hint = "Enter says the same lines again, and a new line starts a new call."
            lines += self._once(("hint", restart), [line((hint, "muted"))])
        return lines

    def _once(self, name: object, lines: list[Line]) -> list[Line]:
        is_new = name not in self._printed
        self._printed.add(name)
        return lines if is_new else []

    def _heading(self, conversation: Conversation) -> list[Line]:
        warning, lost = conversation.warning, not_carried_lines(conversation.not_carried)
        return [*heading_lines(conversation.opening, conversation.process, warning), *lost, BLANK]

    def _ending(self, conversation: Conversation) -> list[Line]:
        if not conversation.has_spoken:
            # At the end, the verb reports it as its error.
            is_told = conversation.problem and not (self.is_last or self._is_first)
            return [warning_line(conversation.problem or "")] if is_told else []
        return [BLANK, *ending_lines(conversation.call, conversation.verdict)]

    def _print(self, lines: list[Line]) -> None:
        if lines and self.stream:
            output.print_lines(lines, self.stream)
