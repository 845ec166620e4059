"""Recent and live calls of the environment in view."""

from functools import partial

from textual.app import ComposeResult

from pinecall_tui import sync
from pinecall_tui.actions.calls import find
from pinecall_tui.core.errors import KeyRefused, Problem, Refused
from pinecall_tui.core.text import ago
from pinecall_tui.models.call_lists import CallFilter, CallList, parse_filter
from pinecall_tui.models.calls import Call, CallRow
from pinecall_tui.models.links import Link, links_of_call
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.targets import CallsTarget, CaseTarget
from pinecall_tui.screens.calls.preview import REST_S, CallPreview
from pinecall_tui.screens.cases.keep_and_pull import ask_to_keep
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.store import inbox
from pinecall_tui.store.call_lists import nearest_list
from pinecall_tui.store.calls import outcome_by_log
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.calls.rows import call_row, check_lines, last_judging_lines
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.rows import RowList

_ALL, _LIVE, _BROKE = range(3)
_LIST, _OLDER = "the list of calls", "older calls"
_REFRESH_S = 10.0
_NEAR_END = 20
_NEEDS_ENDED = ("keep", "judge", "check", "listen")


class CallsScreen(Frame):
    BINDINGS = [
        bind("calls.keep", "K", "Keep it as a case, or go to its case", footer="case"),
        bind("calls.judge", "J", "Judge it again, which is paid for", footer="judge again"),
        bind("calls.check", "e", "Run the code checks on it", footer="code checks"),
        bind("calls.listen", "l", "Listen to it", footer="listen"),
        bind("calls.copy", "y", "Copy the call's id", footer="copy"),
    ]
    WATCHES = True
    SEARCH_HINT = "an id, number, name or outcome; channel:, agent:"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = RowList(self._moved, self._opened, id="calls", classes="list")
        self.preview = CallPreview(context)
        self.listed: list[CallRow] = []
        self._cached = CallList()
        self._cursor_id: str | None = None
        self._is_watching = self._has_many_agents = False
        self._older_than: tuple[CallFilter, str] | None = None
        # Kept, since a spoken call's log is too long to parse at each paint.
        self._by_log: dict[str, Outcome | None] = {}
        self._refusal: tuple[CallFilter, str] | None = None
        context.feed_listeners.append(self._on_feed_entry)

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.preview.page

    @property
    def tab_count(self) -> int:
        return 3

    @property
    def wanted(self) -> CallFilter:
        return parse_filter(self.search_text, self.env_in_view, self.session.agent)

    @property
    def row_or_none(self) -> CallRow | None:
        return self.rows.at_cursor(self.listed)

    @property
    def row(self) -> CallRow:
        if (row := self.row_or_none) is None:
            raise Problem("There is no call here.")
        return row

    def on_screen_resume(self) -> None:
        self._is_watching = True
        self._keep_listing()

    def on_screen_suspend(self) -> None:
        if self not in self.app.screen_stack:
            self._is_watching = False
            self.context.with_sync(lambda live: live.drop(_LIST))
            self.preview.leave()

    def _keep_listing(self) -> None:
        if self._is_watching:
            self.context.keep_fresh(_LIST, partial(self._read_newest, self.wanted), _REFRESH_S)

    def _read_newest(self, wanted: CallFilter, sync_context: SyncContext) -> bool:
        before, self._refusal = self._refusal, None
        try:
            return sync.calls.pull_newest(sync_context, wanted) or before is not None
        except KeyRefused:
            raise
        except Refused as refusal:
            self._refusal = (wanted, str(refusal))
            return True

    def _on_feed_entry(self, heard: events.Heard) -> None:
        if heard.env == self.env_in_view and str(heard.entry.get("type")).startswith("call."):
            # The feed runs a moment ahead of the list.
            self.context.with_sync(lambda live: live.nudge(_LIST, after_s=0.3))

    def show_tab(self, index: int) -> None:
        self.tab, self._cursor_id, self.rows.cursor = index, None, 0
        self.reload()

    def scope_changed(self) -> None:
        self._keep_listing()
        self.show_tab(self.tab)

    def links(self) -> list[Link]:
        row, call = self.row, self.preview.page.call
        broke = [judgment.judge for judgment in call.broken] if call and call.id == row.id else []
        case = inbox.case_of_call(self.context.store, row.id)
        return links_of_call(row.agent, row.env, broke, case)

    def show_target(self, target: CallsTarget) -> None:
        self.show_tab(_ALL)
        self.set_search(target.search)

    def searched(self) -> None:
        """The cached rows answer at once, and the gateway when the typing pauses."""
        self.set_timer(REST_S, partial(self._search_gateway, self.search_text))
        self.show_tab(self.tab)

    def _search_gateway(self, typed: str) -> None:
        if typed == self.search_text:
            self._keep_listing()

    def reload(self) -> None:
        cached = nearest_list(self.context.store, self.wanted)
        self._cached, read_at = cached or (CallList(), None)
        rows = self._cached.rows
        live = find.narrowed(rows, live=True, broke=False)
        broke = find.narrowed(rows, live=False, broke=True)
        # A call that ends under the cursor stays in its tab until the cursor leaves it.
        shown = {row.id for row in (rows, live, broke)[self.tab]} | {self._cursor_id}
        self.listed = [row for row in rows if row.id in shown]
        self._has_many_agents = len({row.agent for row in rows}) > 1
        more = "+" * self._cached.has_more
        total = f"{len(rows)}{more}" if self._cached.total is None else f"{self._cached.total:,}"
        tabs = [f"All {total}", f"Live {len(live)}", f"Broke {len(broke)}{more}"]
        self.rows.set_tabs(tabs, self.tab)
        self.rows.set_caption(*self._caption(read_at))
        cursor = next((at for at, row in enumerate(self.listed) if row.id == self._cursor_id), None)
        empty = self._empty_lines(is_cached=cached is not None)
        self.rows.show(len(self.listed), self._row, cursor=cursor, empty=empty)
        self._moved()

    def _caption(self, read_at: float | None) -> list[Span]:
        spans: list[Span] = [(find.whose_calls(self.session_in_view), "muted")]
        if read_at and self.context.status.problem:
            spans.append((f" · as read {ago(read_at)}", "warn"))
        if self._cached.has_more:
            spans.append((f" · the newest {len(self._cached.rows):,}", "muted"))
        return spans

    def default_message(self) -> Span | None:
        refusal = self._refusal
        return (refusal[1], "warn") if refusal and refusal[0] == self.wanted else None

    def _empty_lines(self, *, is_cached: bool) -> list[Line]:
        if not is_cached:
            lead, more = "No calls are cached yet.", "They appear as soon as the gateway answers."
        elif self.search_text.strip():
            lead, more = "Nothing here matches.", "The search does not read what the caller said."
        else:
            lead = ("No calls yet.", "No call is going on.", "No recent call broke.")[self.tab]
            more = "A simulation makes one, and @ switches the environment."
        return [line((lead, "strong")), line((more, "muted"))]

    def _row(self, index: int, width: int) -> list[Span]:
        row = self.listed[index]
        if self._by_log.get(row.id) is None:
            self._by_log[row.id] = outcome_by_log(self.context.store, row.id)
        return call_row(row, self._by_log[row.id], width, with_agent=self._has_many_agents)

    def _moved(self) -> None:
        row = self.row_or_none
        self._cursor_id = row.id if row else None
        self.preview.show(row)
        is_near_end = len(self.listed) - self.rows.cursor <= _NEAR_END
        if is_near_end and self.tab != _LIVE and self._cached.has_more and self._cached.rows:
            self._ask_for_older(self.wanted, self._cached.rows[-1].id)
        self.paint_bars()

    def _ask_for_older(self, wanted: CallFilter, last: str) -> None:
        def read(sync_context: SyncContext) -> bool:
            has_changed = sync.calls.pull_older(sync_context, wanted)
            self._older_than = None
            return has_changed

        if self._older_than != (wanted, last):
            self._older_than = (wanted, last)
            self.context.keep_fresh(_OLDER, read)

    def _opened(self) -> None:
        self.preview.read()
        self.set_focus(self.preview.page)

    def why_not(self, action: str) -> str | None:
        if action not in (*_NEEDS_ENDED, "copy"):
            return None
        if (row := self.row_or_none) is None:
            return "There is no call here."
        if action == "copy":
            return None
        # The followed log knows of the end before the list does.
        shown = self.preview.page.call
        is_live = row.is_live and not (shown and shown.id == row.id and shown.judgments)
        if is_live and action == "listen":
            return self.preview.why_not_listen()
        if is_live:
            return find.STILL_GOING
        if action != "listen":
            return self.session.identity.lacks("evals")
        page = self.preview.page
        return page.why_silent() if page.call else "The call is not read yet. Enter reads it."

    def action_keep(self) -> None:
        if case := inbox.case_of_call(self.context.store, self.row.id):
            self.context.open(CaseTarget(case.id))
        else:
            ask_to_keep(self.context, self.row.id, self.row.env)

    def action_judge(self) -> None:
        row, session = self.row, self.session_in_view

        def judge() -> Call:
            return find.judge_again(session, find.find_ended_call(session, row.id))

        start = partial(self.context.work, f"Judging {row.id}", judge, self._say_verdict)
        lines = [line(f"Judge {row.id} again, in {row.env}?"), line((find.JUDGING_COSTS, "warn"))]
        lines += last_judging_lines(self.preview.page.call)
        self.app.push_screen(
            Dialog("Judge again", lines, [Answer("enter", "Judge it again", start)])
        )

    def _say_verdict(self, call: Call) -> None:
        self._by_log.pop(call.id, None)
        self._keep_listing()
        verdict = call.verdict
        words, role = outcome_span(verdict.outcome)
        self.context.say(f"Judged again: {words}  {verdict.cause}".rstrip(), role)

    def action_check(self) -> None:
        row = self.row
        self.context.work(
            f"Checking {row.id}",
            partial(find.check_call, self.session_in_view, row.id, {}),
            lambda checked: self.app.push_screen(Dialog("Code checks", check_lines(checked))),
        )

    def action_listen(self) -> None:
        if self.row.is_live:
            self.preview.toggle_listening(self.row)
        else:
            self.preview.page.play_cited()

    def action_copy(self) -> None:
        self.context.copy(self.row.id, "the call's id")
