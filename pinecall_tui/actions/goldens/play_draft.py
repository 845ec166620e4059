"""Playing a draft once, without saving it."""

from typing import NamedTuple

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.find import cached_or_pulled
from pinecall_tui.actions.goldens.draft import Draft
from pinecall_tui.actions.runs.play import Plan, play
from pinecall_tui.actions.runs.preflight import read_agent_parts
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.core.errors import Problem, Problems
from pinecall_tui.core.text import Json
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.goldens.preflight import AgentParts, faults_against
from pinecall_tui.models.goldens.result import Result
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.runs.run import DRAFT, AgentProcess, draft_name
from pinecall_tui.project.goldens import checked_golden


class Played(NamedTuple):
    result: Result
    call: Call | None
    parts: AgentParts


def play_draft(pool: AgentPool, process: AgentProcess, draft: Draft, golden: Json) -> Played:
    """In the sandbox. The run does not count as a result of the golden or the case."""
    session = pool.session.pinned_to(SANDBOX)
    named = golden | {"name": draft_name(_erased_with(draft))}
    playable = Playable(checked_golden(named, "The draft").golden)
    parts = read_agent_parts(session, draft.agent)
    faults = faults_against(playable.golden, parts)
    # As for a saved golden: a tool that has gone since the call may well be the fix.
    if errors := [f.sentence for f in faults if not (f.may_be_removed and playable.source_call)]:
        raise Problems(errors)
    plan = Plan(draft.agent, [playable], process, waits=True, purpose=DRAFT)
    with pool.using(process):
        run = play(session, plan, stop=pool.closed)
    if (played := next(iter(run.cells.values())).play_to_show) is None:
        why = run.parts[-1].get("error") or "the gateway gave no reason"
        raise Problem(f"The draft was not played: {why}.")
    call = cached_or_pulled(session, played.call, SANDBOX) if played.call else None
    result = Result(golden, played.scores, played.verdict)
    return Played(result, call if call and not call.unreadable else None, parts)


def _erased_with(draft: Draft) -> str:
    """Erasure finds a run's words by the case's name, or by the call's id."""
    if isinstance(draft.home, Case):
        return draft.home.name
    return str(draft.base.get("promoted_from") or draft.golden["name"] or "new")
