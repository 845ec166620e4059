"""Cases by the judge that broke them: diagnose, fix and decide many at once."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical

from pinecall_tui import widgets
from pinecall_tui.actions.groups.may_prove import why_not_prove
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING, Case, Group
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.models.groups.stages import Stage, Step
from pinecall_tui.models.links import Link, links_of_group
from pinecall_tui.models.targets import CasesTarget, GroupTarget, ShipTarget
from pinecall_tui.screens import settings, share
from pinecall_tui.screens.cases import decide
from pinecall_tui.screens.cases.judge_wrong import ask_about_group
from pinecall_tui.screens.frame.action_buttons import ActionButtons
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.groups import fix_actions
from pinecall_tui.screens.groups.group_list import list_groups
from pinecall_tui.screens.groups.proof_tracker import CHECK_EVERY_S, ProofTracker
from pinecall_tui.screens.groups.seen_cases import SeenCases
from pinecall_tui.screens.groups.stage_board import StageBoard
from pinecall_tui.screens.share.key import MARKDOWN_KEY
from pinecall_tui.store import inbox
from pinecall_tui.views import about
from pinecall_tui.views.groups.page import group_page
from pinecall_tui.views.groups.rows import ListedGroup
from pinecall_tui.views.groups.stage import LEGEND
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table

_MOST_LISTED = 100
_BUTTONS = {
    "next_step": "Next step",
    "diagnose": "Diagnose (1 eval)",
    "apply": "Apply the setting",
    "prove": "Prove the fix",
    "brief": "Ask your assistant",
    "persona": "Make a persona",
    "approve": "Approve all",
    "judge_was_wrong": "The judge's mistake",
    "ship": "Ship it",
}
# The others are `_take_step`'s own.
_ACTIONS = {
    Step.APPLY: "apply",
    Step.EDIT_CODE: "brief",
    Step.DISMISS: "judge_was_wrong",
    Step.PROVE: "prove",
    Step.HAND_OVER: "push",
}
_DECISIONS = ("approve", "discard", "judge_was_wrong")


class GroupsScreen(Frame):
    # A row needs the whole width, so the panes stack in any window.
    DEFAULT_CSS = """
    GroupsScreen #stack > Table { max-height: 40%; min-height: 5; }
    GroupsScreen #stack > Page { height: 1fr; }
    """
    BINDINGS = [
        bind("groups.next-step", "f", "Do the group's next step", footer="next step"),
        bind("groups.diagnose", "i", "Diagnose the group, which costs one eval", footer="diagnose"),
        bind("groups.approve", "a", "Approve all its waiting cases", footer="approve all"),
        bind(
            "groups.dismiss",
            "d",
            "Dismiss all its waiting cases",
            footer="dismiss",
            action="discard",
        ),
        bind("groups.undo", "u", "Undo the last decision", footer="undo"),
        bind("groups.apply", "s", "Apply the setting to your sandbox corner", footer="apply"),
        bind("groups.prove", "v", "Prove the fix: play before and after it", footer="prove"),
        bind("groups.push", "P", "Hand your settings to the team", footer="push"),
        bind("groups.ship", "S", "Ship the fix, or see it in production", footer="ship"),
        bind("groups.brief", "b", "Write a brief for your coding assistant", footer="brief"),
        bind(
            "groups.judge-was-wrong",
            "w",
            "Dismiss as the judge's mistake",
            footer="judge's mistake",
        ),
        bind("groups.persona", "m", "Make a persona, which costs one eval", footer="persona"),
        MARKDOWN_KEY,
        bind("groups.copy", "y", "Copy the group's id"),
    ]
    SHOWS_BOTH = True
    OPENS_WITH_ONE_RELOAD = True
    SEARCH_HINT = "a judge, an agent, a stage or words of the cause"
    LEGEND = LEGEND

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = Table[ListedGroup](self._moved, self._opened, id="groups")
        self.page = Page(id="group")
        self.page.placeholder = about.GROUPS
        self._labels = dict(_BUTTONS)
        self.buttons = ActionButtons(self._labels, width=21)
        self.board = StageBoard(context)
        self._seen = SeenCases()
        self._trackers: dict[str, ProofTracker] = {}

    def compose_panes(self) -> ComposeResult:
        yield Vertical(self.rows, self.page, self.buttons, id="stack")

    def on_mount(self) -> None:
        self.set_interval(CHECK_EVERY_S, self._check)

    def on_screen_resume(self) -> None:
        # The checks import much, on threads that would share the interpreter with the first paint.
        self.call_after_refresh(self._watch)

    def _watch(self) -> None:
        if self.is_active:
            self.board.watch()
            self._check()

    def on_screen_suspend(self) -> None:
        self.board.stop_watching()

    def _check(self) -> None:
        if self.is_active and (group := self.group_or_none):
            self._tracker_of(group).check()
            self.board.check_files()

    def _tracker_of(self, group: Group) -> ProofTracker:
        """Groups can merge while a proof plays."""
        known = (self._trackers[id] for id in group.ids if id in self._trackers)
        tracker = self._trackers[group.id] = next(known, None) or ProofTracker(self.context, group)
        tracker.group = group
        return tracker

    @property
    def tab_count(self) -> int:
        return 2

    @property
    def group_or_none(self) -> Group | None:
        return row.group if (row := self.rows.selected) else None

    @property
    def group(self) -> Group:
        if (group := self.group_or_none) is None:
            raise Problem("There is no group here.")
        return group

    def reload(self) -> None:
        self.board.read()
        self._list(stay_on=self._seen.group_id)

    def show_tab(self, index: int) -> None:
        self.tab, self.rows.cursor = index, 0
        self._list(stay_on=None)

    def searched(self) -> None:
        self.show_tab(self.tab)

    def scope_changed(self) -> None:
        self.board.read()
        self.show_tab(self.tab)

    def links(self) -> list[Link]:
        return links_of_group(self.group, self.context.scope.watched_env)

    def check_target(self, target: GroupTarget) -> None:
        self._agent_of(target)

    def _agent_of(self, target: GroupTarget) -> str:
        if group := inbox.group_by_id(self.context.store, target.id):
            return group.agent
        raise Problem("That group is not here: it is not synced yet, or its cases are gone.")

    def show_target(self, target: GroupTarget) -> None:
        self.show_agent(self._agent_of(target))
        self._reveal(target.id)
        if target.takes_step:
            self.board.once_checked(self.group, partial(self._take_step, self.group, None))

    def _reveal(self, group_id: str | None) -> None:
        self.board.read()
        found = next((row for row in self.board.rows if group_id in row.group.ids), None)
        self.tab = int(not found.stage.is_open) if found else self.tab
        self._list(stay_on=group_id)

    def _moved(self) -> None:
        self._list(stay_on=self.group.id)

    def _list(self, stay_on: str | None) -> None:
        list_groups(self.rows, self.board.rows, self.tab, self.search_text, stay_on)
        self._preview()

    def _preview(self) -> None:
        group = self.group_or_none
        stored = (
            inbox.cases_of_group(self.context.store, *group.ids, limit=_MOST_LISTED)
            if group
            else []
        )
        cases = [self.context.inbox.laid_over(case) for case in stored]
        if group and not self._seen.is_of(group):
            self._tracker_of(group).check()
        self._seen.show(group, cases)
        self.page.set_title(f"{group.judge} · {group.agent}" if group else "")
        width = max(self.page.inner_width - 2, 50)
        row, proof = self.rows.selected, self._tracker_of(group).state if group else None
        lines = group_page(row.group, row.stage, cases, width, proof) if row else []
        self.page.show(lines, self._seen.group_id)
        self.paint_bars()

    def on_resize(self) -> None:
        self.call_after_refresh(self._preview)

    def paint_bars(self) -> None:
        super().paint_bars()
        row = self.rows.selected
        has_step = row and row.stage.step != Step.NONE
        self._labels["next_step"] = f"Next: {row.stage.step}" if row and has_step else "Next step"
        self.buttons.display = row is not None
        self.buttons.follow(self, "next_step")

    def why_not(self, action: str) -> str | None:
        group = self.group_or_none
        if action == "undo":
            return decide.why_not_undo(self.context)
        if action not in (*_BUTTONS, "discard", "copy", "push", "markdown"):
            return None
        if group is None:
            return "There is no group here."
        if action == "next_step" and (row := self.rows.selected) and row.stage.step == Step.NONE:
            return row.stage.next_step
        if action in _DECISIONS and not self._seen.waiting:
            return "No case of this group is waiting."
        if action == "apply":
            return fix_actions.why_not_apply(self.context, group)
        return why_not_prove(self.session) if action == "prove" else None

    def _decide(self, seen: Sequence[Case], verdict: Verdict, also: str = "") -> None:
        unseen = len(self._seen.waiting) - len(seen)
        also = also or (f"{count(unseen, 'new case')} still waiting." if unseen > 0 else "")
        decide.decide(self.context, seen, verdict, also=also)
        self._seen.group_id = None
        self.context.decided()

    def action_approve(self) -> None:
        self._decide(self._seen.read(), Verdict(APPROVED))

    def action_discard(self) -> None:
        self._decide(self._seen.read(), Verdict(DISMISSED))

    def action_judge_was_wrong(self) -> None:
        ask_about_group(self.context, self.group, self._seen.read(), self._decide)

    def action_undo(self) -> None:
        undone = decide.undo(self.context)
        self._seen.group_id = None
        self._reveal(undone.group)
        self.context.decided()

    def action_next_step(self) -> None:
        if row := self.rows.selected:
            self.board.once_checked(row.group, partial(self._take_step, row.group, row.stage.step))

    def _take_step(self, meant: Group, shown: Step | None) -> None:
        """`shown` is the step that the user saw, if they saw one."""
        row = self.rows.selected
        if not (self.is_active and row and meant.id in row.group.ids):
            return
        group, stage, step = row.group, row.stage, row.stage.step
        if shown not in (None, step) or step == Step.NONE:
            self.context.say(f"Its stage is now “{stage.name}”. {stage.next_step}", "warn")
        elif action := _ACTIONS.get(step):
            if reason := self.why_not(action):
                raise Problem(reason)
            getattr(self, f"action_{action}")()
        elif step == Step.DIAGNOSE:
            fix_actions.diagnose(self.context, group, asks=shown is None)
        elif step == Step.APPROVE:
            self._ask_to_approve(stage)
        elif step == Step.OPEN_NEW_GROUP:
            self.context.open(GroupTarget(stage.new_group or ""))
        else:
            self.context.open(ShipTarget(group.agent, group.id, takes_step=True))

    def _ask_to_approve(self, stage: Stage) -> None:
        cases = self._seen.read()
        approve = widgets.dialogs.Answer(
            "enter", "Approve", lambda: self._decide(cases, Verdict(APPROVED))
        )
        title = f"Approve {count(len(cases), 'case')}?"
        self.app.push_screen(
            widgets.dialogs.Dialog(title, [line(stage.detail), line(stage.next_step)], [approve])
        )

    def action_diagnose(self) -> None:
        fix_actions.diagnose(self.context, self.group)

    def action_apply(self) -> None:
        fix_actions.ask_to_apply(self.context, self.group)

    def action_prove(self) -> None:
        self.context.message = None
        self.app.push_screen(self.context.factory.proof(self.context, self._tracker_of(self.group)))

    def action_push(self) -> None:
        settings.confirm_write.ask_to_push(self.context, self.group.agent)

    def action_ship(self) -> None:
        self.context.open(ShipTarget(self.group.agent, self.group.id))

    def action_brief(self) -> None:
        fix_actions.show_brief(self.context, self.group)

    def action_persona(self) -> None:
        fix_actions.make_persona(self.context, self.group)

    def action_markdown(self) -> None:
        if row := self.rows.selected:
            share.dialog.offer_group(self.context, row.group, row.stage)

    def action_copy(self) -> None:
        self.context.copy(self.group.id, "the group's id")

    def _opened(self) -> None:
        group = self.group
        status = PENDING if self._seen.waiting else group.status
        self.context.open(CasesTarget(f"group:{','.join(group.ids)}", status))
