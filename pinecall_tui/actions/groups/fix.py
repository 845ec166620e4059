"""A group's buttons. Each costs money or changes the agent, so none is queued or retried."""

from dataclasses import dataclass
from typing import Any

from pinecall_tui import gateway, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import read_corner, why_not_read
from pinecall_tui.actions.settings.write import why_not_change, write
from pinecall_tui.actions.write_through import best_effort
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import command
from pinecall_tui.models.cases.case import SETTING, Group, Proposal
from pinecall_tui.models.groups.fix_notes import note_naming
from pinecall_tui.models.groups.group import with_diagnosis
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.settings.knobs import KNOWLEDGE
from pinecall_tui.models.settings.versions import BASELINE_NOTE, TEAM, YOURS, Corner
from pinecall_tui.models.wire.personas import GroupPersonas
from pinecall_tui.views.groups.diagnosis import next_step_of

# Knobs whose fields mean something apart, such as what memory never keeps.
_NESTED = ("memory", "turn")


@dataclass(frozen=True)
class ApplyPlan:
    """What the user is shown, and so exactly what is written."""

    group_id: str
    corner: Corner
    where: str
    # The value in effect, which may be the team's. None when the knob is not set.
    before: Any
    after: Any
    # The knowledge with the change added to it; None when `after` drops none of it.
    appended: str | None

    def value(self, *, append: bool) -> Any:
        return self.appended if append and self.appended is not None else self.after


def diagnose(session: Session, group: Group) -> Group:
    """Costs one eval, and replaces the group's earlier diagnosis."""

    diagnosed = gateway.cases.propose(session.gateway, group.id)
    _cache_group(session, diagnosed)
    return with_diagnosis(group, diagnosed)


@best_effort
def _cache_group(session: Session, group: Group) -> None:

    sync.pull.record_group(session.sync_context, group)


def make_persona(session: Session, group: Group) -> GroupPersonas:
    """Costs one eval. The gateway saves the persona, over any of the same name."""

    made = gateway.cases.make_persona(session.gateway, group.id)
    _refresh_personas(session, group)
    return made


@best_effort
def _refresh_personas(session: Session, group: Group) -> None:

    sync.pull.pull_group(session.sync_context, group.id)
    sync.personas.pull_personas(session.sync_context, group.agent, session.env)


def plan_apply(session: Session, group: Group) -> ApplyPlan:
    """Reads the settings and writes nothing."""
    proposal = _proposed_setting(group)
    identity = session.identify()
    if reason := why_not_read(session) or identity.barred_from(SANDBOX):
        raise Problem(f"The setting cannot be applied. {reason}")
    corner = read_corner(session, group.agent, TEAM if identity.is_token else YOURS)
    if reason := why_not_change(session, corner):
        raise Problem(reason)
    if corner.settings.fixes(proposal.where):
        raise Problem(
            f"{group.agent} fixes {proposal.where} in its code, so no setting can change it. "
            "Change it there: the brief has the value."
        )
    before = corner.in_effect.get(proposal.where)
    after, appended = proposal.change, None
    if proposal.where == KNOWLEDGE:
        if not (isinstance(after, str) and after.strip()):
            raise Problem("The diagnosis has no words for the knowledge. Diagnose the group again.")
        appended = with_words_added(before, after)
    elif proposal.where in _NESTED and isinstance(before, dict) and isinstance(after, dict):
        after = before | after
    return ApplyPlan(group.id, corner, proposal.where, before, after, appended)


def _proposed_setting(group: Group) -> Proposal:
    if group.proposal is None or group.proposal.kind != SETTING:
        found = f"a diagnosis of kind {group.proposal.kind}" if group.proposal else "no diagnosis"
        step = next_step_of(group)
        if group.proposal is None:
            step += f" Run `{command('pinecall-tui', 'cases', 'propose', names=[group.id])}`."
        raise Problem(f"There is no setting to apply: the group has {found}. {step}")
    return group.proposal


def with_words_added(before: object, change: object) -> str | None:
    if not (isinstance(before, str) and isinstance(change, str)) or before.strip() in change:
        return None
    # Applied twice, a change is not added twice.
    is_there = f"\n{change.strip()}\n" in f"\n{before.strip()}\n"
    return before if is_there else f"{before.rstrip()}\n{change.strip()}"


def apply(session: Session, plan: ApplyPlan, *, append: bool) -> Corner:
    """The corner's other knobs stay. It is the sandbox's, whatever environment is in view."""
    corner = plan.corner
    if corner.name == YOURS and corner.newest.number == 0:
        # A proof will need it, and now it can be saved without changing what is in effect.
        corner = write(session, corner.replaced({}, BASELINE_NOTE))
    note = note_naming([plan.group_id])
    change = corner.changed({plan.where: plan.value(append=append)}, note)
    return write(session, change)
