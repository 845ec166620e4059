"""Runs, and what their calls were told, from the gateway to the store."""

import statistics
from dataclasses import replace

from pinecall_tui.core.calls import Call
from pinecall_tui.core.errors import KeyRefused, Refused
from pinecall_tui.core.runs import RUNNING, Run
from pinecall_tui.gateway import runs
from pinecall_tui.store import documents, run_writes, writes
from pinecall_tui.store import runs as stored
from pinecall_tui.store.calls import cached_call
from pinecall_tui.sync.link import Link
from pinecall_tui.sync.pull import pull_call

LATENCIES = ("e2e_latency", "llm_node_ttft", "tts_node_ttfb")
_FIRST_LISTED = 50


def pull_runs(link: Link, env: str) -> bool:
    """Those that started since the newest we have, and those that were still going."""
    gateway, known = link.gateway.in_env(env), stored.list_runs(link.store, env, limit=10)
    is_first = link.store.fetched_at(stored.RUN_LIST, env) is None
    since = None if is_first or not known else known[-1].started_at
    parts = runs.list_runs(gateway, since=since, limit=_FIRST_LISTED)
    going = {part["id"] for run in known if run.status == RUNNING for part in run.parts}
    parts += [runs.read_run(gateway, one) for one in going - {part["id"] for part in parts}]
    changes = [run_writes.save_run(link.store, Run(env, (part,))) for part in parts]
    link.store.mark_fetched(stored.RUN_LIST, env)
    return any(changes)


def latencies_of(call: Call) -> dict[str, float]:
    """The medians over the agent's turns. What was never measured is left out."""
    turns = [e["data"].get("metrics") or {} for e in call.entries if e["type"] == "turn.agent"]
    found = {name: [one[name] for one in turns if one.get(name) is not None] for name in LATENCIES}
    return {name: statistics.median(values) for name, values in found.items() if values}


def pull_played_call(link: Link, call_id: str, env: str) -> Call:
    """Its log and its prompt, each read once."""
    call = cached_call(link.store, call_id) or pull_call(link, call_id, env)
    if not call.unreadable and documents.document(link.store, stored.PROMPT, call_id) is None:
        try:
            blocks = runs.read_prompt(link.gateway.in_env(env), call_id)
        except KeyRefused:
            raise
        except Refused:
            blocks = []
        writes.save_document(link.store, stored.PROMPT, call_id, blocks)
    return call


def with_calls_read(link: Link, run: Run, *, most: int | None = None) -> Run:
    """Cache the finished plays' logs and prompts, and give the run their latencies."""
    plays = (play for cell in run.cells.values() for play in cell.plays)
    unread = [play.call for play in plays if play.call and play.call not in run.latencies][:most]
    read = {call: latencies_of(pull_played_call(link, call, run.env)) for call in unread}
    return replace(run, latencies=run.latencies | read) if read else run
