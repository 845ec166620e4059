"""A transcript printed as its call goes on: each line once, when it can no longer change."""

import math
from collections.abc import Sequence

from pinecall_tui.models.calls.call import AGENT, CALLER, TOOL, Call
from pinecall_tui.models.wire.log import Entry
from pinecall_tui.views.calls.transcript import happening_lines
from pinecall_tui.views.lines import Line


class GrowingTranscript:
    """It reads only the entries that are new or still waiting, however long the call is."""

    def __init__(self) -> None:
        self._entries_read = 0
        self._waiting: list[Entry] = []
        self._last_spoken_seq = 0
        self._has_ended = False

    def new_lines(self, entries: Sequence[Entry], *, is_finished: bool = False) -> list[Line]:
        """Given the log so far. A tool waits for its result, and speech never waits for a tool."""
        fresh = entries[self._entries_read :]
        self._entries_read += len(fresh)
        self._has_ended |= any(entry.get("type") == "call.ended" for entry in fresh)
        part = Call("", "", [*self._waiting, *fresh])
        lines = happening_lines(part)
        if is_finished or self._has_ended:
            self._waiting = []
            return lines
        spoken = [moment.seq for moment in part.moments if moment.kind in (AGENT, CALLER)]
        self._last_spoken_seq = max([self._last_spoken_seq, *spoken])
        running = {m.seq for m in part.moments if m.kind == TOOL and m.result is None}
        wait_from = min((seq for seq in running if seq > self._last_spoken_seq), default=math.inf)

        def must_wait(seq: int | None) -> bool:
            return seq in running or (seq or 0) >= wait_from

        self._waiting = [entry for entry in part.entries if must_wait(entry.get("seq"))]
        return [shown for shown in lines if not must_wait(shown.seq)]
