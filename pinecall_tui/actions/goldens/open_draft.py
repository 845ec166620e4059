"""From a new golden, a file, a call or a case to a draft."""

from contextlib import suppress
from dataclasses import replace

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.find import cached_or_pulled, find_ended_call
from pinecall_tui.actions.goldens.draft import Draft
from pinecall_tui.actions.goldens.from_call import agent_of, golden_from_call
from pinecall_tui.actions.goldens.save import file_of_golden
from pinecall_tui.actions.runs.preflight import read_agent_parts
from pinecall_tui.actions.runs.suite import of_case
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Broke, Case
from pinecall_tui.models.cases.replays import Replay
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.goldens.result import Result
from pinecall_tui.models.goldens.sources import GoldenFile, NewGolden, Source
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.plays import Play
from pinecall_tui.models.targets import CallTarget
from pinecall_tui.project.golden_edit import FileEntry, read_entry
from pinecall_tui.store import inbox
from pinecall_tui.store.runs import list_summaries, run_by_id


def open_draft(pool: AgentPool, source: Source) -> Draft:
    """Blocks. It has the changes that were left unsaved the last time."""
    session = pool.session
    match source:
        case NewGolden(agent):
            draft = Draft(session.store, agent, {"name": "", "turns": []})
        case GoldenFile():
            draft = _of_file(session, source)
        case Case():
            draft = _of_case(session, source)
        case CallTarget():
            draft = _of_call(pool, find_ended_call(session.pinned_to(source.env), source.id))
        case Call():
            draft = _of_call(pool, source)
    draft.restore()
    return draft


def reopen(session: Session, draft: Draft) -> Draft:
    """Drops the draft, and gives one of what its file or case has now."""
    draft.drop()
    fresh = replace(draft)
    if isinstance(home := draft.home, FileEntry):
        fresh = _of_file(session, GoldenFile(draft.agent, home.path, home.name))
    elif home:
        fresh = _of_case(session, inbox.case_by_id(session.store, home.id) or home)
    fresh.parts = draft.parts
    return fresh


def read_parts(pool: AgentPool, agent: str) -> AgentParts:
    """The project's agent is started, so that its tools are those of the code that is there."""
    pool.process_for(agent, SANDBOX)
    return read_agent_parts(pool.session.pinned_to(SANDBOX), agent)


def _of_file(session: Session, source: GoldenFile) -> Draft:
    entry = read_entry(source.path, source.name)
    draft = Draft(session.store, source.agent, entry.golden, entry)
    _add_last_play(session, draft)
    return draft


def _of_case(session: Session, case: Case) -> Draft:
    # The nightly skips a pulled case, so an edit of the case itself would never be played.
    if case.kept_in_repo and (path := file_of_golden(session.project, case.agent, case.name)):
        draft = _of_file(session, GoldenFile(case.agent, path, case.name))
    else:
        playable = of_case(session, case)
        draft = Draft(session.store, case.agent, playable.golden, playable.case)
        draft.is_repaired = playable.is_repaired
        _add_last_play(session, draft)
    if case.broke:
        draft.results.insert(0, Result.of_faults(draft.base, case.broke))
    draft.call = _read_if_possible(session, case.source_call, case.source_env) or draft.call
    return draft


def _of_call(pool: AgentPool, call: Call) -> Draft:
    session = pool.session
    agent = agent_of(session, call)
    with suppress(Problem):  # fewer checks are suggested, and the editor says why
        pool.process_for(agent, SANDBOX)
    golden = golden_from_call(session, call)
    faults = [Broke(judgment.judge, judgment.reason) for judgment in call.broken]
    results = [Result.of_faults(golden, faults)] if faults else []
    return Draft(session.store, agent, golden, None, call, results)


def _add_last_play(session: Session, draft: Draft) -> None:
    if play := _last_play(session, draft.agent, draft.base["name"]):
        draft.results.append(Result(draft.base, play.scores, play.verdict))
        draft.played_call = _read_if_possible(session, play.call, SANDBOX)


def _last_play(session: Session, agent: str, name: str) -> Play | None:
    """That was measured; of several models and repeats, the worst."""
    for summary in list_summaries(session.store, SANDBOX, agent, only_tests=True):
        outcomes = [cell.outcome for (golden, _), cell in summary.cells.items() if golden == name]
        is_measured = any(outcome.is_fault or outcome == Outcome.HELD for outcome in outcomes)
        if is_measured and (run := run_by_id(session.store, summary.id)):
            return Replay(run, name).cell.play_to_show
    return None


def _read_if_possible(session: Session, call_id: str | None, env: str) -> Call | None:
    """A golden can be edited offline, and without its call."""
    with suppress(Problem):
        if call_id and not (call := cached_or_pulled(session, call_id, env)).unreadable:
            return call
    return None
