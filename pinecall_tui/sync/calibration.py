"""What people's decisions teach about a judge, there and back."""

from contextlib import suppress
from functools import partial

from pinecall_tui.core.errors import Refused
from pinecall_tui.gateway.judges import label_call
from pinecall_tui.models.cases.case import APPROVED, PENDING, Case
from pinecall_tui.store import inbox, labels
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.judges import pull_calibration
from pinecall_tui.sync.pull import each_unless_refused


def labels_approval(context: SyncContext, case: Case) -> bool:
    """An approval says that its judges were right, if the config counts it so."""
    has_labels = case.status == APPROVED and bool(case.source_call and case.judges)
    return context.config.label_approvals and has_labels


def label_approval(context: SyncContext, case: Case) -> None:
    gateway = context.gateway.in_env(case.source_env)
    for judge in case.judges:
        # A call that this key cannot read takes no label, and the case stays approved.
        with suppress(Refused):
            label_call(gateway, case.source_call or "", judge, held=False)
            labels.correct(context.store, case.source_call, judge, held=False)


def pull_inbox_judges(context: SyncContext) -> bool:
    """Those of the agents that have a case waiting, so that the inbox can flag one."""
    agents = [agent for status, agent in inbox.tallies(context.store) if status == PENDING]
    return each_unless_refused(
        partial(pull_calibration, context, agent, env)
        for agent in agents
        for env in context.identity.environments
    )
