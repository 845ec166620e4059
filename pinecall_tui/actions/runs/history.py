"""Finding runs for a verb: the gateway is asked, and the store answers."""

from pinecall_tui import gateway, store, sync
from pinecall_tui.actions.runs.compare import diff_runs, stored_runs_before
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.models.runs.diffs import RunDiff
from pinecall_tui.models.runs.run import RUNNING, Run
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.models.wire.runs import RunRow
from pinecall_tui.store import runs as stored
from pinecall_tui.store.documents import document

# How far back a run to compare with is looked for.
_LOOKED_BACK = 50


def recent_runs(session: Session, limit: int, *, offline: bool) -> list[RunSummary]:
    """Newest first, with those that the gateway no longer lists."""
    if not offline:
        session.store.prepare()
        parts = gateway.runs.list_runs(
            session.gateway, agent=session.agent, limit=min(limit, gateway.runs.MOST_LISTED)
        )
        sync.runs.save_parts(session.sync_context, session.env, parts)
        listed = stored.list_summaries(session.store, session.env, session.agent, limit=limit)
        unread = sync.runs.with_unread_calls(session.store, listed)
        sync.runs.pull_listed_evidence(session.sync_context, unread)
        store.run_writes.save_summaries(session.store, session.env, session.agent, limit=limit)
    return stored.list_summaries(session.store, session.env, session.agent, limit=limit)


def find_run(session: Session, run_id: str, *, offline: bool) -> Run:
    if not offline:
        _pull_parts(session, run_id)
    if run := stored.run_by_id(session.store, run_id):
        return run if offline else _with_calls_read(session, run)
    if offline:
        raise Problem(f"{run_id} is not cached. Drop --offline, or see `runs list --offline`.")
    raise Problem(
        f"There is no run {run_id} in {session.env}. `runs list` has the ids, "
        "and --prod picks the environment."
    )


def _pull_parts(session: Session, run_id: str) -> None:
    session.store.prepare()
    cached = stored.run_by_id(session.store, run_id)
    for part_id in [part["id"] for part in cached.parts] if cached else [run_id]:
        cache_part(session, cached.env if cached else session.env, part_id)


def cache_part(session: Session, env: str, part_id: str) -> bool:
    """False when that environment does not have it."""

    try:
        sync.runs.pull_part(session.sync_context, env, part_id)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        return False
    return True


def find_diff(session: Session, ids: list[str], *, offline: bool) -> RunDiff:
    """Two ids are the pair. One is the later run. With none, that is the newest that ended."""
    named = [find_run(session, run_id, offline=offline) for run_id in ids]
    if len(agents := sorted({run.agent for run in named})) > 1:
        raise Problem(f"Those are runs of {agents[0]} and of {agents[1]}. Name two of one agent.")
    if len(named) == 2:
        return diff_runs(named[0], named[1])
    recent_runs(session, _LOOKED_BACK, offline=offline)
    # Never an older pair in its place: that would look like the newest run's changes.
    after = named[0] if named else _newest_ended(session)
    if after.purpose:
        raise Problem(f"{after.id} is not a run of tests ({after.purpose}). Name two runs.")
    after = after if offline else _with_calls_read(session, after)
    if earlier := stored_runs_before(session.store, after):
        before, *older = (run if offline else _with_calls_read(session, run) for run in earlier)
        return diff_runs(before, after, older)
    raise Problem(
        f"No earlier run of {after.agent} measured a golden of {after.id} on the same model. "
        "Play it again, or name two runs."
    )


def _newest_ended(session: Session) -> Run:
    for summary in stored.list_summaries(
        session.store, session.env, session.agent, only_tests=True
    ):
        if summary.status != RUNNING and (run := stored.run_by_id(session.store, summary.id)):
            return run
    raise Problem(f"No run has ended in {session.env}. `pinecall-tui test` plays one.")


def _with_calls_read(session: Session, run: Run) -> Run:
    run = sync.runs.with_calls_read(session.sync_context, run)
    store.run_writes.save_run(session.store, run)
    return run


def whole_wire(session: Session, run: Run) -> RunRow:
    """As the gateway sends it, with each broken play's `asked` put back from the cache."""
    wire = run.wire
    if not (matrix := wire.get("matrix")):
        return wire
    asked = {
        id(play.wire): found
        for cell in run.cells.values()
        for play in cell.plays
        if play.call and (found := document(session.store, stored.ASKED, play.call))
    }
    rows = [row | {"asked": asked[id(row)]} if id(row) in asked else row for row in matrix["runs"]]
    return {**wire, "matrix": {**matrix, "runs": rows}}
