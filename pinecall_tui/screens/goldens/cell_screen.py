"""One cell of a run: its scores, its transcript, and what the model was asked."""

import functools

from textual.app import ComposeResult

from pinecall_tui import sync
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.runs.plays import Play
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.screens.calls.transcript import TranscriptPane, why_call_missing
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.documents import document
from pinecall_tui.store.runs import ASKED, PROMPT, run_by_id
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Line, Span, line, paragraphs, plain_text
from pinecall_tui.views.runs.marks import cell_span
from pinecall_tui.views.runs.model_requests import asked_lines, prompt_lines
from pinecall_tui.views.runs.page import cell_lines
from pinecall_tui.widgets.keys import bind

_TABS = ("Scores", "Transcript", "Asked")


class CellScreen(Frame):
    BINDINGS = [
        bind("cell.next-tab", "right_square_bracket", "Next tab", footer="tab", action="tab(1)"),
        # A transcript takes n and y for its turns, so these two have a second key.
        bind("cell.next-repeat", "n,r", "The next repeat", footer="next repeat"),
        bind("cell.copy", "y,Y", "Copy what this tab shows", footer="copy"),
        bind("cell.close", "escape", "Back to the matrix", footer="back", action="back"),
    ]

    def __init__(self, context: AppContext, run: Run, cell: Cell) -> None:
        super().__init__(context)
        self.run, self.cell = run, cell
        self.page = TranscriptPane(context)
        # Until the user picks a repeat, the one that tells most is shown.
        self._repeat: int | None = None
        self._fetched: set[str] = set()

    @property
    def env_in_view(self) -> str:
        return self.run.env

    def compose_panes(self) -> ComposeResult:
        yield self.page

    @property
    def tab_count(self) -> int:
        return len(_TABS)

    @property
    def play(self) -> Play | None:
        return self.cell.play_to_show if self._repeat is None else self.cell.plays[self._repeat]

    @property
    def _repeat_index(self) -> int:
        return next((at for at, play in enumerate(self.cell.plays) if play is self.play), 0)

    def applies(self, action: str) -> bool:
        return action != "next_repeat" or len(self.cell.plays) > 1

    def reload(self) -> None:
        self.run = run_by_id(self.context.store, self.run.id) or self.run
        self.cell = self.run.cells.get((self.cell.golden, self.cell.model), self.cell)
        cell, play = self.cell, self.play
        if play and play.call and play.call not in self._fetched:
            self._fetched.add(play.call)
            self.context.keep_fresh("the cell in view", functools.partial(self._fetch, play))
        caption: list[Span] = [cell_span(cell), (f"  {cell.golden}", "strong")]
        caption.append((f" · {cell.model}", "muted"))
        if play and len(cell.plays) > 1:
            words = f" · repeat {self._repeat_index + 1} of {len(cell.plays)}, {play.outcome}"
            caption.append((words, "accent"))
        self.page.set_tabs(_TABS, self.tab)
        self.page.set_caption(*caption)
        call = cached_call(self.context.store, play.call) if play else None
        if self.tab == 1 and call and not call.unreadable:
            self.page.show_call(call)
        else:
            self.page.show(self._lines(play, call), (self.tab, self._repeat))

    def _fetch(self, play: Play, sync_context: SyncContext) -> bool:

        run, call = self.run, str(play.call)
        sync.runs.pull_played_call(sync_context, call, run.env)
        if play.evidence is None:
            sync.runs.pull_evidence(sync_context, run, [call])
        if not self._why_never_asked(play) and document(sync_context.store, ASKED, call) is None:
            part = next(p for p in run.parts if any(c["call"] == call for c in p["calls"]))
            sync.pull.unless_refused(lambda: sync.runs.pull_part(sync_context, run.env, part["id"]))
        return True

    def _lines(self, play: Play | None, call: Call | None) -> list[Line]:
        if self.tab == 0:
            return cell_lines(self.run, self.cell, play, in_full=True)
        if play is None or play.call is None:
            return [line(("There is no finished call to read.", "muted"))]
        return self._asked(play, play.call, call) if self.tab == 2 else [self._why_unread(call)]

    def _asked(self, play: Play, call_id: str, call: Call | None) -> list[Line]:
        blocks = document(self.context.store, PROMPT, call_id)
        if asked := document(self.context.store, ASKED, call_id):
            return asked_lines(asked, blocks or ())
        why = self._why_never_asked(play) or (
            "This call has no saved requests: the gateway keeps none for a spoken call."
        )
        if blocks:
            return paragraphs([line((f"{why} This is its prompt.", "warn"))], prompt_lines(blocks))
        rest = line(("It has no prompt either.", "muted")) if blocks == [] else None
        return [line((why, "warn")), rest or self._why_unread(call)]

    def _why_never_asked(self, play: Play) -> str | None:
        if self.run.setup and self.run.setup.is_spoken:
            return "The gateway does not keep the requests of a spoken call."
        if all(score["passed"] for score in play.wire["scores"]):
            return "The gateway keeps the requests only of a call that broke one of its checks."
        return None

    def _why_unread(self, call: Call | None) -> Line:
        if call and call.unreadable:
            return line((call.unreadable, "warn"))
        return line((why_call_missing(self.context), "muted"))

    def action_next_repeat(self) -> None:
        self._repeat = (self._repeat_index + 1) % len(self.cell.plays)
        self.reload()

    def action_copy(self) -> None:
        self.context.copy(plain_text(self.page.lines), f"the {_TABS[self.tab]} tab")
