"""What happened, and what needs the user: the worst first, over each agent's week."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Container

from pinecall_tui.actions.today.read import read_today
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import ago
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.judges.drift import compare_days
from pinecall_tui.models.targets import CallsTarget
from pinecall_tui.models.today.findings import Finding, Hidden
from pinecall_tui.models.today.headline import today_env
from pinecall_tui.models.today.report import Today
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.today.agent_list import LEAST_ROWS, OPEN, AgentList
from pinecall_tui.screens.today.banner import TodaySync
from pinecall_tui.store.versions import versions_gone_live
from pinecall_tui.sync import events
from pinecall_tui.views.chart import LEGEND as CHART_LEGEND
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Span, line
from pinecall_tui.views.today.details import Detail, agent_detail, detail_of
from pinecall_tui.views.today.judges import judge_rows
from pinecall_tui.views.today.rows import LEGEND, mark_of, summary_of
from pinecall_tui.widgets.chart_page import show_with_chart
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table

_SIDE_BY_SIDE_FROM = 130
# In rows. A frame and a header take three, and the screen's bars four.
_FRAME, _BARS = 3, 4
_LEAST_DETAIL, _MOST_AGENT_ROWS = 10, 9
_LEAST_JUDGES = 3
_NOT_READ = "Not read yet. It comes once the gateway answers."


class FindingTable(Table[Finding]):
    BINDINGS = [OPEN]


class TodayScreen(Frame):
    DEFAULT_CSS = """
    TodayScreen > #panes, TodayScreen.-wide > #panes { layout: vertical; }
    TodayScreen #top, TodayScreen #left { height: 1fr; }
    """
    LEGEND = (*LEGEND, *CHART_LEGEND)
    OPENS_WITH_ONE_RELOAD = True

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.table = FindingTable(self._moved, self._open, id="findings")
        self.page = Page(id="detail")
        self.agents = AgentList(self._preview, self._open)
        self.judges = Page(id="judges")
        self._left = Container(self.table, self.judges, id="left")
        self._top = Container(self._left, self.page, id="top")
        self.today = Today(today_env(self.session.identity), None, [], [])
        # Until the user moves it, the cursor stays on whatever is worst.
        self._has_moved = False

    def compose_panes(self) -> ComposeResult:
        yield self._top
        yield self.agents

    def _scope_now(self) -> tuple[str | None, str]:
        return self.session.agent, today_env(self.session.identity)

    def on_screen_resume(self) -> None:
        self.context.shared(TodaySync).read_again()

    def on_resize(self) -> None:
        self._arrange()

    def on_descendant_focus(self) -> None:
        self._preview()

    def reload(self) -> None:
        today = self.today = read_today(self.context.inbox)
        findings, env = today.findings, today.env
        columns: list[Column[Finding]] = [
            Column(
                "What happened",
                lambda found: [mark_of(found), (" ", "plain"), *summary_of(found, today)],
                grows_from=40,
            )
        ]
        if self.session.agent is None and len({found.agent for found in findings} - {None}) > 1:
            columns.append(
                Column("Agent", lambda found: (found.agent or "", "muted"), max_width=16)
            )
        self.table.show_rows(
            findings,
            columns,
            lambda found: found.id,
            select=None if self._has_moved or not findings else findings[0].id,
            empty=[line((_NOT_READ, "muted"))],
        )
        self.table.set_title("Production" if env == PRODUCTION else "Your sandbox, and all cases")
        self.table.set_caption(self._age())
        self.agents.show_agents(today.agents, today.moves)
        self.agents.display = bool(today.agents)
        self._arrange()
        self.paint_bars()

    def _age(self) -> Span:
        if (read_at := self.today.read_at) is None:
            return ("only the cases are read so far", "warn")
        if self.context.status.state in (events.LIVE, events.SYNCING):
            return (f"read {ago(read_at)}", "muted")
        return (f"offline: as read {ago(read_at)}", "warn")

    def default_message(self) -> Span | None:
        """Under the panes, so that no long list can push it out of sight."""
        if problem := self.context.shared(TodaySync).problem:
            return (f"Today may be out of date. {problem}", "bad")
        hidden = next((found for found in self.today.findings if isinstance(found, Hidden)), None)
        return (f"This key cannot see {hidden.what}.", "warn") if hidden else None

    def _arrange(self) -> None:
        """The findings get the rows that they need, then the detail, and the agents the rest."""
        width, height = self.app.size.width, self.app.size.height - _BARS
        agents = max(len(self.today.agents), 1)
        listed = max(len(self.today.findings), 1) + _FRAME
        least = min(agents * LEAST_ROWS + _FRAME, height // 2) * self.agents.display
        is_wide = width >= _SIDE_BY_SIDE_FROM
        is_stacked = not is_wide and height - listed - least >= _LEAST_DETAIL
        if is_wide:
            spare = min(height - listed, height * 9 // 20)
        else:
            spare = height - listed - 2 * _LEAST_DETAIL * is_stacked
        rows_each = min((spare - _FRAME) // agents, _MOST_AGENT_ROWS)
        self.agents.styles.height = taken = max(rows_each * agents + _FRAME, least)
        self._top.styles.layout = "horizontal" if is_wide else "vertical"
        self._left.styles.height = listed if is_stacked else "1fr"
        judges = max((len(compare_days(agent.days)) for agent in self.today.agents), default=0)
        room = min(height - taken - listed, judges + _FRAME)
        self.judges.display = is_wide and room >= _FRAME + min(max(judges, 1), _LEAST_JUDGES)
        self.judges.styles.height = max(room, 0)
        self.page.display = is_wide or is_stacked
        self._preview()
        self.call_after_refresh(self._preview)

    def _moved(self) -> None:
        self._has_moved = self.table.cursor > 0
        self._preview()

    def _preview(self) -> None:
        width, agent, finding = self.page.inner_width - 2, self.agents.selected, self.table.selected
        if not self.agents.has_focus and finding:
            agent = next((a for a in self.today.agents if a.agent == finding.agent), agent)
        if agent:
            judges = judge_rows(agent, self.today.moves, self.judges.inner_width - 2)
            self.judges.set_title(f"Every judge of {agent.agent}")
            self.judges.show(judges, agent.agent)
        if self.agents.has_focus and agent:
            self._show(agent_detail(agent), agent.agent, agent.agent)
        elif finding and width > 0:
            self._show(detail_of(finding, self.today.env, width), finding.id, finding.agent)
        else:
            self._show(Detail("", []), None)

    def _show(self, detail: Detail, subject: object, agent: str | None = None) -> None:
        chart = detail.chart and replace(
            detail.chart, versions=versions_gone_live(self.context.store, self.today.env, agent)
        )
        self.page.set_title(detail.title)
        show_with_chart(self.page, subject, detail.head, chart, detail.tail)

    def _open(self) -> None:
        env, agent, finding = self.today.env, self.agents.selected, self.table.selected
        if self.agents.has_focus and agent:
            self.context.open(CallsTarget("", env, agent.agent))
        elif isinstance(finding, Hidden):
            raise Problem(finding.why)
        elif target := finding and finding.target(env):
            self.context.open(target)
