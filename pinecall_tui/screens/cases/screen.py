"""The inbox: every agent's cases, and a decision in one look and one key."""

from collections.abc import Callable, Sequence
from typing import Any

from textual.app import ComposeResult

from pinecall_tui import actions
from pinecall_tui.actions.cases.inbox import MOST_HITS
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import command, count
from pinecall_tui.models.cases.case import (
    APPROVED,
    DISMISSED,
    PENDING,
    STATUS_NAMES,
    STATUSES,
    Case,
)
from pinecall_tui.models.cases.decisions import PAST_TENSE, Verdict
from pinecall_tui.models.filters import BadFilter
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.links import Link, links_of_case
from pinecall_tui.models.query import NO_CASES, Query, parse_query
from pinecall_tui.models.targets import CasesTarget, CaseTarget, GroupTarget
from pinecall_tui.screens import editor, goldens, share
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases import decide
from pinecall_tui.screens.cases.case_table import CaseTable
from pinecall_tui.screens.cases.cursor import CaseCursor, Place
from pinecall_tui.screens.cases.judge_wrong import ask_about_cases
from pinecall_tui.screens.cases.keep_and_pull import keep_as_case, pull
from pinecall_tui.screens.cases.not_kept_tab import NotKeptTab, is_found
from pinecall_tui.screens.cases.preview import fetch_call, show_case
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.share.key import MARKDOWN_KEY
from pinecall_tui.screens.today.banner import TodayBanner
from pinecall_tui.store import documents
from pinecall_tui.sync import events
from pinecall_tui.views import about
from pinecall_tui.views.cases.rows import LEGEND, empty_list_lines
from pinecall_tui.views.lines import Line, Span, line, warning_line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.table import Table

_NOT_KEPT_TAB = len(STATUSES)
_STATUS_OF_ACTION = {
    "approve": APPROVED,
    "discard": DISMISSED,
    "judge_was_wrong": DISMISSED,
    "reopen": PENDING,
}


class CasesScreen(Frame):
    BINDINGS = [
        bind("cases.approve", "a", "Approve: play it every night", footer="approve"),
        bind(
            "cases.dismiss", "d", "Dismiss: not worth keeping", footer="dismiss", action="discard"
        ),
        bind(
            "cases.judge-was-wrong", "w", "Dismiss: the judge was wrong", footer="judge was wrong"
        ),
        bind("cases.run", "r", "Run it: play the case again", footer="run it", action="run_case"),
        bind("cases.next-step", "f", "Do the next step towards its group's fix", footer="fix"),
        bind("cases.reopen", "o", "Reopen: move it back to Waiting", footer="reopen"),
        bind("cases.keep", "K", "Keep this call as a case", footer="keep as a case"),
        bind("cases.undo", "u", "Undo the last decision", footer="undo"),
        bind("cases.listen", "l", "Listen to the cited turn", footer="listen"),
        bind("cases.replay", "D", "The call beside its replay", footer="diff"),
        bind("cases.mark", "space", "Mark, to decide many at once", footer="mark"),
        bind("cases.mark-all", "asterisk", "Mark every case in view"),
        bind("cases.pull", "p", "Pull it into the repository as a golden", footer="pull"),
        bind("cases.edit", "e,E", "Edit its turns and checks", footer="edit"),
        bind("cases.shrink", "S", "Shrink it to the lines that matter", footer="shrink"),
        bind("cases.step-in", "t", "Step in: chat on from the cited turn", footer="step in"),
        MARKDOWN_KEY,
        bind("cases.copy", "y", "Copy the case's name", footer="copy"),
        bind("cases.copy-command", "Y", "Copy the command that plays the case"),
    ]
    SHOWS_BOTH = True
    SEARCH_HINT = 'words, "a phrase", judge:, since:7d, version:, agent:, source:, env:, group:'
    LEGEND = LEGEND

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.inbox = context.inbox
        self.cursor = CaseCursor(context.inbox)
        self.rows: Table[Any] = Table(
            self._moved,
            self._opened,
            on_sort=self._sorted,
            id="cases",
            classes="list",
        )
        self.page = TranscriptPane(context, id="preview", classes="detail")
        self.page.placeholder = about.CASES
        self.page.can_keep, self.page.hint = (
            False,
            (f"{key_name('cases.listen', 'l')} plays the cited turn"),
        )
        self.not_kept = NotKeptTab(context, self.rows, self.page)
        self.table = CaseTable(context, self.rows, self.cursor, self._replays_changed)
        self.replays = self.table.replays
        self.banner = TodayBanner(context)
        self.filter = Query()
        self._bad_filter: str | None = None
        # The name of a case to open on, as soon as the cache has it.
        self.case_to_open: str | None = None
        self._has_not_kept_tab = False

    def compose_banner(self) -> ComposeResult:
        yield self.banner

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    @property
    def status(self) -> str | None:
        return STATUSES[self.tab] if self.tab < _NOT_KEPT_TAB else None

    @property
    def tab_count(self) -> int:
        return len(STATUSES) + self._has_not_kept_tab

    def _replays_changed(self) -> None:
        self._paint()
        self.paint_bars()

    def on_screen_resume(self) -> None:
        self.replays.watch_settings()

    def reload(self) -> None:
        self.replays.refresh()
        self.table.unseen.refresh()
        self.banner.reload()
        if self.case_to_open:
            self._open_by_name(self.case_to_open)
        if self.status:
            self.cursor.follow(self.status, self.filter)
        self._paint()

    def _select(self, near: Place | None = None) -> None:
        if self.status:
            self.cursor.select(self.status, self.filter, near)
        self._paint()

    def _moved(self) -> None:
        self.case_to_open = None
        if self.status is None:
            self._paint()
        elif self.cursor.is_stale:
            self._select(self.cursor.place_at(self.rows.cursor))
        else:
            self.cursor.move(self.rows.cursor)
            self.table.note_seen()
            self._preview()

    def _sorted(self) -> None:
        """The cursor goes to the top, where the new order starts."""
        if self.status:
            self.cursor.order = self.table.order
        self._select()

    def show_tab(self, index: int) -> None:
        self.tab, self.case_to_open, self.cursor.marked = index, None, {}
        self.rows.cursor = 0
        self._select()
        self.paint_bars()

    def searched(self) -> None:
        # A mark that a search hides would be decided unseen.
        self.cursor.marked = {}
        try:
            self.filter, self._bad_filter = parse_query(self.search_text), None
        except BadFilter as problem:
            self.filter, self._bad_filter = NO_CASES, str(problem)
        self._select(None if self.filter else self.cursor.place)

    def scope_changed(self) -> None:
        self.show_tab(self.tab)

    def reveal(self, case_id: str) -> None:
        """Put the cursor on a case, in whichever tab it is."""
        case, seq = self.inbox.case_by_id(case_id), self.inbox.seq_of(case_id)
        if case and seq is not None and case.status in STATUSES:
            self.show_agent(case.agent)
            self.tab = STATUSES.index(case.status)
            self.cursor.select(case.status, self.filter, (seq, case))
            if self.cursor.seq != seq:
                self.clear_search()
                self.cursor.select(case.status, self.filter, (seq, case))

    def links(self) -> list[Link]:
        case = self.cursor.seen if self.status else None
        return links_of_case(case, self.session.identity.environments) if case else []

    def check_target(self, target: CaseTarget | CasesTarget) -> None:
        self.inbox.refresh()
        if isinstance(target, CaseTarget) and self.inbox.case_by_id(target.id) is None:
            raise Problem("That case is not here: it is not synced yet, or it was forgotten.")

    def show_target(self, target: CaseTarget | CasesTarget) -> None:
        if isinstance(target, CaseTarget):
            # Marks left from before would take the decision that is meant for this case.
            self.case_to_open, self.cursor.marked = None, {}
            self.reveal(target.id)
        else:
            self.show_tab(STATUSES.index(target.status) if target.status in STATUSES else 0)
            self.set_search(target.search)

    def bookmark(self) -> Callable[[], object]:
        restore_list, place = super().bookmark(), self.cursor.place

        def restore() -> None:
            restore_list()
            self.cursor.marked = {}
            self._select(place)

        return self.restore_when_shown or restore

    def _open_by_name(self, name: str) -> None:
        if found := actions.cases.find.cached_cases_named(self.session, name):
            self.case_to_open = None
            self.reveal(found[0].id)
        elif self.context.status.state != events.SYNCING:
            self.context.say(
                (f"No case is named {name}. {key_name('app.search', '/')} searches for it."), "warn"
            )

    def _paint(self) -> None:
        waiting, not_kept = self.inbox.waiting_by_agent(), self.inbox.not_kept()
        self._has_not_kept_tab = bool(not_kept or self._agent_at_cap() or self.status is None)
        not_kept = [call for call in not_kept if is_found(call, self.filter)]
        tabs = [
            f"{STATUS_NAMES[status]} {self._count_label(status, waiting)}" for status in STATUSES
        ]
        self.rows.set_tabs(tabs + [f"Not kept {len(not_kept)}"] * self._has_not_kept_tab, self.tab)
        self.rows.set_caption(*self._caption(waiting))
        if self.status is None:
            self.not_kept.show(not_kept, is_searched=bool(self.filter), bad_filter=self._bad_filter)
            return
        self.table.show(self.status, [] if self.cursor.seqs else self._empty_lines(self.status))
        self._preview()

    def _empty_lines(self, status: str) -> list[Line]:
        store, typed = self.context.store, self.search_text
        if why := self._bad_filter or (typed and actions.filter_names.misspelt_name(store, typed)):
            return [warning_line(why)]
        is_synced = store.fetched_at(documents.WHOLE_LIST) is not None
        lines = empty_list_lines(status, is_filtered=bool(self.filter), is_synced=is_synced)
        if agent := self.session.agent:
            hint = (
                f"This list has only {agent}'s cases. {key_name('app.scope', '@')} shows the "
                "other agents' cases."
            )
            lines.append(line((hint, "muted")))
        return lines

    def _count_label(self, status: str, waiting: dict[str, int]) -> str:
        number = self.inbox.count(status, self.filter)
        if self.filter:
            return f"{MOST_HITS - 1}+" if number >= MOST_HITS else str(number)
        return (
            f"{number}/{self.inbox.cap}"
            if status == PENDING and len(waiting) < 2
            else f"{number:,}"
        )

    def _caption(self, waiting: dict[str, int]) -> list[Span]:
        if self.cursor.marked:
            return [
                (
                    (f"{len(self.cursor.marked)} marked · {key_name('app.back', 'esc')} clears"),
                    "warn",
                )
            ]
        if self.status != PENDING or len(waiting) < 2:
            return []
        return [
            (
                " · ".join(
                    f"{agent} {number}/{self.inbox.cap}" for agent, number in waiting.items()
                ),
                "muted",
            )
        ]

    def _agent_at_cap(self) -> str | None:
        return next(
            (
                agent
                for agent, number in self.inbox.waiting_by_agent().items()
                if number >= self.inbox.cap
            ),
            None,
        )

    def default_message(self) -> Span | None:
        if marked := len(self.cursor.marked):
            return (f"The next decision applies to the {count(marked, 'marked case')}.", "warn")
        if agent := self._agent_at_cap():
            return (
                f"! {agent} is at the cap of {self.inbox.cap}: new broken calls are not kept.",
                "warn",
            )
        return None

    def _preview(self) -> None:
        cursor = self.cursor
        case = self.inbox.case_in(cursor.seqs, cursor.index) if cursor.seen else None
        if case is None:
            self.page.set_title("")
            gone = line(("This case was forgotten, or erased with its call.", "muted"))
            self.page.show([gone] if cursor.seen else [])
            return
        notices = []
        if cursor.is_stale:
            did = PAST_TENSE.get(case.status, case.status)
            who = self.session.name_of(case.decided_by)
            notices.append(warning_line(f"Just {did} by {who}."))
        show_case(self.context, self.page, case, notices, self.replays.lines(case))

    def applies(self, action: str) -> bool:
        if action == "keep":
            return self.status is None
        if action == "replay":
            return bool(self.status and self.cursor.seen and self.case.id in self.replays.by_case)
        if action in _STATUS_OF_ACTION:
            return self.status not in (None, _STATUS_OF_ACTION[action])
        return self.status is not None or action not in (
            "mark",
            "mark_all",
            "pull",
            "edit",
            "run_case",
            "shrink",
            "step_in",
            "next_step",
            "copy",
            "copy_command",
            "markdown",
        )

    def why_not(self, action: str) -> str | None:
        if action == "undo":
            return decide.why_not_undo(self.context)
        if (
            action
            in (*_STATUS_OF_ACTION, "mark", "pull", "edit", "copy", "copy_command", "markdown")
            and not self.cursor.targets
        ):
            return "There is no case here."
        if action == "next_step" and not (self.cursor.seen and self.cursor.seen.group):
            return "Only a case that a judge opened has a group to fix."
        if action == "listen":
            return self.page.why_silent()
        if action in ("run_case", "shrink"):
            identity = self.session.identity
            barred = identity.barred_from(SANDBOX) or identity.lacks("evals")
            return barred if self.cursor.seen else "There is no case here."
        return None

    @property
    def case(self) -> Case:
        if self.cursor.seen is None:
            raise Problem("There is no case under the cursor.")
        return self.cursor.seen

    def _decide(self, seen: Sequence[Case], verdict: Verdict, also: str = "") -> None:
        if self.cursor.is_unread:
            self.context.say("This case has only just arrived. Press again to decide it.", "warn")
            return
        decide.decide(self.context, seen, verdict, also=also)
        self.case_to_open = None
        self.cursor.note_decision()
        if self.status:
            self.cursor.select(self.status, self.filter, self.cursor.place)
        self.context.decided()

    def action_approve(self) -> None:
        self._decide(self.cursor.targets, Verdict(APPROVED))

    def action_discard(self) -> None:
        self._decide(self.cursor.targets, Verdict(DISMISSED))

    def action_reopen(self) -> None:
        self._decide(self.cursor.targets, Verdict(PENDING))

    def action_judge_was_wrong(self) -> None:
        ask_about_cases(self.context, self.cursor.targets, self._decide)

    def action_undo(self) -> None:
        undone = decide.undo(self.context)
        case = self.inbox.case_by_id(undone.case_id)
        if case and case.status == undone.seen_status:
            self.cursor.marked = {}
            self.reveal(case.id)
        self.context.decided()

    def action_mark(self) -> None:
        self.cursor.toggle_mark()
        self.rows.move_by(1)
        self._marks_changed()

    def _marks_changed(self) -> None:
        self.context.message = None
        self._paint()
        self.paint_bars()

    def action_mark_all(self) -> None:
        cursor = self.cursor
        for index in self.rows.in_view:
            if (
                case := cursor.seen
                if index == cursor.index
                else self.inbox.case_in(cursor.seqs, index)
            ):
                cursor.marked[cursor.seqs[index]] = case
        self._marks_changed()

    def action_back(self) -> None:
        if self.cursor.marked and self.focused is self.rows:
            self.cursor.marked = {}
            self._marks_changed()
        else:
            super().action_back()

    def _opened(self) -> None:
        if self.status is None and (row := self.not_kept.call):
            fetch_call(self.context, row.id, row.env)
        elif (case := self.cursor.seen) and case.source_call:
            fetch_call(self.context, case.source_call, case.source_env)
        self.set_focus(self.page)

    def action_listen(self) -> None:
        self.page.play_cited()

    def action_keep(self) -> None:
        if row := self.not_kept.call:
            keep_as_case(self.context, row.id)

    def action_pull(self) -> None:
        pull(self.context, self.case)

    def action_edit(self) -> None:
        editor.start.open_editor(self.context, self.case)

    def action_run_case(self) -> None:
        self.context.factory.run_case(self.context, self.case)

    def action_next_step(self) -> None:
        self.context.open(GroupTarget(self.case.group or "", takes_step=True))

    def action_step_in(self) -> None:
        self.context.factory.step_in(self.context, self.cursor.seen)

    def action_shrink(self) -> None:
        self.context.factory.shrink_case(self.context, self.case)

    def action_replay(self) -> None:
        goldens.diff_screen.show_replay(
            self.context, self.case, self.replays.by_case[self.case.id].run
        )

    def action_markdown(self) -> None:
        share.dialog.offer_case(self.context, self.case)

    def action_copy(self) -> None:
        self.context.copy(self.case.name, "the case's name")

    def action_copy_command(self) -> None:
        words = command("pinecall-tui", "test", agent=self.case.agent, case=self.case.name)
        self.context.copy(words, "the command that plays it")
