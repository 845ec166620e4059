"""What an assistant may do. Nothing here decides a case, edits one or reaches production."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.cases import find
from pinecall_tui.actions.cases.shrink import shrink_case
from pinecall_tui.actions.groups import prove
from pinecall_tui.actions.groups.brief import cache_for_brief, write_brief
from pinecall_tui.actions.groups.stage_check import read_stages
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.run_suite import run_suite
from pinecall_tui.actions.runs.select import Selection
from pinecall_tui.actions.runs.suite import project_goldens
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import NoSuchCase, Problem
from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.models.cases.shrink_rule import DEFAULT_MAX_PLAYS
from pinecall_tui.models.cases.shrinking import Ending
from pinecall_tui.models.proofs.proof import IN_NEITHER
from pinecall_tui.models.runs.run import Run
from pinecall_tui.views.cases import shrinking
from pinecall_tui.views.groups.brief import MOST_NAMED
from pinecall_tui.views.groups.diagnosis import diagnosis_lines, group_heading
from pinecall_tui.views.groups.proof import proof_lines
from pinecall_tui.views.groups.stage import stage_lines
from pinecall_tui.views.lines import line, paragraphs, plain_text
from pinecall_tui.views.runs.report import run_lines


@dataclass
class Request:
    """One call of the tool. It has no way to choose a proof's "before", or to lower its bar."""

    subject: str
    max_plays: int | None = None
    repeat: int = 1
    stop: threading.Event = field(default_factory=threading.Event)
    # What is going on, which the server reads from its own thread.
    progress: str = "Reading the cases"

    def report(self, words: str) -> None:
        self.progress = words

    def open_pool(self, session: Session) -> AgentPool:
        return AgentPool(session, on_start=lambda agent: self.report(f"Starting {agent}"))


@dataclass(frozen=True)
class Result:
    text: str
    document: Json
    is_error: bool = False


def list_groups(session: Session, _request: Request) -> Result:
    cases = find.list_cases(session, PENDING, offline=False).cases
    groups = find.list_groups(session, offline=False)
    waiting = {
        group.id: [case.name for case in cases if case.group in group.ids] for group in groups
    }
    groups = [group for group in groups if waiting[group.id]]
    stages = read_stages(session, groups, offline=False)
    blocks = (
        [
            group_heading(group),
            *diagnosis_lines(group),
            *stage_lines(stages[group.id]),
            line(f"waiting: {', '.join(waiting[group.id])}"),
        ]
        for group in groups
    )
    return Result(
        plain_text(paragraphs(*blocks)) or "No group has a case waiting.",
        {
            "groups": [
                group.wire | stages[group.id].wire | {"waiting": waiting[group.id]}
                for group in groups
            ]
        },
    )


def read_brief(session: Session, request: Request) -> Result:
    subject = request.subject
    group_id = subject if find.is_group_id(subject) else find.find_case(session, subject).group
    if group_id is None:
        raise Problem(f"{subject} is in no group, so it has no brief. Play it to see its checks.")
    group, members = find.find_group(session, group_id)
    cache_for_brief(session, group)
    brief = write_brief(session, group)
    cases = [
        {
            "name": case.name,
            "status": case.status,
            "turns": len(case.golden.get("turns") or ()),
            "broke": [broke._asdict() for broke in case.broke],
        }
        for case in members[:MOST_NAMED]
    ]
    return Result(brief, {"group": group.wire, "brief": brief, "cases": cases})


def shrink(session: Session, request: Request) -> Result:
    case = find.find_case(session, request.subject)
    with request.open_pool(session) as pool:
        result = shrink_case(
            pool,
            case,
            max_plays=request.max_plays or DEFAULT_MAX_PLAYS,
            on_progress=lambda now: request.report(shrinking.progress_words(now)),
            stop=request.stop,
        )
    text = plain_text(shrinking.result_lines(result, str(result.path)))
    return Result(text, result.wire, is_error=result.ending == Ending.ERROR)


def _what_to_play(session: Session, name: str) -> tuple[str, Selection, Path | None]:
    """The agent too, and a golden's file. A case comes first, so no file can stand in for it."""
    try:
        case = find.find_case(session, name)
    except NoSuchCase:
        agents = [session.agent] if session.agent else session.project.agents()
        files = {
            agent: file.path
            for agent in agents
            for file in project_goldens(session.project, agent)
            if file.name == name
        }
        if not files:
            raise
        if len(files) > 1:
            raise Problem(
                f"{listed(list(files))} each have a golden named {name}. Pick one with `agent`."
            ) from None
        [(agent, path)] = files.items()
        return agent, Selection(has_nightly=False, only={name: None}), path
    return case.agent, Selection(cases=[case.name], has_files=False, has_nightly=False), None


def play_case(session: Session, request: Request) -> Result:
    name = request.subject
    agent, selection, path = _what_to_play(session, name)

    def report(run: Run) -> None:
        played = sum(len(cell.plays) for cell in run.cells.values())
        request.report(f"{name}: {played} of {count(request.repeat, 'play')}")

    with request.open_pool(session) as pool:
        process = pool.process_for(agent)
        request.report("Waiting for the run to start, behind any that is going")
        result = run_suite(
            pool,
            RunRequest(agent, session.env, selection, repeat=request.repeat, waits=True),
            on_progress=report,
            stop=request.stop,
        )
    if (run := result.run) is None or result.error:
        raise Problem(result.error or f"There is nothing to play for {agent}.")
    written = [str(file) for file in result.reproductions]
    more = [line(f"Its log and what the model was asked are in {file}") for file in written]
    more += [line(f"Warning: {warning}") for warning in result.warnings]
    [cell] = run.cells.values()
    return Result(
        plain_text(paragraphs(run_lines(run), more)),
        {
            "case": None if path else name,
            "path": path and str(path.absolute()),
            "played_on": process.words,
            "outcome": cell.outcome,
            "held": run.has_held,
            "failures": [{"check": s.metric, "reason": s.reason} for s in cell.failures],
            "plays": {"played": len(cell.plays), "measured": cell.measured, "held": cell.held},
            "run": run.id,
            "reproductions": written,
            "warnings": result.warnings,
        },
    )


def prove_fix(session: Session, request: Request) -> Result:
    asked = prove.ProofRequest(request.subject, max_plays=request.max_plays, repeat=request.repeat)
    with request.open_pool(session) as pool:
        proof = prove.prove(
            pool, asked, lambda so_far: request.report(so_far.progress_words), request.stop
        )
    # The proof's next step speaks to the user.
    if proof.cases_to_approve:
        proof = proof.with_notes("Tell the user that it is proven, and leave approving to them.")
    elif proof.fix == IN_NEITHER:
        proof = proof.with_notes("This tool takes no --base or --before. Leave those to the user.")
    return Result(plain_text(proof_lines(proof)), proof.wire)


ACTIONS = {
    "groups": list_groups,
    "brief": read_brief,
    "play": play_case,
    "prove": prove_fix,
    "shrink": shrink,
}
