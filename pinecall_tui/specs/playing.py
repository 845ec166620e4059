"""One play of a spec: the judge and the agent take turns until there is an outcome."""

import datetime
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import replace
from typing import Any, NoReturn

from pinecall_tui.core.errors import Problem, Unreachable
from pinecall_tui.core.text import count, one_line
from pinecall_tui.gateway.chat import Chat
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.specs.spec import Spec, SpecResult, Turn
from pinecall_tui.specs import briefing
from pinecall_tui.specs.free_line import open_chat_in_turn
from pinecall_tui.specs.hearing import POLL_S, Ended, Heard, Listener, check_stop
from pinecall_tui.specs.judges import Judge, JudgeProblem, JudgeReply, open_judge

_MOST_QUOTED = 200


class Play:
    def __init__(
        self,
        spec: Spec,
        opening: SpecResult,
        on_change: Callable[[SpecResult], object],
        stop: threading.Event,
    ) -> None:
        self.result = opening
        self._spec, self._on_change, self._stop = spec, on_change, stop
        self._began = time.monotonic()
        self.is_offline = False

    def run(self, gateway: Gateway, app: str, judge_timeout_s: float) -> None:
        """Leaves the ending in `result`. The judge comes first: with no key, no call is placed."""
        instructions = briefing.instructions_for(self._spec, datetime.date.today())
        try:
            check_stop(self._stop)
            with (
                closing(open_judge(self.result.judge, instructions, judge_timeout_s)) as judge,
                open_chat_in_turn(gateway, self._spec.agent, app, self._stop, self._wait) as chat,
            ):
                self._show(call=chat.call, summary="")
                self._converse(judge, chat)
        except Ended as ended:
            self.end(ended.outcome, ended.summary)
        except JudgeProblem as problem:
            self.end(problem.outcome, str(problem))
        except Problem as problem:
            self.is_offline = isinstance(problem, Unreachable)
            self.end(specs.NOT_CONNECTED, str(problem))

    def end(self, outcome: str, summary: str) -> None:
        self._set(outcome=outcome, summary=summary)

    def _wait(self) -> None:
        self._began = time.monotonic()
        self._show(summary=specs.WAITING_FOR_LINE)

    def _set(self, **changes: Any) -> None:
        self.result = replace(self.result, seconds=time.monotonic() - self._began, **changes)

    def _show(self, **changes: Any) -> None:
        self._set(**changes)
        self._on_change(self.result)

    def _converse(self, judge: Judge, chat: Chat) -> NoReturn:
        listener = Listener(chat, self._spec.timeout_s, self._stop)
        try:
            heard = listener.hear_greeting()
        finally:
            self._set(call=chat.call, greeting=listener.heard.words)
        self._show()
        while not heard.has_hung_up and len(self.result.turns) < self._spec.max_turns:
            heard = self._take_turn(listener, self._next_line(judge, heard))
        if heard.has_hung_up:
            self._next_line(judge, heard, briefing.AFTER_HANG_UP)
            raise Ended(specs.HUNG_UP, "The agent hung up before the workflow was finished.")
        self._next_line(judge, heard, briefing.AT_LIMIT)
        raise Ended(
            specs.OUT_OF_TURNS,
            f"The judge had no verdict after {count(self._spec.max_turns, 'turn')}. "
            "Raise `judge.maxTurns`, or shorten the workflow.",
        )

    def _take_turn(self, listener: Listener, said: str) -> Heard:
        before = self.result.turns
        self._show(turns=(*before, Turn(said)))
        try:
            heard = listener.hear_reply(said)
        finally:
            so_far = listener.heard
            self._set(turns=(*before, Turn(said, so_far.words, so_far.tools)))
        self._show()
        return heard

    def _next_line(self, judge: Judge, heard: Heard, note: str = "") -> str:
        """The caller's next words. A verdict, or the lack of one, ends the spec instead."""
        reply = self._ask_for_tool(judge, briefing.report_of(heard, note))
        if reply.verdict and not self._has_answer() and not heard.has_hung_up:
            reply = self._ask_for_tool(judge, briefing.TOO_EARLY)
        if reply.verdict:
            raise self._ending_of(*reply.verdict, heard)
        return reply.line or ""

    def _ask_for_tool(self, judge: Judge, text: str) -> JudgeReply:
        if (first := self._ask(judge, text)).is_usable:
            return first
        if (second := self._ask(judge, briefing.USE_A_TOOL)).is_usable:
            return second
        raise Ended(
            specs.NO_VERDICT,
            f"The judge {_lapse_of(first)}, and gave no line or verdict when asked again. "
            "Choose another model with --judge.",
        )

    def _has_answer(self) -> bool:
        return any(turn.reply or turn.tools for turn in self.result.turns)

    def _ending_of(self, has_passed: bool, words: str, heard: Heard) -> Ended:
        if not self._has_answer():
            # A hang-up in place of an answer is no pass, whatever the greeting was.
            if heard.has_hung_up and (self.result.turns or not self.result.greeting):
                return Ended(specs.HUNG_UP, "The agent hung up without answering.")
            if not self.result.greeting:
                return Ended(
                    specs.EARLY_VERDICT,
                    "The judge gave its verdict twice before the agent had said anything. "
                    "Start the workflow with a line to say, or choose another model with --judge.",
                )
            if has_passed and briefing.has_lines_to_say(self._spec.workflow):
                return Ended(
                    specs.EARLY_VERDICT,
                    "The judge passed the agent without saying any of the workflow's lines. "
                    "Choose another model with --judge. To check the greeting alone, start "
                    "every step with Verify, PASS or FAIL.",
                )
            notice = "The verdict rests on the greeting alone: the judge said nothing to the agent."
            self._set(notices=(*self.result.notices, notice))
        return Ended(specs.PASSED if has_passed else specs.FAILED, words)

    def _ask(self, judge: Judge, text: str) -> JudgeReply:
        """On a thread of its own, so that a stop does not wait for a slow model."""
        answer: Future[JudgeReply] = Future()

        def ask() -> None:
            try:
                answer.set_result(judge.reply_to(text))
            except Exception as error:
                answer.set_exception(error)

        check_stop(self._stop)
        threading.Thread(target=ask, name="judge", daemon=True).start()
        while not wait([answer], POLL_S).done:
            check_stop(self._stop)
        reply = answer.result()
        self._set(tokens=self.result.tokens + reply.tokens)
        if reply.refusal:
            raise Ended(
                specs.JUDGE_REFUSED,
                "The judge refused, or its provider's filter cut its answer "
                f"({one_line(reply.refusal)[:_MOST_QUOTED]}). "
                "Reword the workflow, or choose another model with --judge.",
            )
        return reply


def _lapse_of(reply: JudgeReply) -> str:
    if reply.is_malformed:
        return "made a tool call that cannot be read"
    if reply.is_cut_short:
        return "was cut short"
    if not (text := one_line(reply.text)):
        return "wrote nothing"
    return f"wrote text in place of a tool call (“{text[:_MOST_QUOTED]}”)"
