"""Each monitor's metric against its threshold, its value now, and when it last fired."""

from textual.app import ComposeResult

from pinecall_tui import sync
from pinecall_tui.actions.monitors import remove_monitor
from pinecall_tui.core.text import ago
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.monitors import METRICS, Monitor
from pinecall_tui.models.series import WentLive
from pinecall_tui.models.targets import CallsTarget, MonitorTarget
from pinecall_tui.screens.frame import bell
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.monitors.form import ask_for_monitor, ask_for_rule
from pinecall_tui.store.monitors import MONITORS, cached_monitors
from pinecall_tui.store.series import SERIES, cached_days, series_key
from pinecall_tui.store.versions import versions_gone_live
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views import monitors as views
from pinecall_tui.views.lines import Line, line
from pinecall_tui.views.monitor_list import COLUMNS, LEGEND, MonitorRow, no_monitors_lines
from pinecall_tui.widgets.chart_page import show_with_chart
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table

_PULL = "monitors' metrics"
_FRESH_S = 60
# The list's frame and header.
_LIST_TRIM = 3


class MonitorsScreen(Frame):
    DEFAULT_CSS = """
    MonitorsScreen > #panes, MonitorsScreen.-wide > #panes { layout: vertical; }
    MonitorsScreen > #panes > #monitors, MonitorsScreen > #panes > #monitor {
        width: 1fr; height: 1fr;
    }
    """
    BINDINGS = [
        bind("monitors.add", "n", "Add a monitor", footer="add"),
        bind("monitors.edit", "e", "Edit the monitor", footer="edit"),
        bind("monitors.remove", "x", "Delete the monitor", footer="delete"),
        bind("monitors.copy", "y", "Copy the monitor's name"),
    ]
    WATCHES = True
    LEGEND = LEGEND

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = Table[MonitorRow](self._preview, self._open_calls, id="monitors")
        self.page = Page(id="monitor")
        self._versions: dict[str | None, list[WentLive]] = {}
        # A monitor to put the cursor on, as soon as the cache has it.
        self._awaited: str | None = None
        context.feed_listeners.append(self._on_feed_entry)

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    @property
    def monitor(self) -> Monitor | None:
        return row.monitor if (row := self.rows.selected) else None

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
        bell.mark_seen(self.context, [row.monitor.id for row in self.rows.rows])

    def show_target(self, target: MonitorTarget) -> None:
        for monitor in cached_monitors(self.context.store, target.env):
            if monitor.id == target.id:
                self.show_agent(monitor.rule.agent)
        self._awaited = target.id
        bell.mark_seen(self.context, [target.id])

    def on_resize(self) -> None:
        self._share_height()

    def _share_height(self) -> None:
        """The list takes the rows that it needs, up to a third, and the chart takes the rest."""
        needed = min(len(self.rows.rows) + _LIST_TRIM, self.app.size.height // 3)
        self.rows.styles.height = needed if self.rows.rows else "1fr"
        self.page.display = bool(self.rows.rows)
        self.call_after_refresh(self._preview)

    def reload(self) -> None:
        store, env = self.context.store, self.env_in_view
        monitors = cached_monitors(store, env, self.session.agent)
        agents = {monitor.rule.agent for monitor in monitors}
        days = {agent: cached_days(store, env, agent) for agent in agents}
        self._versions = {agent: versions_gone_live(store, env, agent) for agent in agents}
        rows = [
            MonitorRow(
                monitor,
                days[monitor.rule.agent],
                self.session.name_of(monitor.wire.get("created_by")),
            )
            for monitor in monitors
        ]
        select = self._awaited or self._successor(monitors)
        self.rows.show_rows(
            rows, COLUMNS, lambda row: row.monitor.id, select=select, empty=self._empty_lines()
        )
        if rows:
            self._awaited = None
        self.rows.set_title(f"Monitors in {env}")
        self._share_height()
        self._preview()
        self.paint_bars()

    def _successor(self, monitors: list[Monitor]) -> str | None:
        """An edit replaces a monitor, and the cursor follows it by its name."""
        if (old := self.monitor) is None or any(monitor.id == old.id for monitor in monitors):
            return None
        return next((new.id for new in reversed(monitors) if new.rule.name == old.rule.name), None)

    def _empty_lines(self) -> list[Line]:
        if reason := self.why_not("add"):
            return [line((reason, "muted"))]
        if self.context.store.fetched_at(MONITORS, self.env_in_view) is None:
            return [line(("Not read yet. They come once the gateway answers.", "muted"))]
        return no_monitors_lines(self.env_in_view, self.context.key_of("monitors.add"))

    def _preview(self) -> None:
        if (row := self.rows.selected) is None:
            return
        monitor, env = row.monitor, self.env_in_view
        self.page.set_title(monitor.rule.name)
        is_own = env == SANDBOX and not self.session.identity.is_token
        show_with_chart(
            self.page,
            monitor.id,
            views.summary_lines(monitor, row.days),
            views.monitor_chart(monitor.rule, row.days, self._versions[monitor.rule.agent]),
            [line((views.CORNER, "muted"))] * is_own,
        )
        read_at = self.context.store.fetched_at(SERIES, series_key(env, monitor.rule.agent))
        age = f"read {ago(read_at)}" if read_at else "metric not read yet"
        self.page.set_caption((age, "muted"))

    def _open_calls(self) -> None:
        if monitor := self.monitor:
            rule = monitor.rule
            self.context.open(
                CallsTarget(f"since:{rule.window_days}d", self.env_in_view, rule.agent)
            )

    def applies(self, action: str) -> bool:
        return action not in ("edit", "remove", "copy") or self.monitor is not None

    def why_not(self, action: str) -> str | None:
        if action not in ("add", "edit", "remove"):
            return None
        if action == "edit" and self.monitor and self.monitor.rule.metric not in METRICS:
            return f"This version does not know the metric {self.monitor.rule.metric}. Upgrade it."
        identity = self.session.identity
        return identity.lacks("evals") or identity.barred_from(self.env_in_view)

    def action_add(self) -> None:
        ask_for_monitor(self.context, self.session_in_view)

    def action_edit(self) -> None:
        if monitor := self.monitor:
            ask_for_rule(self.context, self.session_in_view, monitor.rule.metric, monitor)

    def action_copy(self) -> None:
        if monitor := self.monitor:
            self.context.copy(monitor.rule.name, "the monitor's name")

    def action_remove(self) -> None:
        if (monitor := self.monitor) is None:
            return
        context, session, rule = self.context, self.session_in_view, monitor.rule

        def remove() -> None:
            context.work(
                f"Deleting {rule.name}",
                lambda: remove_monitor(session, monitor),
                lambda _: context.say(f"Deleted {rule.name}.", "good"),
            )

        words = line(f"It fires on {views.rule_words(rule)}, for {views.whose(rule)}.")
        title = f"Delete {rule.name} from {self.env_in_view}?"
        self.app.push_screen(Dialog(title, [words], [Answer("y", "Delete it", remove)]))
