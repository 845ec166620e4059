"""Calls as rows, a call's heading, and what the code checks said of it."""

import statistics
import time

from pinecall_tui.core.text import count, dollars
from pinecall_tui.models.calls.call import (
    AGENT,
    REPLY_LATENCIES,
    Call,
    CallRow,
    Judgment,
)
from pinecall_tui.models.calls.code_checks import CodeChecks
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.wire.calls import SessionRow
from pinecall_tui.models.wire.log import EntryData
from pinecall_tui.views.calls.result import outcome_span, result_line
from pinecall_tui.views.calls.transcript import verdict_line
from pinecall_tui.views.lines import Line, Span, line, paragraphs

# Where a list has no room for the outcome's own words, or no log to back them.
_ROW_VERDICTS: dict[Outcome, Span] = {
    Outcome.UNREAD: ("· passed", "plain"),
    Outcome.UNCHECKED: ("· unjudged", "muted"),
    Outcome.OUTAGE: ("? outage", "warn"),
    Outcome.ERROR: ("? error", "warn"),
    Outcome.NO_ANSWER: ("? silent", "warn"),
    Outcome.NO_VERDICT: ("? unsure", "warn"),
}


def verdict_of(row: CallRow, by_log: Outcome | None = None) -> Span:
    """Only the log can show that a call held: until it is cached, its judges have "passed"."""
    if row.is_live:
        return ("● live", "accent")
    outcome = row.verdict.outcome
    if outcome == Outcome.UNREAD and by_log:
        outcome = by_log
    return row_span(outcome)


def row_span(outcome: Outcome) -> Span:
    return _ROW_VERDICTS.get(outcome, outcome_span(outcome))


def gist_of(row: CallRow) -> str:
    """Why it broke, or else how it ended."""
    return str(
        (row.has_broken and row.reason) or row.wire.get("outcome") or row.wire.get("from") or ""
    )


def cost_of(wire: SessionRow | EntryData) -> str:
    usd = (wire.get("cost") or {}).get("usd")
    return "" if usd is None else dollars(usd)


def heading_lines(call: Call, row: CallRow | None = None) -> list[Line]:
    """Who, when, how long and for how much: only what is known."""
    wire: SessionRow = row.wire if row else {"call": call.id, "agent": ""}
    started = call.last("call.started") or {}
    first = call.entries[0] if call.entries else None
    began = (first.get("ts") if first else None) or wire.get("started_at")
    seconds = (call.last("call.ended") or {}).get("duration_s")
    facts = [
        (first and first.get("agent")) or wire.get("agent"),
        started.get("channel") or wire.get("channel"),
        started.get("persona") or started.get("from") or wire.get("from"),
        began and time.strftime("%d %b %H:%M", time.localtime(began)),
    ]
    metrics = [
        seconds and f"{seconds:.1f} s",
        cost_of(call.last("call.summary") or wire),
        _latency_of(call),
    ]
    said = (" · ".join(str(fact) for fact in part if fact) for part in (facts, metrics))
    return [line((words, "muted")) for words in said if words]


def _latency_of(call: Call) -> str:
    metrics = [moment.data.get("metrics") or {} for moment in call.moments if moment.kind == AGENT]
    for name, words in REPLY_LATENCIES.items():
        if seconds := [value for turn in metrics if (value := turn.get(name)) is not None]:
            return f"median {words} {statistics.median(seconds) * 1000:.0f} ms"
    return ""


def last_judging_lines(call: Call | None) -> list[Line]:
    """The best guess at what judging again will cost."""
    score = (call.last("call.score") if call else None) or {}
    if not score.get("evals"):
        return []
    usd = score.get("judge_cost_usd")
    return [
        line(f"Last time: {count(score['evals'], 'eval')}{f', {dollars(usd)}' if usd else ''}.")
    ]


def check_lines(checked: CodeChecks) -> list[Line]:
    """A check that did not run is named as such, and is not counted as held."""
    checks = [
        Judgment(verdict["check"], verdict["status"], verdict["detail"], ())
        for verdict in checked.reply["verdicts"]
    ]
    held, broke = (
        sum(check.verdict == verdict for check in checks)
        for verdict in (Outcome.HELD, Outcome.BROKEN)
    )
    tally: list[Span] = [(f"{held} of {count(len(checks), 'check')} held", "strong")]
    if broke:
        tally.append((f", {broke} broke", "bad"))
    if rest := len(checks) - held - broke:
        tally.append((f", {rest} not checked", "warn"))
    hint = [
        line(("`pinecall-tui eval CALL --policy FILE` names banned words and a budget.", "muted"))
    ]
    summary = [line(*tally), *hint * bool(rest)]
    return paragraphs(map(verdict_line, checks), summary, [result_line(checked.verdict)])
