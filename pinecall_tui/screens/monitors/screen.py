"""Each monitor's metric against its threshold, its value now, and when it last fired."""

from textual.app import ComposeResult

from pinecall_tui import sync
from pinecall_tui.actions.monitors import remove_monitor
from pinecall_tui.core.text import ago
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.monitors import Monitor
from pinecall_tui.models.targets import CallsTarget, MonitorTarget
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.screens.frame import bell
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.monitors.form import ask_for_monitor
from pinecall_tui.store.monitors import MONITORS, cached_monitors
from pinecall_tui.store.series import SERIES, cached_days, series_key
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views import monitors as views
from pinecall_tui.views.lines import Line, Span, fit, line, paragraphs
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page, rows_of
from pinecall_tui.widgets.rows import RowList

_PULL = "monitors' metrics"
_FRESH_S = 60
_CHART_ROWS = range(3, 15)


class MonitorsScreen(Frame):
    DEFAULT_CSS = """
    MonitorsScreen > #panes > .list { height: 1fr; }
    MonitorsScreen > #panes > .detail { height: 2fr; }
    """
    BINDINGS = [
        bind("monitors.add", "n", "Add a monitor", footer="new"),
        bind("monitors.remove", "x", "Remove the monitor", footer="remove"),
    ]
    WATCHES = True

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = RowList(self._preview, self._open_calls, classes="list")
        self.page = Page(classes="detail")
        self._monitors: list[Monitor] = []
        self._days: dict[str | None, list[Day]] = {}
        # A monitor to put the cursor on, as soon as the cache has it.
        self._awaited: str | None = None
        context.feed_listeners.append(self._on_feed_entry)

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    @property
    def monitor(self) -> Monitor | None:
        return self.rows.at_cursor(self._monitors)

    def _pull(self, sync_context: SyncContext) -> bool:
        return self.is_current and sync.monitors.pull_monitors_and_metrics(
            sync_context, self.env_in_view
        )

    def _on_feed_entry(self, heard: events.Heard) -> None:
        if heard.env == self.env_in_view and heard.entry.get("type") == "call.score":
            self.context.with_sync(lambda live: live.nudge(_PULL, after_s=1))

    def catch_up(self) -> None:
        self.context.keep_fresh(_PULL, self._pull, _FRESH_S)
        super().catch_up()
        bell.mark_seen(self.context, [monitor.id for monitor in self._monitors])

    def show_target(self, target: MonitorTarget) -> None:
        for monitor in cached_monitors(self.context.store, target.env):
            if monitor.id == target.id:
                self.show_agent(monitor.rule.agent)
        self._awaited = target.id
        bell.mark_seen(self.context, [target.id])

    def on_resize(self) -> None:
        self.call_after_refresh(self._preview)

    def reload(self) -> None:
        store, env, selected = self.context.store, self.env_in_view, self.monitor
        wanted = self._awaited or (selected and selected.id)
        self._monitors = cached_monitors(store, env, self.session.agent)
        agents = {monitor.rule.agent for monitor in self._monitors}
        self._days = {agent: cached_days(store, env, agent) for agent in agents}
        ids = [monitor.id for monitor in self._monitors]
        cursor = ids.index(wanted) if wanted in ids else None
        if ids:
            self._awaited = None
        self.rows.set_title(f"Monitors in {env}")
        self.rows.show(len(ids), self._row, cursor=cursor, empty=self._empty_lines())
        self._preview()
        self.paint_bars()

    def _empty_lines(self) -> list[Line]:
        if reason := self.why_not("add"):
            return [line((reason, "muted"))]
        if self.context.store.fetched_at(MONITORS, self.env_in_view) is None:
            return [line(("Not read yet. They come once the gateway answers.", "muted"))]
        return [
            line(("No monitors yet.", "strong")),
            line(("n adds one: it alerts you when a metric crosses a threshold.", "muted")),
        ]

    def _row(self, index: int, width: int) -> list[Span]:
        monitor = self._monitors[index]
        now, role = views.now_span(monitor.rule, self._days[monitor.rule.agent])
        fired = f"fired {monitor.fired_on}" if monitor.fired_on else "never fired"
        return [
            (fit(monitor.rule.name, max(width - 31, 8)), "plain"),
            (f" {now:>12}", role),
            (f" {fired:>17}", "warn" if monitor.fired_on else "muted"),
        ]

    def _preview(self) -> None:
        monitor, env = self.monitor, self.env_in_view
        self.page.set_title(monitor.rule.name if monitor else "")
        if monitor is None:
            self.page.set_caption()
            self.page.show([])
            return
        days, width = self._days[monitor.rule.agent], max(self.page.inner_width - 2, 20)
        summary = views.summary_lines(monitor, days)
        is_own = env == SANDBOX and not self.session.identity.is_token
        notes = [line((views.CORNER, "muted"))] if is_own else []
        # Two blank rows, and the chart's row of days.
        room = self.page.inner_height - len(rows_of([*summary, *notes], width)) - 3
        height = min(max(room, _CHART_ROWS[0]), _CHART_ROWS[-1])
        chart = views.history_lines(monitor.rule, days, width, height) if days else []
        self.page.show(paragraphs(summary, chart, notes), monitor.id)
        read_at = self.context.store.fetched_at(SERIES, series_key(env, monitor.rule.agent))
        age = f"read {ago(read_at)}" if read_at else "metric not read yet"
        author = self.session.name_of(monitor.wire.get("created_by"))
        self.page.set_caption((f"set by {author} · {age}", "muted"))

    def _open_calls(self) -> None:
        if monitor := self.monitor:
            rule = monitor.rule
            self.context.open(
                CallsTarget(f"since:{rule.window_days}d", self.env_in_view, rule.agent)
            )

    def applies(self, action: str) -> bool:
        return action != "remove" or self.monitor is not None

    def why_not(self, action: str) -> str | None:
        if action not in ("add", "remove"):
            return None
        identity = self.session.identity
        return identity.lacks("evals") or identity.barred_from(self.env_in_view)

    def action_add(self) -> None:
        ask_for_monitor(self.context, self.session_in_view)

    def action_remove(self) -> None:
        if (monitor := self.monitor) is None:
            return
        context, session, rule = self.context, self.session_in_view, monitor.rule

        def remove() -> None:
            context.work(
                f"Removing {rule.name}",
                lambda: remove_monitor(session, monitor),
                lambda _: context.say(f"Removed {rule.name}.", "good"),
            )

        words = line(f"It fires on {views.rule_words(rule)}, for {views.whose(rule)}.")
        title = f"Remove {rule.name} from {self.env_in_view}?"
        self.app.push_screen(Dialog(title, [words], [Answer("y", "Remove it", remove)]))
