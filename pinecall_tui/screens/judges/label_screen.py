"""A judge's calls, one at a time. What the judge said shows only once the user has answered."""

from collections.abc import Sequence

from textual.app import ComposeResult

from pinecall_tui.actions.judges.label_queue import LabelQueue
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.judges.labels import current_judgment, verdict_word, without_verdicts
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.calls.transcript import happening_lines
from pinecall_tui.views.judges.labels import labelled_lines, reveal_line, sending_lines
from pinecall_tui.views.judges.report import question_lines
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page


class LabelScreen(Frame):
    DEFAULT_CSS = """
    LabelScreen > #panes > #question { height: 7; }
    LabelScreen.-wide > #panes > #question { width: 2fr; height: 1fr; }
    LabelScreen.-wide > #panes > #labelled { width: 3fr; }
    """
    BINDINGS = [
        bind("label.held", "h", "The call held", footer="held"),
        bind("label.broken", "b", "The call broke", footer="broken"),
        bind("label.skip", "s", "Skip it: you cannot tell, or it does not apply", footer="skip"),
        bind("label.undo", "u", "Undo the last label", footer="undo"),
        bind("label.more", "m", "Find more calls to label", footer="more calls"),
        bind("label.close", "escape", "Back to the judge", footer="back", action="back"),
    ]
    LEGEND = (
        line("The judge agreed with your last label", gutter=[("= ", "good")]),
        line("It disagreed", gutter=[("≠ ", "warn")]),
        line("Labels that wait out their undo delay, or for the gateway", gutter=[("↑ ", "warn")]),
    )

    def __init__(self, context: AppContext, queue: LabelQueue, calls: Sequence[str] = ()) -> None:
        """With `calls`, those are shown in place of a batch."""
        super().__init__(context)
        self.queue, self._named = queue, calls
        if calls:
            queue.clear()
        self.question = Page(id="question", classes="list")
        self.page = TranscriptPane(context, id="labelled", classes="detail")
        self.page.can_keep = False
        # With its verdicts, which the pane never gets.
        self.call: Call | None = None
        self._last: list[Line] = []
        self._is_finding = False
        self._why_none: str | None = None

    @property
    def env_in_view(self) -> str:
        return self.queue.session.env

    @property
    def first_pane(self) -> TranscriptPane:
        return self.page

    def compose_panes(self) -> ComposeResult:
        yield self.question
        yield self.page

    def on_mount(self) -> None:
        if self.queue.next_call() is None:
            self._find(self._named)

    def _find(self, named: Sequence[str] = ()) -> None:
        queue, name = self.queue, self.queue.judge.name

        def end(calls: Sequence[str], why_none: str) -> None:
            queue.take(calls)
            self._is_finding, self._why_none = False, None if calls else why_none
            if self.is_attached:
                self.reload()

        none = (
            f"No recent {self.env_in_view} call of {queue.agent} is left that {name} has held or "
            "broken, as it is worded now."
        )
        doing = f"Finding calls for {name}"
        if doing in self.context.tasks:
            self._why_none = "An earlier search is still under way. Try again when it ends."
            return
        self._is_finding = True
        self.context.work(
            doing,
            lambda: queue.fill(named),
            lambda calls: end(calls, none),
            catching(Problem, lambda problem: end((), str(problem))),
        )

    def reload(self) -> None:
        queue, labelled = self.queue, self.queue.labelled
        had_call, self.call = self.call is not None, queue.next_call()
        if had_call != (self.call is not None):
            self.refresh_bindings()
        self.question.set_title(f"Label calls for {queue.judge.name}")
        self.question.set_caption((f"{len(labelled.pairs)} labelled", "muted"))
        sending = sending_lines(labelled.labels) if self.call else []
        self.question.show(paragraphs([*self._last, *sending], question_lines(queue.judge)))
        if self.call:
            # No id and no date: the calls that broke are rarer, and so older.
            self.page.set_title("Did this call hold?")
            self.page.set_caption((f"{count(queue.left, 'call')} left", "muted"))
            blind = without_verdicts(self.call)
            self.page.show_call(blind, lines=happening_lines(blind))
        else:
            self.page.set_title("")
            self.page.set_caption()
            self.page.show(paragraphs([self._end_line()], labelled_lines(labelled)))
        self.paint_bars()

    def _end_line(self) -> Line:
        if self._is_finding:
            return line(("Reading calls. The gateway audits each read, under your name.", "muted"))
        return line((self._why_none, "warn") if self._why_none else "That was the last call.")

    def applies(self, action: str) -> bool:
        if action == "more":
            return self.call is None
        return action not in ("held", "broken", "skip") or self.call is not None

    def why_not(self, action: str) -> str | None:
        if action == "more" and self._is_finding:
            return "The calls are on their way."
        return "There is nothing to undo." if action == "undo" and not self.queue.can_undo else None

    def _label(self, *, held: bool) -> None:
        if call := self.call:
            label = self.queue.label(call, held=held)
            self.context.with_sync(lambda live: live.note_label(label.id))
            self.context.read_labels()
            reveal = reveal_line(label, current_judgment(call, self.queue.judge))
            self._last = [Line((("Previous call. ", "muted"), *reveal.spans), reveal.gutter)]
            self.context.message = None
            self.reload()

    def action_held(self) -> None:
        self._label(held=True)

    def action_broken(self) -> None:
        self._label(held=False)

    def action_skip(self) -> None:
        if self.call:
            self.queue.skip(self.call)
            self._last = []
            self.reload()

    def action_undo(self) -> None:
        label, was_sent = self.queue.undo()
        self.context.read_labels()
        self._last = []
        if was_sent:
            word = verdict_word(label.held)
            self.context.say(
                f"Already sent as {word}. That stays until you label it again.", "warn"
            )
        else:
            self.context.say("Undone: 1 label, never sent.", "good")
        self.reload()

    def action_more(self) -> None:
        self._find()
        self.reload()
