"""A live call whose log is read in the background while the user looks at it."""

import threading
from collections.abc import Callable

from pinecall_tui.actions.calls.background import run_in_background
from pinecall_tui.actions.calls.follow import follow_call
from pinecall_tui.actions.session import Session
from pinecall_tui.models.calls.live_call import LiveCall
from pinecall_tui.models.wire.log import Entry


class CallWatcher:
    """It starts at once. `on_change` is called on its thread, and `done` has any error."""

    def __init__(
        self, session: Session, call_id: str, env: str, on_change: Callable[[], object]
    ) -> None:
        self.live, self._stop = LiveCall(call_id, env), threading.Event()

        def on_entry(entry: Entry) -> None:
            if self.live.add(entry):
                on_change()

        self.done = run_in_background(
            "watch call", lambda: follow_call(session, call_id, env, on_entry, self._stop)
        )

    def stop(self) -> None:
        self._stop.set()
