"""The groups with their stages, kept up to date while the Groups screen is in view."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from pinecall_tui import actions
from pinecall_tui.actions.groups.stage import stages_of
from pinecall_tui.actions.settings.edit import refresh_cache, why_not_read
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.case import APPROVED, PENDING, Group
from pinecall_tui.screens.frame.context import AppContext, in_thread
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.groups.rows import ListedGroup

_PULL, _PULL_EVERY_S = "the groups' stages", 10


class StageBoard:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self.rows: list[ListedGroup] = []
        self._is_checking = False

    def read(self) -> None:
        inbox = self._context.inbox
        groups = inbox.groups()
        waiting = inbox.count_waiting(groups)
        # The gateway closes a group only when its last decision has been sent.
        as_decided = [
            replace(group, status=APPROVED)
            if group.status == PENDING and group.id not in waiting
            else group
            for group in groups
        ]
        stages = stages_of(self._context.session, as_decided)
        self.rows = [
            ListedGroup(group, stages[group.id], waiting.get(group.id, 0)) for group in groups
        ]

    def watch(self) -> None:
        self._context.keep_fresh(_PULL, self._pull, _PULL_EVERY_S)

    def _pull(self, sync_context: SyncContext) -> bool:
        return actions.groups.stage_check.pull_stages(self._context.session, sync_context)

    def stop_watching(self) -> None:
        self._context.with_sync(lambda sync: sync.drop(_PULL))

    def check_files(self) -> None:
        def done(has_changed: bool) -> None:
            self._is_checking = False
            if has_changed:
                self._context.reload_soon()

        if not self._is_checking:
            self._is_checking = True
            in_thread(self._context.app, self._check, done)

    def _check(self) -> bool:
        with suppress(Problem):  # sync reports a store that cannot be written
            return actions.groups.stage_check.check_stages(self._context.session)
        return False

    def once_checked(self, group: Group, then: Callable[[], object]) -> None:
        """For what must not act on a stage that a colleague or a save has just changed."""
        context = self._context

        def check() -> None:
            if not (context.status.state == events.OFFLINE or why_not_read(context.session)):
                refresh_cache(context.session, group.agent)
            self._check()

        context.work("Checking the group's stage", check, lambda _: then())
