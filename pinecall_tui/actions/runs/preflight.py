"""Checking goldens against the running agent and the org, before anything is spent on them."""

from collections.abc import Sequence

from pinecall_tui import gateway, sync
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problems
from pinecall_tui.core.text import command
from pinecall_tui.models.goldens.preflight import (
    AgentParts,
    faults_against,
    faults_in_itself,
)
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.runs.run import Run


def read_agent_parts(session: Session, agent: str) -> AgentParts:
    """Of the user's newest process that runs the agent, else the team's. One must be running."""
    declared = gateway.apps.read_declaration(session.gateway, agent)
    judges = gateway.judges.list_judges(session.gateway, agent)
    # So that coverage can be shown when the agent is not running.
    session.store.prepare()
    sync.agent_parts.record_parts(session.sync_context, agent, session.env, declared, judges)
    return AgentParts.of(agent, declared, [Judge.from_wire(judge) for judge in judges])


def check_goldens(session: Session, agent: str, goldens: Sequence[Playable]) -> list[str]:
    """Raises with every check that cannot be made. Otherwise it returns warnings."""
    parts = read_agent_parts(session, agent)
    errors, warnings = [], []
    for golden in goldens:
        for fault in (*faults_in_itself(golden.golden), *faults_against(golden.golden, parts)):
            if fault.may_be_removed and golden.source_call:
                warnings.append(
                    f"{golden.name} is played, though the agent has changed since its call: "
                    f"{fault.problem}."
                )
            else:
                errors.append(located(golden, fault.sentence))
    if errors:
        raise Problems(errors)
    return warnings


def state_faults(run: Run, goldens: Sequence[Playable]) -> list[str]:
    """The one check that has to wait for the run. Here each fault is given its file."""
    found = {
        cell.golden: play.evidence.ignored_state
        for cell in run.cells.values()
        for play in cell.plays
        if play.evidence and play.evidence.ignored_state
    }
    return [located(golden, why) for golden in goldens for why in found.get(golden.name, ())]


def located(golden: Playable, sentence: str) -> str:
    if golden.case:
        pull = command("pinecall-tui", "cases", "pull", names=[golden.name])
        return f"The case {golden.name}: {sentence} To edit it as a file, run `{pull}`."
    is_named_by_file = golden.path and golden.path.stem == golden.name
    place = (golden.path, None if is_named_by_file else f"golden {golden.name}")
    return f"{', '.join(map(str, filter(None, place)))}: {sentence}"
