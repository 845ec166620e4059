"""Drift as text: every rate with its count and interval, and what could not be compared."""

from collections.abc import Iterable
from datetime import UTC, datetime

from pinecall_tui.core.text import ago, count, listed
from pinecall_tui.models.judges.drift import THRESHOLD, Drift, JudgeDrift, Rate, Side
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.settings.versions import CORNER_NAMES
from pinecall_tui.views.lines import Line, Span, fit, labelled, line, paragraphs, width_of

_RATE_WIDTH = 24
_FEW_VERDICTS = 10


def drift_lines(judges: Iterable[JudgeDrift], threshold: float = THRESHOLD) -> list[Line]:
    """For each judge, its change, and under that the two rates."""
    judges = list(judges)
    width = max((width_of(judge.judge) for judge in judges), default=0)
    lines = []
    for judge in judges:
        name: Span = (fit(judge.judge, width) + "  ", "strong")
        rates = f"{_rate(judge.before):<{_RATE_WIDTH}} → {_rate(judge.now)}"
        lines.append(line(*_change(judge, threshold), gutter=[name]))
        lines.append(line((rates, "muted"), gutter=[" " * (width + 2)]))
    return lines


def _rate(rate: Rate | None) -> str:
    if rate is None:
        return "no verdict"
    low, high = rate.interval
    return f"{float(rate.percent):.1f}% of {rate.settled:,} ({low:.0f}-{high:.0f}%)"


def _change(judge: JudgeDrift, threshold: float) -> list[Span]:
    if judge.is_off:
        return [("switched off or removed, so not compared", "muted")]
    if judge.delta is None:
        return [
            (f"too little data: {'no baseline' if judge.now else 'none in the window'}", "warn")
        ]
    if judge.delta == 0:
        return [("no change", "plain")]
    points = f"{'▲' if judge.delta > 0 else '▼'} {judge.delta:+.1f} points"
    noise: Span = (", within noise", "muted") if judge.is_noise else (", beyond noise", "plain")
    if judge.is_past(threshold):
        return [(points, "bad"), noise, (", past the threshold", "bad")]
    return [(points, "plain" if judge.is_noise else "good" if judge.delta > 0 else "warn"), noise]


def drift_report(drift: Drift, agent: str, env: str, threshold: float) -> list[Line]:
    corner = "the whole org's calls" if drift.corner == env else CORNER_NAMES[drift.corner]
    head = [
        line((agent, "strong"), f" in {env}, counting {corner}"),
        labelled("before", _side(drift.before, drift.is_in_days), width=8),
        labelled("now", _side(drift.now, drift.is_in_days), width=8),
    ]
    if drift.is_cut_short:
        head.append(line(("--limit left out the older calls of these windows.", "warn")))
    judges = drift_lines(drift.judges, threshold)
    legend = [line(("Held rate before → now, with the number of calls (95% interval)", "muted"))]
    broke = [
        labelled("broke", (call, "accent"), f" {judgment.judge}: {judgment.reason}", width=8)
        for call, judgment in drift.broke
    ]
    body = legend + judges if judges else []
    return paragraphs(head, body, _versions(drift) + broke, [verdict_line(drift, threshold)])


def _side(side: Side, is_in_days: bool) -> str:
    since = datetime.fromtimestamp(side.since, UTC)
    day = f"{since:%Y-%m-%d}" if is_in_days else f"{since:%Y-%m-%d %H:%M:%S}"
    unjudged = f", {side.not_judged:,} not judged" if side.not_judged else ""
    return f"from {day} UTC: {count(side.calls, 'call')}{unjudged}"


def _versions(drift: Drift) -> list[Line]:
    if drift.versions is None:
        return [labelled("settings", ("this key may not read their versions", "warn"), width=8)]
    said = [
        f"v{version.number} went live in {CORNER_NAMES[corner]} {ago(version.set_at)}"
        + (f": {version.note}" if version.note else "")
        for corner, version in drift.versions
    ]
    none = ["no version went live in the window"]
    return [labelled("settings", sentence, width=8) for sentence in said or none]


def verdict_line(drift: Drift, threshold: float) -> Line:
    outcome = drift.verdict(threshold).outcome
    if drift.outage and outcome != Outcome.BROKEN:
        words = f"Not measured: {drift.outage}, and silence breaks no judge. Check its model."
        return line((words, "warn"))
    if drift.worst is None:
        advice = (
            "Widen --baseline" if any(judge.now for judge in drift.judges) else "Widen --window"
        )
        where = "." if drift.corner == "production" else ", or add --prod."
        words = f"Not measured: no judge has verdicts on both sides. {advice}{where}"
        return line((words, "warn"))
    if outcome == Outcome.BROKEN:
        fallen = sum(judge.is_past(threshold) for judge in drift.judges)
        return line((f"{count(fallen, 'judge')} fell by more than {threshold:g} points.", "bad"))
    if outcome != Outcome.HELD:
        quiet = listed([judge.judge for judge in drift.judges if not (judge.now or judge.is_off)])
        words = (
            f"Not measured: {quiet} had verdicts before, but none in the window. "
            "Widen --window, or look at why recent calls were not judged."
        )
        return line((words, "warn"))
    new = sum(judge.before is None for judge in drift.judges)
    rest = f" {count(new, 'new judge')} had no baseline to fall from." if new else ""
    sizes = [
        rate.settled
        for judge in drift.judges
        if judge.delta is not None
        for rate in (judge.before, judge.now)
        if rate
    ]
    is_thin = min(sizes) < _FEW_VERDICTS
    rest += f" Some rates rest on fewer than {_FEW_VERDICTS} verdicts." * is_thin
    words = f"No judge fell by more than {threshold:g} points."
    return line((words, "plain" if is_thin else "good"), (rest, "warn"))
