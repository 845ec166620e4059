"""Runs, and what their calls were told, from the gateway to the store."""

import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from pinecall_tui.core.errors import Refused
from pinecall_tui.gateway import runs
from pinecall_tui.gateway.calls import read_call
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.plays import Play
from pinecall_tui.models.runs.run import LOST_AFTER_S, Run
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.models.wire.log import LatencyName
from pinecall_tui.models.wire.runs import RunRow
from pinecall_tui.store import documents, run_writes, writes
from pinecall_tui.store import runs as stored
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.files import Store
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import is_lasting, pull_call, unless_refused

LATENCIES: tuple[LatencyName, ...] = ("e2e_latency", "llm_node_ttft", "tts_node_ttfb")
_FIRST_LISTED = 50
# The gateway audits each read of a log, so a list of runs catches up a part at a time.
_MOST_LOGS = 200


def pull_runs(context: SyncContext, env: str) -> bool:
    """Those that started since the newest that was listed, and those that were still going."""
    store, gateway = context.store, context.gateway.in_env(env)
    since = documents.document(store, stored.RUN_LIST, env)
    # One that was past the gateway's deadline at the last reading will never finish.
    read_at = store.fetched_at(stored.RUN_LIST, env) or 0
    going = stored.unfinished_parts(store, env, read_at - LOST_AFTER_S)
    parts = runs.list_runs(gateway, since=since, limit=runs.MOST_LISTED if since else _FIRST_LISTED)
    has_changed, newest = False, since
    for part in parts:
        has_changed |= save_parts(context, env, [part])
        going.discard(part["id"])
        newest = max(newest or 0, part["started_at"])
    for part_id in going:
        has_changed |= unless_refused(partial(pull_part, context, env, part_id))
    writes.save_document(store, stored.RUN_LIST, env, newest)
    run_writes.save_summaries(store, env)
    return has_changed or not read_at


def pull_part(context: SyncContext, env: str, part_id: str) -> bool:
    """Whole, with what its models were asked."""
    return save_parts(context, env, [runs.read_run(context.gateway.in_env(env), part_id)])


def save_parts(context: SyncContext, env: str, parts: Iterable[RunRow]) -> bool:
    changes = [run_writes.save_run(context.store, Run(env, (part,))) for part in parts]
    return any(changes)


def latencies_of(call: Call) -> dict[str, float]:
    """The medians over the agent's turns. What was never measured is left out."""
    turns = [
        (entry.get("data") or {}).get("metrics") or {}
        for entry in call.entries
        if entry["type"] == "turn.agent"
    ]
    found = {
        name: [seconds for turn in turns if (seconds := turn.get(name)) is not None]
        for name in LATENCIES
    }
    return {name: statistics.median(values) for name, values in found.items() if values}


def _played_log(context: SyncContext, call_id: str, env: str) -> tuple[Call, bool]:
    """The call, and whether the cache had all of it."""
    cached = cached_call(context.store, call_id)
    if cached and (cached.unreadable or cached.last("call.ended") is not None):
        return cached, True
    return pull_call(context, call_id, env), False


def pull_played_call(context: SyncContext, call_id: str, env: str) -> Call:
    """Its log and its prompt, each read once the call has ended."""
    call, was_cached = _played_log(context, call_id, env)
    has_prompt = was_cached and documents.has_document(context.store, stored.PROMPT, call_id)
    if not call.unreadable and not has_prompt:
        try:
            blocks = runs.read_prompt(context.gateway.in_env(env), call_id)
        except Refused as refusal:
            if not is_lasting(refusal):
                raise
            blocks = []
        run_writes.save_call_documents(context.store, stored.PROMPT, {call_id: blocks})
    return call


def with_calls_read(context: SyncContext, run: Run) -> Run:
    """Cache the finished plays' logs and prompts, and give the run its evidence and latencies."""
    partly_read = [call for call, evidence in run.evidence.items() if not evidence.is_whole]
    wanted = [*run.unread_calls, *partly_read]
    read = [pull_played_call(context, call, run.env) for call in wanted]
    return _with_calls(run, read, partial(_source_call, context))


def pull_evidence(context: SyncContext, run: Run, calls: Sequence[str]) -> bool:
    """For a stored run: read these calls' logs, but not their prompts, and keep what they show."""
    read = [_played_log(context, call, run.env)[0] for call in calls]
    # The run may have moved on while its calls were read.
    now = read and stored.run_by_id(context.store, run.id)
    source_of = partial(_source_call, context)
    return bool(now and run_writes.save_run(context.store, _with_calls(now, read, source_of)))


def pull_listed_evidence(
    context: SyncContext, listed: Iterable[Run], most: int = _MOST_LOGS
) -> bool:
    """Another client's run holds only once its logs are read. The first runs get theirs first."""
    has_changed = False
    for run in listed:
        calls = run.unread_calls[:most]
        has_changed |= pull_evidence(context, run, calls)
        if not (most := most - len(calls)):
            break
    return has_changed


def with_unread_calls(store: Store, listed: Iterable[RunSummary]) -> Iterator[Run]:
    """Each is read whole only when its turn comes."""
    unread = (summary.id for summary in listed if summary.has_unread_calls)
    return filter(None, (stored.run_by_id(store, run_id) for run_id in unread))


def _with_calls(run: Run, calls: Sequence[Call], source_of: Callable[[str], Call | None]) -> Run:
    if not calls:
        return run
    plays = {play.call: play for cell in run.cells.values() for play in cell.plays}
    source_of = cache(source_of)  # A golden's repeats and models share one.
    evidence = {
        call.id: _evidence_of(call, play, source_of)
        for call in calls
        if (play := plays.get(call.id))
    }
    latencies = {call.id: latencies_of(call) or run.latencies.get(call.id, {}) for call in calls}
    return replace(run, latencies=run.latencies | latencies, evidence=run.evidence | evidence)


def _evidence_of(call: Call, play: Play, source_of: Callable[[str], Call | None]) -> Evidence:
    """The golden's own call is read only when a tool failed, since each read is audited."""
    evidence = Evidence.of(call, play.wire, play.asked)
    source_id = play.asked.source_call if play.asked else None
    if source_id and replace(play, evidence=evidence).tool_failures:
        source = source_of(source_id)
        return evidence.without_failures_of(source) if source else evidence
    return evidence


def _source_call(context: SyncContext, call_id: str) -> Call | None:
    """A golden's file does not say in which environment its call was."""
    if (cached := cached_call(context.store, call_id)) and not cached.unreadable:
        return cached
    for env in context.identity.environments:
        try:
            return read_call(context.gateway.in_env(env), call_id)
        except Refused as refusal:
            if not is_lasting(refusal):
                raise
    return None
