"""Finding calls by what the gateway cannot filter: read its list in steps, and keep the matches."""

import contextlib
from dataclasses import replace
from typing import NamedTuple

from pinecall_tui.core.errors import Refused, StoreProblem
from pinecall_tui.gateway import calls
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.calls.call_lists import VERSION, CallFilter, CallList, Scan, is_before
from pinecall_tui.store import call_facts
from pinecall_tui.store.call_facts import Fact
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import is_lasting

# A step shares its thread with reading the call under the cursor, so it stays short.
ASKS_A_STEP = 40


class _Step(NamedTuple):
    looked_at: list[CallRow]
    matches: list[CallRow]
    unchecked: int
    has_more: bool


def scan_older(
    context: SyncContext, wanted: CallFilter, so_far: CallList, *, reads_logs: bool
) -> CallList:
    """One step further down the list."""
    scan, gateway = so_far.scan or Scan(), context.gateway.in_env(wanted.env)
    step = _step(context, wanted, scan.last_call, reads_logs=reads_logs)
    is_at_end = not (step.looked_at or step.has_more)
    if is_at_end and scan.last_call and not calls.exists(gateway, scan.last_call):
        # The gateway answers an erased `before` as it does the end, so go back to a match.
        rows = [row for row in so_far.rows if row.id != scan.last_call]
        return CallList(rows, None, True, replace(scan, last_call=rows[-1].id if rows else None))
    return _extended(so_far, step)


def scan_newer(
    context: SyncContext, wanted: CallFilter, so_far: CallList, *, reads_logs: bool
) -> CallList:
    """The top of the list again. After more new calls than a step takes, the scan starts over."""
    edge = so_far.scan.settled_at if so_far.scan else 0
    top = replace(wanted, since=max(edge, wanted.since or 0))
    step = _step(context, top, None, reads_logs=reads_logs, is_first=so_far.scan is None)
    if step.has_more or not (so_far.scan and edge):
        return _extended(CallList(), step)
    fresh = {row.id for row in step.looked_at}
    older = [row for row in so_far.rows if is_before(row, edge) and row.id not in fresh]
    scan = replace(so_far.scan, settled_at=_settled_at(step.looked_at) or edge)
    return replace(so_far, rows=step.matches + older, scan=scan)


def _extended(so_far: CallList, step: _Step) -> CallList:
    scan, last = so_far.scan or Scan(), step.looked_at[-1] if step.looked_at else None
    scan = Scan(
        last.id if last else scan.last_call,
        (last.started_at if last else 0) or scan.last_started_at,
        scan.looked_at + len(step.looked_at),
        scan.unchecked + step.unchecked,
        scan.settled_at or _settled_at(step.looked_at),
        step.has_more,
    )
    return CallList(so_far.rows + step.matches, None, scan.has_more, scan)


def _settled_at(rows: list[CallRow]) -> float:
    started = [row for row in rows if row.started_at]
    return min((row.started_at for row in started if row.is_live or row is started[0]), default=0)


def _step(
    context: SyncContext,
    wanted: CallFilter,
    before: str | None,
    *,
    reads_logs: bool,
    is_first: bool = False,
) -> _Step:
    """A search's first step ends soon after a match, since the user sees nothing until then."""
    gateway = context.gateway.in_env(wanted.env)
    narrowed = {"agent": wanted.agent, "channel": wanted.channel, "q": wanted.words}
    page = calls.list_calls(gateway, limit=calls.MOST_A_PAGE, before=before, **narrowed)
    recent = [row for row in page.rows if not is_before(row, wanted.since)]
    facts, learned = call_facts.facts_of(context.store, recent), list[Fact]()
    askable = [name for name in wanted.facts_needed if reads_logs or name == VERSION]
    answers: list[tuple[CallRow, bool | None]] = []
    for row in recent:
        has_match = is_first and learned and any(passes for _, passes in answers)
        if has_match or len(learned) >= ASKS_A_STEP:
            break
        for name in askable:
            if name not in facts[row.id] and wanted.passes(row, facts[row.id]) is None:
                learned.append(_ask(gateway, row, name))
                facts[row.id][name] = learned[-1].value
        answers.append((row, wanted.passes(row, facts[row.id])))
    # A verb may have no cache. It then asks again next time.
    if learned and context.store.cache.is_ready:
        with contextlib.suppress(StoreProblem):
            call_facts.save_facts(context.store, learned)
    return _Step(
        [row for row, _ in answers],
        [row for row, passes in answers if passes],
        sum(passes is None for _, passes in answers),
        len(answers) < len(recent) or (bool(page.next) and len(recent) == len(page.rows)),
    )


def pull_facts(context: SyncContext, missing: list[tuple[CallRow, str]]) -> bool:
    learned = [_ask(context.gateway.in_env(row.env), row, name) for row, name in missing]
    call_facts.save_facts(context.store, learned)
    return True


def _ask(gateway: Gateway, row: CallRow, name: str) -> Fact:
    value: object = None
    try:
        if name == VERSION:
            value = calls.settings_version(gateway, row.id) or 0
        else:
            value = [judgment.judge for judgment in calls.read_call(gateway, row.id).broken]
    except Refused as refusal:
        if not is_lasting(refusal):
            raise
    return Fact(row.id, name, row.wire.get("last_seq") or 0, value)
