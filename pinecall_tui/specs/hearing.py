"""Listening to the agent: its greeting, then each of its turns, up to where the turn ends."""

import threading
import time
from dataclasses import dataclass

from pinecall_tui.core.text import one_line
from pinecall_tui.gateway.chat import Chat
from pinecall_tui.models.calls import call as calls
from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.specs.spec import ToolUse
from pinecall_tui.models.wire.log import Entry, EntryData

POLL_S = 0.05
# Nothing says that there is no greeting, so silence is taken to mean that.
_QUIET_S = 0.4
# The same, while the agent's process has yet to give the call its prompt and tools.
_UNSET_QUIET_S = 2.0
_SET_UP = ("tools.changed", "state.changed")
# A spec's timeout is for a turn: opening the call may take longer.
_LEAST_OPENING_S = 15.0
_MOST_DETAIL = 300
_ADVICE = "Look for a slow tool, or raise the spec's `timeout`."


class Ended(Exception):
    """The spec is over, with this outcome."""

    def __init__(self, outcome: str, summary: str) -> None:
        super().__init__(summary)
        self.outcome, self.summary = outcome, summary


@dataclass(frozen=True)
class Heard:
    words: str = ""
    tools: tuple[ToolUse, ...] = ()
    has_hung_up: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.words or self.tools)


def check_stop(stop: threading.Event) -> None:
    if stop.is_set():
        raise Ended(specs.STOPPED, "Stopped before a verdict.")


class Listener:
    """Where the agent gives nothing to judge, it raises Ended; `heard` has what came until then."""

    def __init__(
        self, chat: Chat, timeout_s: float, stop: threading.Event, *, advice: str = _ADVICE
    ) -> None:
        """`advice` is the next step after a silence."""
        self._chat, self._timeout_s, self._stop, self._advice = chat, timeout_s, stop, advice
        self._entries: list[Entry] = []

    @property
    def heard(self) -> Heard:
        moments = calls.moments_of(self._entries)
        words = (moment.text.strip() for moment in moments if moment.kind == calls.AGENT)
        tools = tuple(_tool_of(moment) for moment in moments if moment.kind == calls.TOOL)
        # In writing, no `call.ended` follows the model's hang-up; a later line drops the socket.
        has_left = any(tool.is_hang_up for tool in tools)
        return Heard(
            " ".join(filter(None, words)), tools, has_left or self._chat.ending is not None
        )

    def hear_greeting(self) -> Heard:
        limit_s = max(self._timeout_s, _LEAST_OPENING_S)
        deadline = time.monotonic() + limit_s
        while self._chat.ending is None and time.monotonic() < deadline:
            is_set_up = any(entry["type"] in _SET_UP for entry in self._entries)
            if not self._read(_QUIET_S if is_set_up else _UNSET_QUIET_S) and self._is_listening():
                break
        self._check_line()
        if self._chat.ending is None and not self._is_listening():
            raise self._silence(f"The agent did not finish its greeting in {limit_s:g} s.")
        return self.heard

    def hear_reply(self, said: str) -> Heard:
        self._entries = []
        self._chat.say(said)
        deadline = time.monotonic() + self._timeout_s
        while not self._is_turn_over():
            if not self._read(deadline - time.monotonic()):
                self._check_line()
                raise self._silence(f"The agent did not finish a reply in {self._timeout_s:g} s.")
        # Why a turn had no words, a failed model or a hang-up, may be told just after it.
        while not self.heard.words and self._chat.ending is None and time.monotonic() < deadline:
            if not self._read(_QUIET_S):
                break
        self._check_line()
        if (heard := self.heard).is_empty and not heard.has_hung_up:
            raise self._outage() or Ended(
                specs.EMPTY_REPLY,
                "The agent ended its turn with no words and no tool call. Check its prompt.",
            )
        return heard

    def _read(self, within_s: float) -> bool:
        deadline = time.monotonic() + within_s
        while (left := deadline - time.monotonic()) > 0:
            check_stop(self._stop)
            if entry := self._chat.next_entry(min(left, POLL_S)):
                if not entry.get("ephemeral") or entry["type"] != "agent.transcript":
                    self._entries.append(entry)
                return True
        return False

    def _data_of(self, entry_type: str) -> list[EntryData]:
        return [entry.get("data") or {} for entry in self._entries if entry["type"] == entry_type]

    def _is_listening(self) -> bool:
        states = [data.get("state") for data in self._data_of("agent.state")]
        return states[-1:] == ["listening"]

    def _is_turn_over(self) -> bool:
        """Not at the first `turn.agent`: a tool's confirm line makes two of them."""
        if self._chat.ending is not None:
            return True
        types = [entry["type"] for entry in self._entries]
        return "turn.user" in types and types[-1] == "agent.state" and self._is_listening()

    def _check_line(self) -> None:
        """Raise for what is not the agent's doing."""
        if outage := self._outage(is_final=True):
            raise outage
        if (ending := self._chat.ending) is None:
            return
        reason = str(ending.get("reason") or "no reason given")
        if reason == calls.STOPPED_REASON:
            raise Ended(specs.STOPPED, "A supervisor ended the call before a verdict.")
        if reason not in ("agent_hung_up", "transferred") and ending.get("ended_by") != "agent":
            raise self._outage() or Ended(
                specs.NOT_CONNECTED,
                f"The gateway ended the call ({one_line(reason).replace('_', ' ')}). "
                "Check the agent's process and the org's quotas, then try again.",
            )

    def _outage(self, *, is_final: bool = False) -> Ended | None:
        """A failure that is tried again explains a silence, but does not invalidate a reply."""
        for error in reversed(self._data_of("error")):
            code = str(error.get("code"))
            is_failure = code.startswith("component_") and not (
                is_final and error.get("recoverable")
            )
            # After a timeout, the gateway apologises in the agent's place.
            if is_failure or code == "llm_timeout":
                detail = one_line(str(error.get("message") or code))[:_MOST_DETAIL].rstrip(".")
                return Ended(
                    specs.MODEL_OUTAGE,
                    f"The agent's model failed: {detail}. "
                    "Check its provider and key on the gateway, then try again.",
                )
        return None

    def _silence(self, cause: str) -> Ended:
        self._chat.check_connection()
        return self._outage() or Ended(specs.AGENT_SILENT, f"{cause} {self._advice}")


def _tool_of(moment: calls.Moment) -> ToolUse:
    name, arguments = str(moment.data.get("name")), moment.data.get("arguments") or {}
    return ToolUse(name, arguments, moment.result, moment.has_failed)
