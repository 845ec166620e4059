"""`U`: the decisions and labels that the gateway does not have, each with retry and discard."""

from textual.app import ComposeResult

from pinecall_tui.actions.judges.label_queue import discard_label, retry_label
from pinecall_tui.models.cases.decisions import CONFLICT, Decision
from pinecall_tui.models.judges.labels import Label
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases.decide import decision_notice
from pinecall_tui.screens.cases.preview import show_case
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.store import inbox
from pinecall_tui.views.cases.outbox import (
    COLUMNS,
    LEGEND,
    SETTLED,
    OutboxRow,
    decision_row,
    label_notice,
    label_row,
)
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.table import Table


class OutboxScreen(Frame):
    BINDINGS = [
        bind("outbox.overrule", "O", "Overrule the colleague who decided first", footer="overrule"),
        bind("outbox.retry", "r", "Send it again", footer="retry"),
        bind("outbox.discard", "x", "Discard the decision or the label", footer="discard"),
        bind("outbox.close", "escape", "Back", footer="back", action="back"),
    ]
    SHOWS_BOTH = True
    LEGEND = LEGEND

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = Table[OutboxRow](self.reload, classes="list")
        self.page = TranscriptPane(context, classes="detail")
        self.page.can_keep = False

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    @property
    def item(self) -> Decision | Label | None:
        row = self.rows.selected
        return row.item if row and row.state != SETTLED else None

    def reload(self) -> None:
        rows = [*map(self._row_of, self.context.inbox.decisions)]
        rows += map(label_row, self.context.pending_labels)
        self.rows.set_title(f"Not on the gateway: {len(rows)}")
        if (selected := self.rows.selected) and selected.key not in {row.key for row in rows}:
            # It stays under the cursor, so that the next key cannot hit another.
            rows.append(selected._replace(state=SETTLED))
        rows.sort(key=lambda row: (row.item.is_unsent, row.key))
        empty = [line(("Every decision and label has arrived.", "good"))]
        self.rows.show_rows(rows, COLUMNS, lambda row: row.key, empty=empty)
        self._preview()
        self.paint_bars()

    def _row_of(self, decision: Decision) -> OutboxRow:
        case = inbox.case_by_id(self.context.store, decision.case_id)
        return decision_row(decision, case.opening_line if case else decision.case_id)

    def _preview(self) -> None:
        row = self.rows.selected
        if row is None or isinstance(row.item, Label):
            self.page.set_title("")
            self.page.show([label_notice(self.item)] if isinstance(self.item, Label) else [])
        elif case := inbox.case_by_id(self.context.store, row.item.case_id):
            show_case(self.context, self.page, case)
        else:
            self.page.set_title("")
            self.page.show([decision_notice(self.context, row.item)])

    def applies(self, action: str) -> bool:
        item = self.item
        if action in ("overrule", "retry"):
            return item is not None and (item.state == CONFLICT) == (action == "overrule")
        return action != "outbox" and (action != "discard" or item is not None)

    def action_overrule(self) -> None:
        self.action_retry()

    def action_retry(self) -> None:
        if (item := self.item) is None:
            return
        if isinstance(item, Label):
            retry_label(self.context.store, item)
            self.context.with_sync(lambda sync: sync.note_label(item.id))
        else:
            self.context.decision_queue.retry(item)
            self.context.with_sync(lambda sync: sync.nudge("waiting"))
        if not item.is_unsent:
            self.rows.rows = ()
        self.context.say("It will be sent as soon as it can be.", "good")
        self._changed()

    def action_discard(self) -> None:
        if isinstance(item := self.item, Label):
            discard_label(self.context.store, item)
            self.context.say("Discarded. The label was never sent.")
        elif item:
            self.context.decision_queue.discard(item)
            self.context.say("Discarded. The case stays as the gateway has it.")
        self.rows.rows = ()
        self._changed()

    def _changed(self) -> None:
        self.context.read_labels()
        self.context.decided()
