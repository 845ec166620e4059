"""What a proof is about: its cases, the other goldens, and whether each can be checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pinecall_tui import gateway
from pinecall_tui.actions.cases.find import find_case, find_group, is_group_id, read_members
from pinecall_tui.actions.groups.may_prove import why_not_prove
from pinecall_tui.actions.runs import suite
from pinecall_tui.actions.runs.preflight import located, read_agent_parts
from pinecall_tui.actions.runs.select import Selection, choose_suite
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Problems
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases.case import DISMISSED, Case
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.goldens.preflight import faults_against
from pinecall_tui.models.proofs.plays import golden_digest
from pinecall_tui.models.proofs.trial import Trial, checks_of_judge, unread_by_diagnosis
from pinecall_tui.project.base_goldens import read_base_goldens
from pinecall_tui.project.git_change import BaseCode

_MOST_NAMED = 10


@dataclass(frozen=True)
class Subject:
    """One case, or a group's cases less the dismissed."""

    name: str
    id: str
    agent: str
    cases: list[Case]
    # A group is proven for its one judge; a single case, with None here, for all of its checks.
    judge: str | None = None
    # The ids of the cases that the group's diagnosis was made without.
    unread: set[str] = field(default_factory=set)
    # The rest of the group.
    left_out: list[Case] = field(default_factory=list)


@dataclass(frozen=True)
class Lineup:
    cases: tuple[Trial, ...]
    others: tuple[Trial, ...]
    left_out: tuple[Trial, ...]
    # By digest.
    goldens: dict[str, Playable]
    notes: list[str]
    # Each judge's question, by its name.
    questions: dict[str, str]


def find_subject(session: Session, name: str) -> Subject:
    if reason := why_not_prove(session):
        raise Problem(reason)
    if not is_group_id(name):
        case = find_case(session, name)
        members = read_members(session, [case.group] if case.group else [])
        rest = [member for member in members if member.id != case.id]
        return Subject(name, case.id, case.agent, [case], left_out=rest)
    group, members = find_group(session, name)
    if not (cases := [case for case in members if case.status != DISMISSED]):
        raise Problem(f"{name} has no case that is waiting or approved. Reopen one to prove it.")
    unread = unread_by_diagnosis(group, members)
    dismissed = [case for case in members if case.status == DISMISSED]
    return Subject(name, group.id, group.agent, cases, group.judge, unread, dismissed)


def line_up(session: Session, subject: Subject) -> Lineup:
    """It needs no process, so a golden that checks nothing is named before one is started."""
    own = [suite.of_case(session, case) for case in subject.cases]
    everything = choose_suite(session, subject.agent, Selection())
    _refuse_unchecked(own, everything.goldens, subject.judge)
    judges = gateway.judges.list_judges(session.gateway, subject.agent)
    questions = {judge["name"]: judge["question"] for judge in judges}
    goldens, cases, others = dict[str, Playable](), list[Trial](), list[Trial]()

    def trial_of(case: Case, golden: Playable) -> Trial:
        checks = checks_of_judge(golden.golden, subject.judge) if subject.judge else ()
        digest = _digest(golden, questions)
        return Trial(case.name, digest, case.id, case, checks, case.id in subject.unread)

    for case, golden in zip(subject.cases, own, strict=True):
        cases.append(trial_of(case, golden))
        goldens.setdefault(cases[-1].digest, golden)
    left_out = tuple(trial_of(case, suite.of_case(session, case)) for case in subject.left_out)
    for golden in everything.goldens:
        if (digest := _digest(golden, questions)) not in goldens:
            goldens[digest] = golden
            others.append(
                Trial(golden.name, digest, golden.case.id if golden.case else None, golden.case)
            )
    notes = [warning for warning in everything.warnings if suite.REPAIR_NOTICE not in warning]
    if repaired := sum(golden.is_repaired for golden in goldens.values()):
        notes.append(f"{count(repaired, 'case was', 'cases were')} {suite.REPAIR_NOTICE}")
    return Lineup(tuple(cases), tuple(others), left_out, goldens, notes, questions)


def with_base_goldens(session: Session, agent: str, lineup: Lineup, base: BaseCode) -> Lineup:
    """Those that the change edited or removed are played too, so that it cannot hide a break."""
    at_base = map(Playable, read_base_goldens(session.project, agent, base))
    by_digest = {_digest(golden, lineup.questions): golden for golden in at_base}
    gone = {
        digest: golden
        for digest, golden in by_digest.items()
        if digest not in lineup.goldens and not golden.checks_nothing
    }
    if not gone:
        return lineup
    parts = read_agent_parts(session, agent)
    goldens, others, names, notes = dict(lineup.goldens), [*lineup.others], [], [*lineup.notes]
    for digest, golden in gone.items():
        if fault := next(iter(faults_against(golden.golden, parts)), None):
            notes.append(
                f"{golden.name} was changed or removed since {base.base.words}, and cannot be "
                f"played as it was: {fault.problem}."
            )
            continue
        goldens[digest] = Playable(golden.golden | {"name": f"{golden.name} (at the base)"})
        others.append(Trial(goldens[digest].name, digest))
        names.append(golden.name)
    if names:
        more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
        notes.append(
            f"Changed or removed since {base.base.words}, so also played as it was there: "
            f"{listed(names[:_MOST_NAMED] + more)}. If one is meant to break, merge the change "
            "to that golden first."
        )
    return replace(lineup, others=tuple(others), goldens=goldens, notes=notes)


def _digest(golden: Playable, questions: Mapping[str, str]) -> str:
    """A judge that asks another question is another check."""
    metrics = Asked.of(golden.golden).metrics
    return golden_digest(golden.golden, [questions[name] for name in metrics if name in questions])


def _refuse_unchecked(
    cases: Sequence[Playable], others: Sequence[Playable], judge: str | None
) -> None:
    empty = "it checks nothing, so it would hold whatever the agent does. Add an expect or a step."
    faults = [located(golden, empty) for golden in (*cases, *others) if golden.checks_nothing]
    faults += [
        located(golden, f"it does not check {judge}, so it cannot show that fault. Dismiss it.")
        for golden in cases
        if judge and not (golden.checks_nothing or checks_of_judge(golden.golden, judge))
    ]
    if faults:
        raise Problems(list(dict.fromkeys(faults)))
