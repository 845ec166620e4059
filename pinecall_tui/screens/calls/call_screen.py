"""Any call on a screen of its own: its verdicts, its transcript and its recording."""

from textual.app import ComposeResult

from pinecall_tui import sync
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.links import Link, links_of_call
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.targets import CallTarget
from pinecall_tui.screens import editor, share
from pinecall_tui.screens.calls.transcript import TranscriptPane, why_call_missing
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.share.key import MARKDOWN_KEY
from pinecall_tui.store import inbox
from pinecall_tui.store.calls import cached_call
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.calls.transcript import verdict_line
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.keys import bind

_UNFINISHED_S = 2.0


class CallScreen(Frame):
    BINDINGS = [
        bind("call.edit", "e,E", "Make a golden of it, in the editor", footer="golden"),
        bind("call.close", "escape", "Back", footer="back", action="back"),
        MARKDOWN_KEY,
    ]

    def __init__(self, context: AppContext, call_id: str, env: str) -> None:
        super().__init__(context)
        self.call_id, self.env = call_id, env
        self.page = TranscriptPane(context)
        self._pull_name = f"the opened call {call_id}"
        self._was_live = False
        # The verdicts come a little after the summary, or never.
        self._reads_for_score = 10

    @property
    def env_in_view(self) -> str:
        return self.env

    def links(self) -> list[Link]:
        case = inbox.case_of_call(self.context.store, self.call_id)
        return links_of_call(case.agent, self.env, case.judges, case) if case else []

    def compose_panes(self) -> ComposeResult:
        yield self.page

    def on_mount(self) -> None:
        self.context.keep_fresh(self._pull_name, self._read, _UNFINISHED_S)

    def action_edit(self) -> None:
        editor.start.open_editor(self.context, CallTarget(self.call_id, self.env))

    def on_unmount(self) -> None:
        self.context.with_sync(lambda live: live.drop(self._pull_name))

    def _read(self, sync_context: SyncContext) -> bool:
        """Poll only while the call is live, since the gateway records each read."""
        cached = cached_call(sync_context.store, self.call_id)
        if cached and (cached.unreadable or cached.last("call.score") is not None):
            return False
        if cached and cached.last("call.summary") is not None:
            if not self._reads_for_score:
                return False
            self._reads_for_score -= 1
        return sync.pull.pull_call(sync_context, self.call_id, self.env) != cached

    def action_markdown(self) -> None:
        share.dialog.offer_call(self.context, self.call_id, self.env)

    def reload(self) -> None:
        self.page.set_title(self.call_id)
        self.page.set_caption((self.env, "muted"))
        call = cached_call(self.context.store, self.call_id)
        if call is None:
            self.page.show([line((why_call_missing(self.context), "muted"))])
        elif call.unreadable:
            self.page.show([line((call.unreadable, "warn"))])
        else:
            self.show_call(call)

    def show_call(self, call: Call) -> None:
        self._was_live |= call.last("call.ended") is None
        self.page.show_call(
            call,
            head=[verdict_line(judgment) for judgment in call.broken],
            tail=[
                verdict_line(judgment)
                for judgment in call.judgments
                if judgment.verdict != Outcome.BROKEN
            ],
            follows_end=self._was_live,
        )
