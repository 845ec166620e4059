"""`U`: the decisions that the gateway does not have, each with retry and discard."""

from textual.app import ComposeResult

from pinecall_tui.models.decisions import CONFLICT, REFUSED, Decision
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases.decide import decision_notice
from pinecall_tui.screens.cases.preview import show_case
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.store import inbox
from pinecall_tui.views.lines import Span, fit, line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.rows import RowList

_MARKS: dict[str, Span] = {CONFLICT: ("! conflict ", "bad"), REFUSED: ("! refused  ", "bad")}


class OutboxScreen(Frame):
    BINDINGS = [
        bind("outbox.overrule", "O", "Overrule the colleague who decided first", footer="overrule"),
        bind("outbox.retry", "r", "Send it again", footer="retry"),
        bind("outbox.discard", "x", "Discard the decision", footer="discard"),
        bind("outbox.close", "escape", "Back", footer="back", action="back"),
    ]
    SHOWS_BOTH = True

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = RowList(self.reload, classes="list")
        self.page = TranscriptPane(context, classes="detail")
        self.page.can_keep = False
        self._shown: list[Decision] = []
        # The row that was under the cursor has gone, so the next key must not hit another.
        self._is_gone = False

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    @property
    def decision(self) -> Decision | None:
        return self.rows.at_cursor(self._shown)

    def reload(self) -> None:
        selected, by_id = (
            self.decision,
            {decision.id: decision for decision in self.context.inbox.decisions},
        )
        self._is_gone = selected is not None and selected.id not in by_id
        if selected and self._is_gone:
            by_id[selected.id] = selected
        self._shown = sorted(by_id.values(), key=lambda decision: (decision.is_unsent, decision.id))
        cursor = next(
            (
                index
                for index, decision in enumerate(self._shown)
                if selected and decision.id == selected.id
            ),
            None,
        )
        self.rows.set_title(f"Not on the gateway: {len(self.context.inbox.decisions)}")
        self.rows.show(
            len(self._shown),
            self._row,
            cursor=cursor,
            empty=[line(("Every decision has arrived.", "good"))],
        )
        self._preview()
        self.paint_bars()

    def _row(self, index: int, width: int) -> list[Span]:
        decision = self._shown[index]
        case = inbox.case_by_id(self.context.store, decision.case_id)
        mark = _MARKS.get(decision.state, ("↑ unsent   ", "warn"))
        if decision.has_failed:
            mark = ("↑ failing  ", "bad")
        if decision.is_in_doubt:
            mark = ("! in doubt ", "bad")
        if self._is_gone and decision is self.decision:
            mark = ("✓ settled  ", "good")
        return [
            mark,
            (fit(decision.verdict.words, 10), "plain"),
            (f" {case.opening_line if case else decision.case_id}", "muted"),
        ]

    def _preview(self) -> None:
        decision = self.decision
        if decision and (case := inbox.case_by_id(self.context.store, decision.case_id)):
            show_case(self.context, self.page, case)
        else:
            self.page.set_title("")
            self.page.show([decision_notice(self.context, decision)] if decision else [])

    def applies(self, action: str) -> bool:
        decision = None if self._is_gone else self.decision
        if action in ("overrule", "retry"):
            return decision is not None and (decision.state == CONFLICT) == (action == "overrule")
        return action != "outbox" and (action != "discard" or decision is not None)

    def action_overrule(self) -> None:
        self.action_retry()

    def action_retry(self) -> None:
        if decision := self.decision:
            self.context.decision_queue.retry(decision)
            if not decision.is_unsent:
                self._shown = []
            self.context.with_sync(lambda sync: sync.nudge("waiting"))
            self.context.say("It will be sent as soon as it can be.", "good")
            self.context.decided()

    def action_discard(self) -> None:
        if decision := self.decision:
            self.context.decision_queue.discard(decision)
            self._shown = []
            self.context.say("Discarded. The case stays as the gateway has it.")
            self.context.decided()
