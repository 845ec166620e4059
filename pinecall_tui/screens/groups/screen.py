"""Cases by the judge that broke them: diagnose, fix and decide many at once."""

import time
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical

from pinecall_tui.actions.groups.prove_subject import is_applied, why_not_prove
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.cases import APPROVED, DISMISSED, NO_FAULT, PENDING, SETTING, Case, Group
from pinecall_tui.models.decisions import Verdict
from pinecall_tui.models.query import fold
from pinecall_tui.models.targets import CasesTarget, GroupTarget
from pinecall_tui.screens import settings
from pinecall_tui.screens.cases import decide
from pinecall_tui.screens.cases.cursor import READING_TIME_S
from pinecall_tui.screens.cases.judge_wrong import ask_about_group
from pinecall_tui.screens.frame.action_buttons import ActionButtons
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.groups import fix_actions
from pinecall_tui.screens.groups.proof_screen import ProofScreen
from pinecall_tui.screens.groups.proof_tracker import CHECK_EVERY_S, ProofTracker
from pinecall_tui.store import inbox
from pinecall_tui.views.groups.page import group_page, group_row
from pinecall_tui.views.lines import Span, line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.rows import RowList

_MOST_LISTED = 100
_BUTTONS = {
    "diagnose": "Diagnose (1 eval)",
    "apply": "Apply the setting",
    "prove": "Prove the fix",
    "brief": "Open in your assistant",
    "persona": "Make a persona",
    "approve": "Approve all",
    "judge_was_wrong": "The judge's mistake",
}
_NEXT_ACTIONS = {SETTING: "apply", NO_FAULT: "judge_was_wrong"}
_DECISIONS = ("approve", "discard", "judge_was_wrong")


class GroupsScreen(Frame):
    BINDINGS = [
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
        bind("groups.brief", "b", "Write a brief for your coding assistant", footer="brief"),
        bind(
            "groups.judge-was-wrong",
            "w",
            "Dismiss as the judge's mistake",
            footer="judge's mistake",
        ),
        bind("groups.persona", "m", "Make a persona, which costs one eval", footer="persona"),
        bind("groups.copy", "y", "Copy the group's id"),
    ]
    SHOWS_BOTH = True
    SEARCH_HINT = "a judge, an agent or words of the cause"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows = RowList(self._moved, self._opened, id="groups", classes="list")
        self.page = Page(id="group")
        self.buttons = ActionButtons(_BUTTONS, width=25)
        self.groups: list[Group] = []
        self._waiting: dict[str, int] = {}
        # The waiting cases of the group in view, each as first seen and with the moment it came.
        self._seen: dict[str, tuple[Case, float]] = {}
        self._seen_in: str | None = None
        self._has_many_agents = False
        self._trackers: dict[str, ProofTracker] = {}

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield Vertical(self.page, self.buttons, classes="detail")

    def on_mount(self) -> None:
        self.set_interval(CHECK_EVERY_S, self._check_proof)

    def on_screen_resume(self) -> None:
        self._check_proof()

    def _check_proof(self) -> None:
        if self.is_active and (group := self.group_or_none):
            self._tracker_of(group).check()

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
        return self.rows.at_cursor(self.groups)

    @property
    def group(self) -> Group:
        if (group := self.group_or_none) is None:
            raise Problem("There is no group here.")
        return group

    def reload(self) -> None:
        self._list(stay_on=self._seen_in)

    def show_tab(self, index: int) -> None:
        self.tab, self.rows.cursor = index, 0
        self._list(stay_on=None)

    def searched(self) -> None:
        self.show_tab(self.tab)

    def scope_changed(self) -> None:
        self.show_tab(self.tab)

    def check_target(self, target: GroupTarget) -> None:
        self._agent_of(target)

    def _agent_of(self, target: GroupTarget) -> str:
        if group := inbox.group_by_id(self.context.store, target.id):
            return group.agent
        raise Problem("That group is not here: it is not synced yet, or its cases are gone.")

    def show_target(self, target: GroupTarget) -> None:
        self.show_agent(self._agent_of(target))
        self._list(stay_on=target.id)
        self.tab = int(self.group.id not in self._waiting)

    def _moved(self) -> None:
        self._list(stay_on=self.group.id)

    def _list(self, stay_on: str | None) -> None:
        """The group under the cursor stays listed until the cursor leaves it."""
        groups = self.context.inbox.groups()
        self._waiting = self.context.inbox.count_waiting(groups)
        words = fold(self.search_text).split()
        found = [
            group
            for group in groups
            if all(word in fold(f"{group.judge} {group.agent} {group.cause}") for word in words)
        ]
        found.sort(key=lambda group: (-group.size * (not self.tab), -group.since))
        self.groups = [
            group
            for group in found
            if (group.id in self._waiting) != bool(self.tab) or stay_on in group.ids
        ]
        waiting = sum(group.id in self._waiting for group in found)
        self.rows.set_tabs([f"Waiting {waiting}", f"Decided {len(found) - waiting}"], self.tab)
        self._has_many_agents = len({group.agent for group in found}) > 1
        cursor = next((at for at, group in enumerate(self.groups) if stay_on in group.ids), None)
        lead = (
            "Nothing matches."
            if words
            else ("No group is decided yet." if self.tab else "No group has a case waiting.")
        )
        empty = [
            line((lead, "strong")),
            line(("Cases gather here by the judge that broke them.", "muted")),
        ]
        self.rows.show(len(self.groups), self._row, cursor=cursor, empty=empty)
        self._preview()

    def _row(self, index: int, width: int) -> list[Span]:
        group = self.groups[index]
        number = self._waiting.get(group.id, 0) if self.tab == 0 else group.size
        return group_row(group, number, width, with_agent=self._has_many_agents)

    def _preview(self) -> None:
        group = self.group_or_none
        stored = (
            inbox.cases_of_group(self.context.store, *group.ids, limit=_MOST_LISTED)
            if group
            else []
        )
        cases = [self.context.inbox.laid_over(case) for case in stored]
        is_same = group is not None and self._seen_in in group.ids
        came_at = time.monotonic() if is_same else -READING_TIME_S
        before = self._seen if is_same else {}
        self._seen = {
            case.id: before.get(case.id, (case, came_at))
            for case in cases
            if case.status == PENDING
        }
        self._seen_in = group.id if group else None
        if group and not is_same:
            self._tracker_of(group).check()
        self.page.set_title(f"{group.judge} · {group.agent}" if group else "")
        width = max(self.page.inner_width - 2, 50)
        lines = group_page(group, cases, width, self._step_after_fix(group)) if group else []
        self.page.show(lines, self._seen_in)
        self.paint_bars()

    def on_resize(self) -> None:
        self.call_after_refresh(self._preview)

    def paint_bars(self) -> None:
        super().paint_bars()
        group = self.group_or_none
        self.buttons.follow(self, self._next_action(group) if group else "diagnose")

    def _step_after_fix(self, group: Group) -> str | None:
        tracker = self._tracker_of(group)
        if state := tracker.state:
            return f"{state[0]}. v shows the proof."
        return (
            "The setting is in your corner. Prove the fix."
            if is_applied(self.session, group)
            else None
        )

    def _next_action(self, group: Group) -> str:
        if self._tracker_of(group).state or is_applied(self.session, group):
            return "prove"
        return _NEXT_ACTIONS.get(group.proposal.kind, "brief") if group.proposal else "diagnose"

    def why_not(self, action: str) -> str | None:
        group = self.group_or_none
        if action == "undo":
            return decide.why_not_undo(self.context)
        if action not in (*_BUTTONS, "discard", "copy", "push"):
            return None
        if group is None:
            return "There is no group here."
        if action in _DECISIONS and not self._seen:
            return "No case of this group is waiting."
        if action == "apply":
            return fix_actions.why_not_apply(self.context, group)
        return why_not_prove(self.session) if action == "prove" else None

    def _read_cases(self) -> list[Case]:
        """A case that joined a moment ago has not been seen, and keeps waiting."""
        read = [
            case
            for case, came_at in self._seen.values()
            if time.monotonic() - came_at >= READING_TIME_S
        ]
        if not read:
            raise Problem("These cases have only just arrived. Look, then press again.")
        return read

    def _decide(self, seen: Sequence[Case], verdict: Verdict, also: str = "") -> None:
        unseen = len(self._seen) - len(seen)
        also = also or (f"{count(unseen, 'new case')} still waiting." if unseen > 0 else "")
        decide.decide(self.context, seen, verdict, also=also)
        self._seen_in = None
        self.context.decided()

    def action_approve(self) -> None:
        self._decide(self._read_cases(), Verdict(APPROVED))

    def action_discard(self) -> None:
        self._decide(self._read_cases(), Verdict(DISMISSED))

    def action_judge_was_wrong(self) -> None:
        ask_about_group(self.context, self.group, self._read_cases(), self._decide)

    def action_undo(self) -> None:
        undone = decide.undo(self.context)
        self.tab, self._seen_in = int(undone.seen_status != PENDING), None
        self._list(stay_on=undone.group)
        self.context.decided()

    def action_diagnose(self) -> None:
        fix_actions.diagnose(self.context, self.group)

    def action_apply(self) -> None:
        fix_actions.ask_to_apply(self.context, self.group)

    def action_prove(self) -> None:
        self.context.message = None
        self.app.push_screen(ProofScreen(self.context, self._tracker_of(self.group)))

    def action_push(self) -> None:
        settings.confirm_write.ask_to_push(self.context, self.group.agent)

    def action_brief(self) -> None:
        fix_actions.show_brief(self.context, self.group)

    def action_persona(self) -> None:
        fix_actions.make_persona(self.context, self.group)

    def action_copy(self) -> None:
        self.context.copy(self.group.id, "the group's id")

    def _opened(self) -> None:
        group = self.group
        status = PENDING if self._seen else group.status
        self.context.open(CasesTarget(f"group:{','.join(group.ids)}", status))
