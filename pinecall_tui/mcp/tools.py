"""What an assistant may do. Nothing here decides a case, edits one or reaches production."""

from collections.abc import Callable
from dataclasses import dataclass

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.cases import find
from pinecall_tui.actions.groups import prove
from pinecall_tui.actions.groups.brief import cache_for_brief, write_brief
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.run_suite import run_suite
from pinecall_tui.actions.runs.select import Selection
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.cases import PENDING
from pinecall_tui.views.groups.diagnosis import diagnosis_lines, group_heading
from pinecall_tui.views.groups.proof import proof_lines
from pinecall_tui.views.lines import line, paragraphs, plain_text
from pinecall_tui.views.runs.report import run_lines

Progress = Callable[[str], object]


@dataclass(frozen=True)
class Result:
    text: str
    document: Json


def list_groups(session: Session, _subject: str, _progress: Progress) -> Result:
    cases = find.list_cases(session, PENDING, offline=False).cases
    groups = find.list_groups(session, offline=False)
    waiting = {
        group.id: [case.name for case in cases if case.group in group.ids] for group in groups
    }
    groups = [group for group in groups if waiting[group.id]]
    blocks = (
        [
            group_heading(group),
            *diagnosis_lines(group),
            line(f"waiting: {', '.join(waiting[group.id])}"),
        ]
        for group in groups
    )
    return Result(
        plain_text(paragraphs(*blocks)) or "No group has a case waiting.",
        {"groups": [group.wire | {"waiting": waiting[group.id]} for group in groups]},
    )


def read_brief(session: Session, subject: str, _progress: Progress) -> Result:
    group_id = subject if find.is_group_id(subject) else find.find_case(session, subject).group
    if group_id is None:
        raise Problem(f"{subject} is in no group, so it has no brief. Play it to see its checks.")
    group, _ = find.find_group(session, group_id)
    cache_for_brief(session, group)
    brief = write_brief(session, group)
    return Result(brief, {"group": group.wire, "brief": brief})


def play_case(session: Session, subject: str, progress: Progress) -> Result:
    case = find.find_case(session, subject)
    selection = Selection(cases=[case.name], has_files=False, has_nightly=False)
    progress(f"Starting {case.agent}")
    with AgentPool(session) as pool:
        result = run_suite(pool, RunRequest(case.agent, session.env, selection, waits=True))
    if (run := result.run) is None or result.error:
        raise Problem(result.error or f"There is nothing to play for {case.agent}.")
    written = [str(path) for path in result.reproductions]
    more = [line(f"Its log and what the model was asked are in {path}") for path in written]
    more += [line(f"Warning: {warning}") for warning in result.warnings]
    outcome = next(iter(run.cells.values())).outcome
    return Result(
        plain_text(paragraphs(run_lines(run), more)),
        {
            "case": case.name,
            "outcome": outcome,
            "held": run.has_held,
            "run": run.id,
            "reproductions": written,
            "warnings": result.warnings,
        },
    )


def prove_fix(session: Session, subject: str, progress: Progress) -> Result:
    is_group = find.is_group_id(subject)
    agent = (
        find.find_group(session, subject)[0] if is_group else find.find_case(session, subject)
    ).agent
    with AgentPool(session) as pool:
        process = pool.process_for(agent)
        proof = prove.prove(session, subject, process, progress)
    return Result(plain_text(proof_lines(proof)), proof.wire)


ACTIONS = {"groups": list_groups, "brief": read_brief, "play": play_case, "prove": prove_fix}
