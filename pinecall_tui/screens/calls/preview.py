"""The call under the cursor. The gateway records each read, so it waits until the cursor stops."""

from concurrent.futures import Future

from textual.timer import Timer

from pinecall_tui import sync
from pinecall_tui.actions.calls.watch import CallWatcher
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.screens.calls.speaker import sound_of
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases.preview import why_not_fetched
from pinecall_tui.screens.frame.context import AppContext, post
from pinecall_tui.store.calls import cached_call
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views import about
from pinecall_tui.views.calls.rows import heading_lines
from pinecall_tui.views.calls.transcript import detailed_lines, verdict_line
from pinecall_tui.views.lines import line, paragraphs

REST_S = 0.25


class CallPreview:
    def __init__(self, context: AppContext) -> None:
        self.context = context
        self.page = TranscriptPane(context, id="call", classes="detail")
        self.page.placeholder = about.CALLS
        # The screen's own key also knows a call that has a case.
        self.page.can_keep = False
        self.row: CallRow | None = None
        self._timer: Timer | None = None
        self._is_read_wanted = self._is_paint_posted = self._is_listening = False
        self._asked: tuple[str, object] | None = None
        self._watcher: CallWatcher | None = None
        context.at_stop(self.leave)

    def show(self, row: CallRow | None) -> None:
        if (row and row.id) != (self.row and self.row.id):
            self.leave()
            if row and self.context.session.config.prefetch_calls:
                self._timer = self.context.app.set_timer(REST_S, self.read)
        self.row = row
        if self._is_read_wanted:
            self.read()
        self._paint()

    def leave(self) -> None:
        if self._watcher:
            self._watcher.stop()
        self._stop_listening()
        if self._timer:
            self._timer.stop()
        self.row = self._watcher = self._asked = self._timer = None
        self._is_read_wanted = False

    def read(self) -> None:
        """Follow a live call; read a finished one unless the cache has all of it."""
        self._is_read_wanted = True
        if (row := self.row) is None:
            return
        if row.is_live and self._watcher is None and self.context.status.state == events.LIVE:
            self._watch(row)
        asked = (row.id, row.wire.get("last_seq"))
        if not row.is_live and asked != self._asked and self._is_behind(row):
            self._asked = asked
            self.context.keep_fresh(
                "the listed call", lambda sync_context: _pull(sync_context, row)
            )

    def why_not_listen(self) -> str | None:
        call = self.page.call
        if call is None:
            return f"The call is not read yet. Press {key_name('list.open', 'enter')} to read it."
        if not call.is_spoken:
            return "This call is written, so there is nothing to hear."
        return self.context.session.identity.lacks("supervise")

    def toggle_listening(self, row: CallRow) -> None:
        if self._is_listening:
            self._stop_listening()
            self.context.say("Stopped listening.")
        else:
            self._is_listening = True
            self.context.say("Joining the call to listen, until the cursor leaves it.")
            sound_of(self.context).speaker.listen(row.id, row.env, self._warn_soon)

    def _warn_soon(self, problem: str) -> None:
        post(self.context.app, lambda: self.context.say(problem, "warn"))

    def _stop_listening(self) -> None:
        if self._is_listening:
            self._is_listening = False
            sound_of(self.context).speaker.stop_listening()

    def _is_behind(self, row: CallRow) -> bool:
        call = cached_call(self.context.store, row.id)
        return not (call and call.entries and _last_seq(call) >= (row.wire.get("last_seq") or 0))

    def _watch(self, row: CallRow) -> None:
        def finished(done: Future[Call]) -> None:
            post(self.context.app, done.result)
            self.context.reload_soon()

        self._watcher = CallWatcher(self.context.session, row.id, row.env, self._paint_soon)
        self._watcher.done.add_done_callback(finished)

    def _paint_soon(self) -> None:
        if not self._is_paint_posted:
            self._is_paint_posted = True
            post(self.context.app, self._paint)

    def _paint(self) -> None:
        self._is_paint_posted = False
        row, live = self.row, self._watcher.live if self._watcher else None
        self.page.set_title(row.id if row else "")
        if row is None:
            self.page.show([])
            return
        call = cached_call(self.context.store, row.id) or Call(row.id, row.env)
        if live and live.last_seq > _last_seq(call):
            call = live.call
        head = heading_lines(call, row)
        if not call.entries:
            why = call.unreadable or why_not_fetched(self.context)
            self.page.show(paragraphs(head, [line((why, "muted"))]), row.id)
            return
        head += [verdict_line(judgment) for judgment in call.broken]
        lines = detailed_lines(call, live.in_flight if live else ())
        self.page.show_call(call, head=head, lines=lines, follows_end=live is not None)


def _last_seq(call: Call) -> int:
    return int(call.entries[-1]["seq"]) if call.entries else 0


def _pull(sync_context: SyncContext, row: CallRow) -> bool:

    return bool(sync.pull.pull_call(sync_context, row.id, row.env))
