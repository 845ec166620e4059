"""`runs drift`, and `drift` for short."""

import argparse
import re
import sys

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.drift import measure_drift
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.cli.parsing import within
from pinecall_tui.core.days import DAY_S, UNIT_S
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.judges.drift import (
    BASELINE_DAYS,
    THRESHOLD,
    WINDOW_DAYS,
    Drift,
    JudgeDrift,
    Rate,
    Windows,
)
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.views.calls.result import result_json
from pinecall_tui.views.drift import drift_report, verdict_line

_MOST_DAYS = 3650


def configure(parser: argparse.ArgumentParser) -> None:
    add, window, baseline = parser.add_argument, f"{WINDOW_DAYS}d", f"{BASELINE_DAYS}d"
    add(
        "--window",
        default=window,
        metavar="SPAN",
        help=f"the recent period to check, such as 12h (default: {window})",
    )
    add(
        "--baseline",
        default=baseline,
        metavar="SPAN",
        help=f"how far back the period to compare with starts (default: {baseline})",
    )
    add(
        "--threshold",
        type=within(float, 0, 100),
        default=THRESHOLD,
        metavar="POINTS",
        help=f"exit 1 when a held rate falls by more points than this (default: {THRESHOLD})",
    )
    add(
        "--limit",
        type=within(int, 1, 10**6),
        metavar="N",
        help="count only the newest N calls (default: all)",
    )


def run(args: argparse.Namespace) -> int:
    with open_session(args) as session:
        return show_drift(args, session)


def show_drift(args: argparse.Namespace, session: Session) -> int:
    window, baseline = _seconds("--window", args.window), _seconds("--baseline", args.baseline)
    if baseline <= window:
        raise Problem(f"--baseline ({args.baseline}) must be longer than --window ({args.window}).")
    is_in_days = args.window.endswith("d") and args.baseline.endswith("d")
    agent = choose_agent(session)
    windows = Windows(window, baseline, is_in_days, args.limit)
    drift = measure_drift(session, agent, windows, output.progress)
    asked = {"agent": agent, "window": window, "baseline": baseline, "threshold": args.threshold}
    verdict = drift.verdict(args.threshold)
    document = asked | {"env": session.env} | _document(drift) | result_json(verdict)
    output.answer(args, document, lambda: drift_report(drift, agent, session.env, args.threshold))
    if (code := exit_code([verdict.outcome])) and args.json:
        output.print_lines([verdict_line(drift, args.threshold)], sys.stderr)
    return code


def _seconds(flag: str, typed: str) -> int:
    span = re.fullmatch(r"([0-9]{1,10})([smhd])", typed)
    seconds = int(span[1]) * UNIT_S[span[2]] if span else 0
    if not 0 < seconds <= _MOST_DAYS * DAY_S:
        raise Problem(f"{flag} takes a span from 1s to {_MOST_DAYS}d, such as 12h, not {typed!r}.")
    return seconds


def _document(drift: Drift) -> Json:
    return {
        "judges": [_judge(judge) for judge in drift.judges],
        "notJudged": {"now": drift.now.not_judged, "before": drift.before.not_judged},
        "broke": [
            {
                "call": call,
                "judge": judgment.judge,
                "seqs": judgment.seqs,
                "reason": judgment.reason,
            }
            for call, judgment in drift.broke
        ],
        "worst": drift.worst and drift.worst.delta,
        "corner": drift.corner,
        "calls": {"now": drift.now.calls, "before": drift.before.calls},
        "since": {"now": drift.now.since, "before": drift.before.since},
        "cutShort": drift.is_cut_short,
        "versions": drift.versions
        and [
            {
                "corner": at,
                "version": version.number,
                "note": version.note or None,
                "set_at": version.set_at,
            }
            for at, version in drift.versions
        ],
    }


def _judge(judge: JudgeDrift) -> Json:
    sides = {"before": judge.before and _rate(judge.before), "now": judge.now and _rate(judge.now)}
    change = {"delta": judge.delta, "withinNoise": judge.is_noise, "off": judge.is_off}
    return {"judge": judge.judge, **sides, **change}


def _rate(rate: Rate) -> Json:
    return {
        "held": rate.held,
        "settled": rate.settled,
        "percent": float(rate.percent),
        "interval": [round(end, 1) for end in rate.interval],
    }
