"""Recent and live calls of the environment in view."""

from collections import defaultdict
from functools import partial

from textual.app import ComposeResult

from pinecall_tui.actions.calls import find
from pinecall_tui.actions.filter_names import misspelt_name
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import ago
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.models.calls.call_lists import CallFacts, CallFilter, CallList, parse_filter
from pinecall_tui.models.filters import BadFilter
from pinecall_tui.models.links import Link, links_of_call
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.targets import CallsTarget, CallTarget, CaseTarget
from pinecall_tui.screens import editor, share
from pinecall_tui.screens.calls.listing import CallListing
from pinecall_tui.screens.calls.preview import REST_S, CallPreview
from pinecall_tui.screens.cases.keep_and_pull import ask_to_keep
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.share.key import MARKDOWN_KEY
from pinecall_tui.store import inbox
from pinecall_tui.store.call_facts import facts_of
from pinecall_tui.store.call_lists import nearest_list
from pinecall_tui.store.calls import cached_among, outcome_by_log
from pinecall_tui.sync import events
from pinecall_tui.views.calls.columns import LEGEND, call_columns, searched_back_to, unchecked_words
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.calls.rows import check_lines, last_judging_lines, verdict_of
from pinecall_tui.views.cases.rows import NEWEST_FIRST
from pinecall_tui.views.lines import Line, Span, line, warning_line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.table import Table

_ALL, _LIVE, _BROKE = range(3)
_NEAR_END = 20
_NEEDS_ENDED = ("keep", "edit", "judge", "check", "listen")


class CallsScreen(Frame):
    BINDINGS = [
        bind("calls.keep", "K", "Keep it as a case, or go to its case", footer="case"),
        bind("calls.edit", "e,E", "Make a golden of it, in the editor", footer="golden"),
        bind("calls.judge", "J", "Judge it again, which is paid for", footer="judge again"),
        bind("calls.check", "c", "Run the code checks on it", footer="code checks"),
        bind("calls.listen", "l", "Listen to it", footer="listen"),
        bind("calls.older", "m", "Search older calls too", footer="search older"),
        bind("calls.step-in", "t", "Step in: chat on from the cited turn, or the last"),
        MARKDOWN_KEY,
        bind("calls.copy", "y", "Copy the call's id", footer="copy"),
    ]
    WATCHES = True
    SEARCH_HINT = "an id, number, name or outcome; verdict:, judge:, since:7d, version:, agent:"
    LEGEND = LEGEND

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows: Table[CallRow] = Table(
            self._moved,
            self._opened,
            on_sort=self._sorted,
            id="calls",
            classes="list",
        )
        self.preview = CallPreview(context)
        self.listing = CallListing(context)
        # None while the search has a mistake, which `_bad_filter` names.
        self.wanted: CallFilter | None = None
        self._bad_filter: str | None = None
        self._most_scanned = 0
        self._cached = CallList()
        self._facts: defaultdict[str, CallFacts] = defaultdict(dict)
        self._cursor_id: str | None = None
        self._has_log: set[str] = set()
        # Kept, since a spoken call's log is too long to parse at each paint.
        self._by_log: dict[str, Outcome | None] = {}
        self._read_search()
        context.feed_listeners.append(self._on_feed_entry)

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.preview.page

    @property
    def tab_count(self) -> int:
        return 3

    def _read_search(self) -> None:
        """Once for each search, since `since:7d` means another moment each time."""
        try:
            self.wanted = parse_filter(self.search_text, self.env_in_view, self.session.agent)
            self._bad_filter, self._most_scanned = None, self.wanted.most_scanned
        except BadFilter as problem:
            self.wanted, self._bad_filter = None, str(problem)

    @property
    def row_or_none(self) -> CallRow | None:
        return self.rows.selected

    @property
    def row(self) -> CallRow:
        if (row := self.row_or_none) is None:
            raise Problem("There is no call here.")
        return row

    def on_screen_resume(self) -> None:
        self.listing.is_watching = True
        self._keep_listing()

    def on_screen_suspend(self) -> None:
        if self not in self.app.screen_stack:
            self.listing.leave()
            self.preview.leave()

    def _keep_listing(self) -> None:
        self.listing.follow(self.wanted)

    def _on_feed_entry(self, heard: events.Heard) -> None:
        if heard.env == self.env_in_view and str(heard.entry.get("type")).startswith("call."):
            self.listing.nudge()

    def show_tab(self, index: int) -> None:
        self.tab, self._cursor_id, self.rows.cursor = index, None, 0
        self.reload()

    def _sorted(self) -> None:
        self.show_tab(self.tab)

    def scope_changed(self) -> None:
        self._read_search()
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
        self._read_search()
        self.set_timer(REST_S, partial(self._search_gateway, self.search_text))
        self.show_tab(self.tab)

    def _search_gateway(self, typed: str) -> None:
        if typed == self.search_text:
            self._keep_listing()

    def reload(self) -> None:
        store = self.context.store
        cached = nearest_list(store, self.wanted) if self.wanted else None
        self._cached, read_at = cached or (CallList(), None)
        rows = self._cached.rows
        live = find.narrowed(rows, live=True, broke=False)
        broke = find.narrowed(rows, live=False, broke=True)
        # A call that ends under the cursor stays in its tab until the cursor leaves it.
        shown = {row.id for row in (rows, live, broke)[self.tab]} | {self._cursor_id}
        listed = [row for row in rows if row.id in shown]
        self._facts = defaultdict(dict, facts_of(store, listed))
        self._has_log = cached_among(store, [row.id for row in listed if not row.has_broken])
        more = "+" * self._cached.has_more
        total = f"{len(rows)}{more}" if self._cached.total is None else f"{self._cached.total:,}"
        tabs = [f"All {total}", f"Live {len(live)}", f"Broke {len(broke)}{more}"]
        self.rows.set_tabs(tabs, self.tab)
        self.rows.set_caption(*self._caption(read_at))
        with_agent = len({row.agent for row in rows}) > 1
        self.rows.show_rows(
            listed,
            call_columns(self._verdict_of, self._facts, with_agent=with_agent),
            lambda row: row.id,
            sort=NEWEST_FIRST,
            select=self._cursor_id or "",
            empty=[] if listed else self._empty_lines(is_cached=cached is not None),
        )
        self._moved()

    def _caption(self, read_at: float | None) -> list[Span]:
        spans: list[Span] = [(find.whose_calls(self.session_in_view), "muted")]
        if read_at and self.context.status.problem:
            spans.append((f" · as read {ago(read_at)}", "warn"))
        if self._cached.has_more and self._cached.scan:
            spans.append((f" · searched {searched_back_to(self._cached.scan)}", "muted"))
        elif self._cached.has_more:
            spans.append((f" · the newest {len(self._cached.rows):,}", "muted"))
        return spans

    def default_message(self) -> Span | None:
        refusal, scan = self.listing.refusal, self._cached.scan
        if refusal and refusal[0] == self.wanted:
            return (refusal[1], "warn")
        if scan and self._has_paused:
            return (
                (
                    f"Calls were searched {searched_back_to(scan)}. "
                    f"{key_name('calls.older', 'm')} searches older ones."
                ),
                "warn",
            )
        # A scan that is yet to ask the gateway has not settled on any moment.
        if scan and scan.unchecked and (scan.settled_at or self.context.status.problem):
            is_unread = (
                self.wanted and self.wanted.judges and not self.session.config.prefetch_calls
            )
            why = " prefetch_calls is off." if is_unread else ""
            return (unchecked_words(scan) + why, "warn")
        return None

    @property
    def _has_paused(self) -> bool:
        scan = self._cached.scan
        return bool(scan and scan.has_more and scan.looked_at >= self._most_scanned)

    def _empty_lines(self, *, is_cached: bool) -> list[Line]:
        store, scan = self.context.store, self._cached.scan
        if why := self._bad_filter or misspelt_name(store, self.search_text, of_calls=True):
            return [warning_line(why)]
        if scan and (scan.has_more or (scan.unchecked and not scan.settled_at)):
            lead, more = "Nothing matches so far.", "Older calls are being searched."
            if self._has_paused or self.context.status.problem:
                more = f"Calls were searched only {searched_back_to(scan)}."
        elif not is_cached and self.search_text.strip():
            lead, more = "Searching the calls.", "Matches appear as soon as the gateway answers."
        elif not is_cached:
            lead, more = "No calls are cached yet.", "They appear as soon as the gateway answers."
        elif scan and self.wanted and not self.wanted.words:
            lead, more = (
                "Nothing here matches.",
                (f"{key_name('app.back', 'esc')} clears the search."),
            )
        elif self.search_text.strip():
            lead, more = "Nothing here matches.", "The search does not read what the caller said."
        else:
            lead = ("No calls yet.", "No call is going on.", "No recent call broke.")[self.tab]
            more = (
                f"A simulation makes one, and {key_name('app.scope', '@')} switches the "
                "environment."
            )
        return [line((lead, "strong")), line((more, "muted"))]

    def _verdict_of(self, row: CallRow) -> Span:
        if row.id in self._has_log and not row.is_live and self._by_log.get(row.id) is None:
            self._by_log[row.id] = outcome_by_log(self.context.store, row.id)
        return verdict_of(row, self._by_log.get(row.id))

    def _moved(self) -> None:
        row = self.row_or_none
        self._cursor_id = row.id if row else None
        self.preview.show(row)
        listed, top = self.rows.rows, self.rows.top
        is_near_end = len(listed) - top <= self.app.size.height + _NEAR_END
        may_have_more = self.tab != _LIVE and self._cached.has_more and not self._has_paused
        if self.wanted and is_near_end and may_have_more:
            self.listing.ask_for_older(self.wanted, self._cached)
        in_view = listed[top : top + self.app.size.height]
        self.listing.ask_for_facts([(call, self._facts[call.id]) for call in in_view])
        self.paint_bars()

    def applies(self, action: str) -> bool:
        return action != "older" or self._has_paused

    def action_older(self) -> None:
        if self.wanted and self._cached.scan:
            self._most_scanned = self._cached.scan.looked_at + self.wanted.most_scanned
            self.listing.ask_for_older(self.wanted, self._cached)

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
        return (
            page.why_silent()
            if page.call
            else (f"The call is not read yet. Press {key_name('list.open', 'enter')} to read it.")
        )

    def action_step_in(self) -> None:
        row, call = self.row_or_none, self.preview.page.call
        target = CallTarget(row.id, row.env) if row else None
        # A live call is ahead of the cache.
        is_shown = row and call and call.id == row.id
        self.context.factory.step_in(self.context, call if is_shown else target)

    def action_keep(self) -> None:
        if case := inbox.case_of_call(self.context.store, self.row.id):
            self.context.open(CaseTarget(case.id))
        else:
            ask_to_keep(self.context, self.row.id, self.row.env)

    def action_edit(self) -> None:
        editor.start.open_editor(self.context, CallTarget(self.row.id, self.row.env))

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

    def action_markdown(self) -> None:
        share.dialog.offer_call(self.context, self.row.id, self.row.env)

    def action_copy(self) -> None:
        self.context.copy(self.row.id, "the call's id")
