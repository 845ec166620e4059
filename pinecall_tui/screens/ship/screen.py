"""A change in production: its canary as the calls come in, and every step of `ship`."""

from textual.app import ComposeResult
from textual.containers import Vertical

from pinecall_tui.actions.groups.stage import stage_of
from pinecall_tui.actions.ship import end
from pinecall_tui.actions.ship import status as statuses
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.settings.versions import PRODUCTION
from pinecall_tui.models.ship.next_step import Move, NextMove, next_move
from pinecall_tui.models.ship.rollout import Phase
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.models.targets import CallsTarget, GroupTarget, ShipTarget, VersionTarget
from pinecall_tui.screens import settings
from pinecall_tui.screens.frame.action_buttons import ActionButtons
from pinecall_tui.screens.frame.context import AppContext, attempt, post
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.ship import questions
from pinecall_tui.screens.ship.auto import AutoShip
from pinecall_tui.store import inbox
from pinecall_tui.store.settings import cached_settings
from pinecall_tui.store.ship import cached_status
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Line, line
from pinecall_tui.views.ship import board as ship_board
from pinecall_tui.views.ship import judges as ship_judges
from pinecall_tui.views.ship.judges import JudgeRow
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page, rows_of
from pinecall_tui.widgets.table import Table

# Sync follows a running canary by itself. This is for a deploy, and for a colleague's start.
_EVERY_S = 15
_BUTTONS = {
    "start": "Start",
    "share": "Share",
    "watch": "Auto",
    "promote": "Promote",
    "stop": "Stop",
    "deployed": "Deployed",
}
_FRAME_ROWS = 2
# The bars, the summary, the table's frame, and the latency.
_OTHER_ROWS = 22
_TALL_FROM = 40


class JudgeTable(Table[JudgeRow]):
    BINDINGS = [bind("ship.open", "enter", "Open the judge's broken calls", footer="broken calls")]


class ShipScreen(Frame):
    DEFAULT_CSS = """
    ShipScreen #summary { max-height: 50%; }
    ShipScreen #judges { max-height: 65%; }
    ShipScreen.-short #judges { max-height: 45%; }
    ShipScreen #change { min-height: 3; }
    """
    BINDINGS = [
        bind("ship.next-step", "f", "Do the next step", footer="next step"),
        bind("ship.start", "s", "Start a canary on a share of production's calls"),
        bind("ship.share", "percent_sign", "Widen, narrow or pause the canary"),
        bind("ship.watch", "W", "Switch auto on or off: it promotes or stops at the verdict"),
        bind("ship.promote", "P", "Give the candidate to every call"),
        bind("ship.stop", "x", "Take the candidate away"),
        bind("ship.deployed", "D", "Mark a fix in the code as deployed"),
        bind(
            "ship.close", "escape", "Back; the canary keeps running", footer="back", action="back"
        ),
    ]
    LEGEND = ship_board.LEGEND

    def __init__(self, context: AppContext, target: ShipTarget) -> None:
        super().__init__(context)
        self.target, self.agent = target, target.agent
        self.summary, self.page = Page(id="summary"), Page(id="change")
        self.table = JudgeTable(on_open=self._open_calls, id="judges")
        self._labels = dict(_BUTTONS)
        self.buttons = ActionButtons(self._labels, width=12)
        self.auto = context.shared(AutoShip)
        self.status: ShipStatus | None = None
        self.next: NextMove | None = None
        self._refusals = settings.refusals.PullRefusals(self.session)
        self._pull_name = f"the Ship screen {id(self)}"
        self._wants_step = target.takes_step

    @property
    def env_in_view(self) -> str:
        return self.session.env if statuses.why_not_see(self.session) else PRODUCTION

    @property
    def group(self) -> Group | None:
        group_id = self.target.group
        return inbox.group_by_id(self.context.store, group_id) if group_id else None

    @property
    def seen(self) -> ShipStatus:
        if self.status is None:
            raise Problem(self._why_no_status())
        return self.status

    def compose_panes(self) -> ComposeResult:
        yield Vertical(self.summary, self.table, self.page, self.buttons)

    @property
    def first_pane(self) -> Page | JudgeTable:
        return self.table if self.table.display else self.summary

    def on_mount(self) -> None:
        self.context.keep_fresh(self._pull_name, self._pull, _EVERY_S)

    def on_unmount(self) -> None:
        self.context.with_sync(lambda live: live.drop(self._pull_name))

    def on_resize(self) -> None:
        self.set_class(self.size.height < _TALL_FROM, "-short")
        self.call_after_refresh(attempt, self.app, self.reload)

    def _pull(self, _: SyncContext) -> bool:
        """Called on sync's thread."""
        if statuses.why_not_see(self.session):
            return False
        return self._refusals.pull(
            self.agent, lambda: bool(statuses.status(self.session, self.agent, self.group))
        )

    def _why_no_status(self) -> str:
        if reason := statuses.why_not_see(self.session):
            return f"{reason} Or hand the fix to the team, for a colleague to ship."
        if self.context.status.state in (events.LIVE, events.SYNCING):
            return self._refusals.of(self.agent) or f"Reading {self.agent} in production…"
        return f"Nothing is cached about {self.agent} in production, and the gateway is offline."

    def reload(self) -> None:
        store, group = self.context.store, self.group
        may_see = not statuses.why_not_see(self.session)
        status = cached_status(store, self.agent, group) if may_see else None
        # An equal one has already worked out its verdict and its estimate.
        self.status = self.status if status == self.status else status
        self.next = None
        if self.status:
            stage = stage_of(self.session, group) if group else None
            corners = cached_settings(store, self.agent)
            self.next = next_move(self.status, corners, stage, self.target.source)
        self._show_summary(group)
        self._show_judges()
        title, lines = ship_board.detail(self.status, self.size.width - 4)
        self.page.set_title(title)
        self.page.show(lines, title)
        self.paint_bars()
        if self._wants_step and self.status:
            self._wants_step = False
            post(self.app, self._begin_if_asked)

    def _begin_if_asked(self) -> None:
        """Only a first step: any other needs the counts to be seen first."""
        move = self.next and self.next.move
        if self.is_active and move in (Move.START, Move.DEPLOYED) and not self.why_not(move):
            self.action_next_step()

    def _show_summary(self, group: Group | None) -> None:
        lines: list[Line] = [line((self._why_no_status(), "warn"))]
        if self.status and self.next:
            lines = ship_board.summary(self.status, self.next, is_auto=self.auto.is_on(self.agent))
        fix = self.status and self.status.fix
        judge = fix.judge if fix else group and group.judge
        self.summary.set_title(f"Ship · {f'{judge} on ' * bool(judge)}{self.agent}")
        is_live = self.context.status.state == events.LIVE and not self._refusals.of(self.agent)
        self.summary.set_caption(*ship_board.age_spans(self.status, is_live=is_live))
        self.summary.show(lines)
        self.summary.styles.height = len(rows_of(lines, max(self.size.width - 4, 20))) + _FRAME_ROWS

    def _show_judges(self) -> None:
        status = self.status
        rows = ship_judges.judge_rows(status, self.size.height - _OTHER_ROWS) if status else []
        if self.table.display != bool(rows):
            self.table.display = bool(rows)
            self.set_focus(self.first_pane)
        if status and rows:
            columns = ship_judges.judge_columns(status, rows, self.size.width - 4)
            self.table.show_rows(rows, columns, lambda row: row.id)
            self.table.styles.height = len(rows) + _FRAME_ROWS + 1
            self.table.set_title(ship_board.calls_words(status))
            self.table.set_caption(*ship_judges.bar_legend(status, rows))

    def paint_bars(self) -> None:
        super().paint_bars()
        is_auto = self.auto.is_on(self.agent)
        self._labels["watch"] = "Auto off" if is_auto else "Auto"
        self.buttons.follow(self, self.next.move if self.next and not is_auto else "")

    def why_not(self, action: str) -> str | None:
        if action not in (*_BUTTONS, "next_step"):
            return None
        if (status := self.status) is None or self.next is None:
            return self._why_no_status()
        if action == "next_step":
            return self._why_no_step(self.next)
        if action == "watch" and self.auto.is_on(self.agent):
            return None
        if self.context.status.state == events.OFFLINE:
            return "This needs the gateway, which is offline."
        if action == "deployed":
            is_hidden = status.has_canary
            return "Promote or stop the canary first." if is_hidden else None
        return statuses.why_not_ship(self.session) or _why_not_write(status, action)

    def _why_no_step(self, step: NextMove) -> str | None:
        if self.auto.is_on(self.agent):
            return "Auto is on, and takes the next step by itself."
        return step.words if step.move == Move.NONE else self.why_not(step.move)

    def action_next_step(self) -> None:
        if (step := self.next) is None:
            return
        if step.move == Move.OPEN_CANARY:
            self.context.open(ShipTarget(self.agent))
        elif step.move == Move.OPEN_GROUP:
            self._open_group()
        elif step.move == Move.OPEN_SETTINGS:
            self.context.open(VersionTarget(self.agent, step.source, step.version))
        else:
            getattr(self, f"action_{step.move}")()

    def _open_group(self) -> None:
        fix = self.seen.fix
        if self.app.current_mode == "groups" and self.target.group:
            while len(self.app.screen_stack) > 1:
                self.app.pop_screen()
        elif group := self.target.group or (fix and fix.group_ids[0]):
            self.context.open(GroupTarget(group))

    def action_start(self) -> None:
        if self.next:
            questions.ask_to_start(self.context, self.seen, self.group, self.next.source)

    def action_share(self) -> None:
        questions.ask_for_share(self.context, self.seen)

    def action_watch(self) -> None:
        if self.auto.is_on(self.agent):
            self.auto.switch_off(self.agent)
            self.context.say("Auto is off. The canary keeps running.")
            self.reload()
        else:
            questions.ask_to_watch(self.context, self.seen)

    def action_promote(self) -> None:
        questions.ask_to_end(self.context, self.seen, promotes=True)

    def action_stop(self) -> None:
        questions.ask_to_end(self.context, self.seen, promotes=False)

    def action_deployed(self) -> None:
        questions.ask_when_deployed(self.context, self.agent, self.group)

    def _open_calls(self) -> None:
        if row := self.table.selected:
            search = ship_judges.calls_search(self.seen, row)
            self.context.open(CallsTarget(search, PRODUCTION, self.agent))


def _why_not_write(status: ShipStatus, action: str) -> str | None:
    rollout = status.rollout
    if action == "start":
        is_in_the_way = rollout.canary and (rollout.saves or not rollout.phase.is_half_done)
        return (
            "This agent has a canary already. Promote or stop it first." if is_in_the_way else None
        )
    if action == "promote":
        return end.why_not_promote(status, force=True, in_app=True)
    if action == "share":
        return end.why_not_share(status, 0, in_app=True)
    if action == "watch" and status.has_canary and status.state != Phase.STARTING:
        return status.obstacle
    return end.why_not_stop(status)
