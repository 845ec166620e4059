"""An agent's judges: its own, the org's and the library's, with how each has done."""

from textual.app import ComposeResult

from pinecall_tui import sync
from pinecall_tui.actions.judges import edit
from pinecall_tui.actions.judges.label_queue import why_not_label
from pinecall_tui.actions.settings.edit import corner_meant
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import ago
from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.models.judges.judge import ORG, Judge
from pinecall_tui.models.judges.rates import JudgeRate, judge_rates
from pinecall_tui.models.links import Link, links_of_judge
from pinecall_tui.models.query import fold, parse_query
from pinecall_tui.models.series import WentLive
from pinecall_tui.models.settings.versions import CORNER_PLACES
from pinecall_tui.models.targets import CasesTarget, JudgeTarget
from pinecall_tui.screens import judges
from pinecall_tui.screens.agents.picker import (
    NO_AGENT,
    WHY_NO_AGENT,
    ask_for_agent,
    can_choose_agent,
    chosen_agent,
)
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.settings.refusals import PullRefusals
from pinecall_tui.store import inbox
from pinecall_tui.store.calibration import cached_agreements
from pinecall_tui.store.judges import JUDGES, cached_judges
from pinecall_tui.store.labels import read_labelled
from pinecall_tui.store.series import cached_days
from pinecall_tui.store.versions import versions_gone_live
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.chart import chart_lines
from pinecall_tui.views.judges.page import (
    COLUMNS,
    LEGEND,
    OWNERS,
    Record,
    judge_blocks,
    judge_chart,
)
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.widgets.chart_page import show_with_chart
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table

_PULL = "judges in view"
_EVERY_S = 30
_CHARTED_DAYS = 30
# In a wide window with this many rows, the chart has a pane of its own.
_ROOMY_FROM = 32
_ACTIONS = ("switch", "add", "edit", "remove", "try", "label", "disagreements")


class JudgesScreen(Frame):
    DEFAULT_CSS = """
    JudgesScreen #chart { display: none; }
    JudgesScreen.-wide.-roomy > #panes {
        layout: grid; grid-size: 2 2; grid-columns: auto 1fr; grid-rows: 18 1fr;
    }
    JudgesScreen.-wide.-roomy #chart { display: block; column-span: 2; height: 1fr; }
    """
    BINDINGS = [
        bind("judges.label", "l", "Label its calls, with its verdicts hidden", footer="label"),
        bind(
            "judges.disagreements",
            "D",
            "The calls on which it disagrees with your labels",
            footer="disagreements",
        ),
        bind("judges.try", "t", "Try the judge on past calls, which costs evals", footer="try"),
        bind("judges.add", "n,a", "Write a judge, and try it before saving", footer="add"),
        bind("judges.edit", "e", "Edit the judge", footer="edit"),
        bind("judges.switch", "space", "Switch a library judge on or off", footer="on/off"),
        bind("judges.remove", "x,d", "Delete the judge", footer="delete"),
        bind("judges.agent", "A", "Another agent", footer="agent"),
        bind("judges.copy", "y", "Copy the judge's name"),
    ]
    WATCHES = True
    LEGEND = LEGEND
    SEARCH_HINT = "a judge, or words of its question"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = Table[Record](self._preview, self._open_cases, id="judges", classes="list")
        self.page = Page(id="judge", classes="detail")
        self.chart = Page(id="chart")
        self.chart.can_focus = False
        self.agent = ""
        self._versions: list[WentLive] = []
        self._followed: tuple[str, str] | None = None
        # A judge to put the cursor on, as soon as the cache has it.
        self._awaited: str | None = None
        self._refusals = PullRefusals(self.session)
        # By agent and judge; a new judge has no name.
        self._editors: dict[tuple[str, str], judges.form.JudgeEditor] = {}

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page
        yield self.chart

    @property
    def record(self) -> Record | None:
        return self.rows.selected

    @property
    def judge(self) -> Judge:
        if self.record is None:
            raise Problem("There is no judge here.")
        return self.record.judge

    def on_screen_suspend(self) -> None:
        if self.app.current_mode != "judges":
            self._followed = None
            self.context.with_sync(lambda live: live.drop(_PULL))

    def _follow(self) -> None:
        agent, env = scope = (self.agent, self.env_in_view)
        if not agent or scope == self._followed:
            return
        self._followed = scope

        def pull(sync_context: SyncContext) -> bool:
            if not sync_context.identity.lacks("evals") and sync.judges.pull_judges(
                sync_context, agent, env
            ):
                self.context.reload_soon()
            return sync.series.pull_series(sync_context, env, agent)

        self.context.keep_fresh(
            _PULL,
            lambda sync_context: self._refusals.pull(agent, lambda: pull(sync_context)),
            _EVERY_S,
        )

    def reload(self) -> None:
        self.agent = chosen_agent(self.context) or ""
        self._follow()
        self._list(self._awaited)
        if self.rows.rows:
            self._awaited = None

    def links(self) -> list[Link]:
        return links_of_judge(self.judge.name, self.agent, self.env_in_view)

    def show_target(self, target: JudgeTarget) -> None:
        self._awaited = target.name

    def _list(self, stay_on: str | None) -> None:
        store, agent, env = self.context.store, self.agent, self.env_in_view
        days = cached_days(store, env, agent)[-_CHARTED_DAYS:]
        agreements, words = cached_agreements(store, agent, env), fold(self.search_text).split()
        known = cached_judges(store, agent) if agent else []
        rates = judge_rates(days)
        self._versions = versions_gone_live(store, env, agent) if agent else []
        records = [
            Record(
                judge,
                days,
                rates.get(judge.name, JudgeRate()),
                agreements.get(judge.name),
                read_labelled(store, judge, agent, env),
                self._waiting_for(judge),
            )
            for judge in known
            if all(word in fold(f"{judge.name} {judge.owner} {judge.question}") for word in words)
        ]
        self.rows.show_rows(
            sorted(records, key=lambda record: record.place),
            COLUMNS,
            lambda record: record.judge.name,
            select=stay_on,
            empty=self._empty_lines(bool(known)),
        )
        self.rows.set_title(f"Judges of {agent}" if agent else "Judges")
        read_at = store.fetched_at(JUDGES, agent)
        caption = f"now: a week, or since it moved · read {ago(read_at)}" if read_at else ""
        self.rows.set_caption((caption, "muted"))
        self._arrange()
        self._preview()

    def _waiting_for(self, judge: Judge) -> int:
        """As many as the search that `enter` opens will find."""
        query = parse_query(f"judge:{judge.name}")
        return len(inbox.matching_seqs(self.context.store, query, status=PENDING, agent=self.agent))

    def _empty_lines(self, has_judges: bool) -> list[Line]:
        if has_judges:
            return [
                line(
                    (
                        (f"No judge matches. {key_name('app.back', 'esc')} clears the search."),
                        "muted",
                    )
                )
            ]
        unread = "The judges are not read yet. They come once the gateway answers."
        words = self.session.identity.lacks("evals") or self._refusals.of(self.agent) or unread
        return [line((words, "muted"))] if self.agent else NO_AGENT

    def _preview(self) -> None:
        record = self.record
        title = f"{record.judge.name} · {OWNERS[record.judge.owner]}" if record else ""
        self.page.set_title(title)
        if record:
            self._show(record, title)
        else:
            self.page.show([])
        self.paint_bars()

    def _show(self, record: Record, title: str) -> None:
        above, people, whole = judge_blocks(
            record, CORNER_PLACES[corner_meant(self.session_in_view)]
        )
        chart = judge_chart(record, self._versions)
        if self.has_class("-wide", "-roomy"):
            self.page.show(paragraphs([*above, *people], whole), title)
            self.chart.set_title(record.judge.name)
            size = (self.chart.inner_width - 2, self.chart.inner_height)
            self.chart.show(chart_lines(chart, *size))
        else:
            has_rates = record.rate.now or record.rate.before
            show_with_chart(self.page, title, above, chart if has_rates else None, people, whole)

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        self.set_class(self.app.size.height >= _ROOMY_FROM and bool(self.rows.rows), "-roomy")
        self.call_after_refresh(self._preview)

    def applies(self, action: str) -> bool:
        return action != "agent" or can_choose_agent(self.context)

    def why_not(self, action: str) -> str | None:
        if action not in _ACTIONS:
            return None
        if not self.agent:
            return WHY_NO_AGENT
        if (lack := self.session.identity.lacks("evals")) or action == "add":
            return lack
        if self.record is None:
            return "There is no judge here."
        if action == "switch":
            return edit.why_not_switch(self.judge)
        if action == "label":
            return self._why_not_label(self.record)
        if action == "disagreements":
            agrees = (
                "It disagrees with none of your labels. Press "
                f"{key_name('judges.label', 'l')} to label its calls."
            )
            return None if self.record.labelled.disagreements else agrees
        return None if action == "try" else edit.why_not_change(self.judge, None)

    def _why_not_label(self, record: Record) -> str | None:
        judge = record.judge
        if not (judge.is_on or record.rate.now or record.rate.before):
            return (
                f"{judge.name} is off, and has judged no recent call. Press "
                f"{key_name('judges.try', 't')} to try it on some."
            )
        return why_not_label(judge) or self.session.identity.lacks("calls")

    def _open_cases(self) -> None:
        search = f"judge:{self.judge.name}" + f" agent:{self.agent}" * (not self.session.agent)
        self.context.open(CasesTarget(search))

    def _ask(self, title: str, words: str, *answers: Answer) -> None:
        lines = paragraphs([line((edit.SHARED, "warn"))], [line(words)])
        self.app.push_screen(Dialog(title, lines, answers))

    def action_switch(self) -> None:
        judge, agent, word = self.judge, self.agent, "off" if self.judge.is_on else "on"

        def switch() -> None:
            self.context.work(
                f"Switching {judge.name}",
                lambda: edit.switch(self.session, agent, judge.name, on=not judge.is_on),
                lambda _: self.context.say(f"{judge.name} is {word} for {agent}.", "good"),
            )

        effect = "no longer be" if judge.is_on else "be"
        words = f"New calls of {agent} will {effect} judged by it."
        self._ask(f"Switch {judge.name} {word}?", words, Answer("y", f"Switch it {word}", switch))

    def action_remove(self) -> None:
        name, agent = self.judge.name, None if self.judge.owner == ORG else self.agent

        def delete() -> None:
            self.context.work(
                f"Deleting {name}",
                lambda: edit.remove(self.session, agent, name),
                lambda _: self.context.say(f"Deleted {name}.", "good"),
            )

        words = f"It stops judging {agent or 'every agent'}, and cannot be brought back."
        self._ask(f"Delete {name}?", words, Answer("y", "Delete it", delete))

    @property
    def _calls(self) -> "judges.learning.JudgeCalls":
        return judges.learning.JudgeCalls(
            self.context, self.session_in_view, self.agent, self.judge
        )

    def action_try(self) -> None:
        self._calls.offer_trial()

    def action_label(self) -> None:
        self._calls.label()

    def action_disagreements(self) -> None:
        if self.record:
            self._calls.show_disagreements(self.record.labelled)

    def _write(self, judge: Judge | None) -> None:
        fresh = judges.form.JudgeEditor(self.context, self.agent, judge, self._list)
        editor = self._editors.setdefault((self.agent, judge.name if judge else ""), fresh)
        editor.judge, editor.env = judge, self.env_in_view
        editor.ask()

    def action_add(self) -> None:
        self._write(None)

    def action_edit(self) -> None:
        self._write(self.judge)

    def action_agent(self) -> None:
        ask_for_agent(self.context, self.reload)

    def action_copy(self) -> None:
        self.context.copy(self.judge.name, "the judge's name")
