"""What is behind a finding: its numbers, a chart that takes the room left, and examples."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from pinecall_tui.core.days import day_of
from pinecall_tui.core.text import age, ago, count
from pinecall_tui.models.calls.call import CALLER, Call, Moment
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.judges.drift import BASELINE_DAYS, WINDOW_DAYS, Rate
from pinecall_tui.models.monitors import METRICS
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.today import findings as kinds
from pinecall_tui.models.today.findings import Finding
from pinecall_tui.models.today.silence import answers_on
from pinecall_tui.models.today.trends import AgentTrends
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.views import monitors
from pinecall_tui.views.calls.transcript import moment_line
from pinecall_tui.views.canaries import split_words
from pinecall_tui.views.chart import Chart, short_day
from pinecall_tui.views.judges.chart import held_chart
from pinecall_tui.views.lines import Line, Span, fit, labelled, line, paragraphs, width_of
from pinecall_tui.views.runs.marks import outcome_mark

_EXAMPLES = 3
_PARTS = {"hears_s": "hears", "thinks_s": "thinks", "tools_s": "tools", "speaks_s": "speaks"}
_label = partial(labelled, width=8)


class Detail(NamedTuple):
    title: str
    head: Sequence[Line]
    chart: Chart | None = None
    tail: Sequence[Line] = ()


def detail_of(finding: Finding, env: str, width: int) -> Detail:
    match finding:
        case kinds.AgentSilent():
            return _silence(finding)
        case kinds.JudgeMoved():
            return _move(finding, width)
        case kinds.MonitorFired(monitor=monitor, days=days):
            return Detail(
                monitor.rule.name,
                monitors.summary_lines(monitor, days),
                monitors.monitor_chart(monitor.rule, days),
            )
        case kinds.ToolFails():
            return _tool(finding)
        case kinds.SlowTurn():
            return _slow_turn(finding)
        case kinds.InboxFilling(agent=agent, waiting=waiting, cap=cap):
            words = (
                f"{agent} has {count(waiting, 'case')} waiting. At {cap}, the gateway keeps no "
                "more of its broken calls as cases. Approve or dismiss some to make room."
            )
            return Detail("The inbox", [line(words)])
        case kinds.NewCases(cases=cases):
            return Detail("New cases", _case_lines(cases, width))
        case kinds.ProductionCases():
            return _production_cases(finding, width)
        case kinds.CameBack(group=group, stage=stage):
            head = [line(stage.detail), line((stage.next_step, "accent"))]
            cases_back = _case_lines(stage.came_back, width, group.judge)
            return Detail(f"{group.judge} came back", head, tail=cases_back)
        case kinds.GroupsAtStep():
            return _groups(finding, width)
        case kinds.CanaryOut():
            return _canary(finding)
        case kinds.Nightly():
            return _nightly(finding)
        case kinds.Hidden(what=what, why=why):
            return Detail("What this key cannot see", [line(f"It cannot see {what}."), line(why)])
    return _quiet(finding, env)


def agent_detail(agent: AgentTrends) -> Detail:
    days = agent.days[-BASELINE_DAYS:]
    calls = [day["calls"] for day in days]
    chart = Chart("Calls, day by day", _dates(days), calls, "{:,.0f}".format, finest=1)
    escalated = sum(day.get("escalated") or 0 for day in agent.week)
    head = line(f"{count(agent.calls, 'call')} in 7 days, of which {escalated:,} were escalated.")
    return Detail(agent.agent, [head], chart)


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _rate(rate: Rate) -> list[Span]:
    low, high = rate.interval
    held = f" held: {rate.held:,} of {count(rate.settled, 'call')}"
    share: Span = (f"{float(rate.percent):5.1f}%", "strong")
    return [share, (held, "plain"), (f" (95% interval {low:.0f}-{high:.0f}%)", "muted")]


def _dates(days: Sequence[Day]) -> list[str]:
    return [day["day"] for day in days]


def _move(finding: kinds.JudgeMoved, width: int) -> Detail:
    move, days = finding.move, finding.days[-BASELINE_DAYS:]
    versions = [
        _label(
            "Version",
            (f"v{version.number}", "warn"),
            f" went live on {short_day(day_of(version.set_at))}, by {version.author}",
            f": {version.note}" * bool(version.note),
        )
        for version in move.versions
    ]
    none = "None was saved then. Look at a deploy, or at who is calling."
    head = [
        _label("Before", *_rate(move.before)),
        _label("Since", *_rate(move.now)),
        *(versions or [_label("Version", (none, "muted"))]),
    ]
    chart = held_chart(move.judge, days, move.before)
    examples = _case_lines(finding.cases[:_EXAMPLES], width, move.judge)
    title = f"{move.judge} {'fell' if move.has_fallen else 'rose'} beyond chance · {move.agent}"
    return Detail(title, head, chart, examples)


def _silence(finding: kinds.AgentSilent) -> Detail:
    days = finding.days[-BASELINE_DAYS:]
    words = (
        "Check that the agent's model works. An agent that says nothing breaks no judge, so this "
        "week's held rates are too high."
    )
    answers = [answers_on(day) / day["finished"] if day["finished"] else None for day in days]
    chart = Chart(
        "Answers in a call, day by day", _dates(days), answers, "{:.1f}".format, finest=0.1
    )
    title = f"Calls with no answer · {finding.agent}"
    return Detail(title, [line(words)], chart)


def _production_cases(finding: kinds.ProductionCases, width: int) -> Detail:
    daily = list(finding.daily.values())
    before = sum(daily[:-WINDOW_DAYS])
    head = [
        line(f"{count(len(finding.this_week), 'case')} this week, and {before:,} the week before."),
        line(("Without the number of calls, this cannot tell a fall from a busy week.", "muted")),
    ]
    chart = Chart("Cases, day by day", list(finding.daily), daily, "{:,.0f}".format, finest=1)
    newest = _case_lines(finding.this_week[:_EXAMPLES], width)
    title = f"Production's cases · {finding.agent}"
    return Detail(title, head, chart, newest)


def _case_lines(cases: Sequence[Case], width: int, judge: str | None = None) -> list[Line]:
    """One row each: why it broke, by that judge or else its first."""
    rows = [
        (case, broke)
        for case in cases
        for broke in [broke for broke in case.broke if judge in (None, broke.judge)][:1]
    ]
    name_width = 0 if judge else min(max((width_of(b.judge) for _, b in rows), default=0), 20) + 2
    return [
        line(
            (fit(broke.judge, name_width), "bad"),
            fit(broke.reason, width - name_width - 7),
            (f"{age(case.created_at):>5}", "muted"),
            gutter=[("✗ ", "bad")],
        )
        for case, broke in rows
    ]


def _with_question(call: Call | None, is_meant: Callable[[Moment], bool]) -> list[Line]:
    """The last such moment, after the caller's line that led to it."""
    asked, shown = list[Moment](), list[Line]()
    for moment in call.moments if call else ():
        if is_meant(moment):
            shown = [*map(moment_line, asked), moment_line(moment, is_cited=True)]
        elif moment.kind == CALLER:
            asked = [moment]
    return shown


def _tool(finding: kinds.ToolFails) -> Detail:
    days, error = finding.days[-BASELINE_DAYS:], finding.week.get("last_error")
    head = [
        _label(label, f"{row['failed']:,} of {count(row['ran'], 'run')} failed")
        for label, row in (("7 days", finding.week), ("Today", finding.today))
        if row
    ]
    head += [_label("Last", ago(error["at"]))] if error else []
    shares = [METRICS["tool_failure_rate"].measure([day]) for day in days]
    chart = Chart("Runs that failed, of all this agent's tools", _dates(days), shares, _percent)
    failure = _with_question(
        finding.call, lambda moment: moment.has_failed and moment.data.get("name") == finding.name
    )
    title = f"{finding.name} · {finding.agent}"
    return Detail(title, head, chart, failure)


def _slow_turn(finding: kinds.SlowTurn) -> Detail:
    turn = finding.turn
    seconds = {words: turn.get(name) for name, words in _PARTS.items()}
    parts = [f"{words} {value:.1f} s" for words, value in seconds.items() if value is not None]
    head = [_label("Waited", (f"{turn['e2e_s']:.1f} s", "strong"), f", {ago(turn['at'])}")]
    head += [_label("Of that", " · ".join(parts))] * bool(parts)
    said = _with_question(finding.call, lambda moment: moment.seq == turn["seq"])
    return Detail(f"One of the week's slowest turns · {finding.agent}", head, tail=said)


def _groups(finding: kinds.GroupsAtStep, width: int) -> Detail:
    blocks: list[Iterable[Line]] = [[line((finding.groups[0][1].next_step, "accent"))]]
    for group, stage in finding.groups:
        facts = f"  {group.agent} · {count(group.size, 'case')} · {stage.name}"
        cause = fit(group.proposal.cause if group.proposal else group.cause, width)
        blocks.append([line((group.judge, "strong"), (facts, "muted")), line(cause)])
    return Detail(f"Next step: {finding.step}", paragraphs(*blocks))


def _canary(finding: kinds.CanaryOut) -> Detail:
    status, canary = finding.status, finding.canary
    head = [
        _label("Split", split_words(canary)),
        _label("Started", f"{ago(status.since or canary.set_at)}"),
        _label("Verdict", (status.verdict, "strong"), f". {status.reason}" * bool(status.reason)),
    ]
    judges = status.comparison.judges if status.comparison else ()
    width = max((width_of(counts.judge) for counts in judges), default=0)
    rows = [
        line(
            f"{counts.control.held:,.0f} of {counts.control.judged:,.0f} → "
            f"{counts.candidate.held:,.0f} of {counts.candidate.judged:,.0f}",
            gutter=[(fit(counts.judge, width) + "  ", "strong")],
        )
        for counts in judges
    ]
    title = [line(("Calls that held: control → candidate", "muted"))] * bool(rows)
    return Detail(f"Canary · {finding.agent}", head, tail=title + rows)


def _nightly(finding: kinds.Nightly) -> Detail:
    title, cases = f"The nightly · {finding.agent}", count(finding.size, "case")
    if (run := finding.run) is None:
        words = f"No recent run played its {cases}. `pinecall-tui test --dataset` plays them."
        return Detail(title, [line(words)])
    cells = sorted(run.cells.items(), key=lambda cell: cell[1].outcome == Outcome.HELD)
    rows = [
        line(golden, (f"  {repeats.outcome}", "muted"), gutter=[outcome_mark(repeats.outcome), " "])
        for (golden, _), repeats in cells
    ]
    head = line(f"This run played {finding.played:,} of its {cases}, {ago(run.started_at)}.")
    return Detail(title, [head], tail=rows)


def _quiet(finding: Finding, env: str) -> Detail:
    if not (isinstance(finding, kinds.Quiet) and finding.is_judged):
        words = (
            "Today compares this week's verdicts with earlier ones, and no call was judged this "
            "week. Judges that fall, monitors that fire and tools that fail will be listed here."
        )
        return Detail("Nothing to compare yet", [line(words)])
    checks = (
        "No judge has fallen beyond chance",
        "No monitor is firing",
        "No tool fails often",
        "No inbox is near its cap",
    )
    lines = [line(words, gutter=[("✓ ", "good")]) for words in checks]
    return Detail("A quiet day" + " in your sandbox" * (env != PRODUCTION), lines)
