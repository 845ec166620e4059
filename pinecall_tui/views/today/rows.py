"""Each finding as one sentence, as a few words for the line above Cases, and as JSON."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from pinecall_tui.core.text import Json, ago, count, one_line, whole_percent
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.groups.stages import Step
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.judges.drift import WINDOW_DAYS
from pinecall_tui.models.ship.notes import BETTER, WORSE
from pinecall_tui.models.ship.rollout import Phase
from pinecall_tui.models.today import findings as kinds
from pinecall_tui.models.today.findings import Finding, Level
from pinecall_tui.models.today.headline import Headline, Phrase
from pinecall_tui.models.today.moves import Move
from pinecall_tui.models.today.report import Today
from pinecall_tui.views.chart import short_day
from pinecall_tui.views.lines import Role, Span, fit, line, width_of
from pinecall_tui.views.monitors import value_words
from pinecall_tui.views.runs.marks import run_span
from pinecall_tui.views.today.headline import new_cases_words
from pinecall_tui.views.today.trends import trends_json

_MARKS: dict[Level, Span] = {
    Level.URGENT: ("✗", "bad"),
    Level.WARNING: ("!", "warn"),
    Level.TODO: ("→", "accent"),
    Level.NOTE: ("·", "muted"),
}
_GOOD: Span = ("✓", "good")
_MEANINGS: dict[Span, str] = {
    _MARKS[Level.URGENT]: "It is hurting callers or losing cases now",
    _MARKS[Level.WARNING]: "It needs a look",
    _MARKS[Level.TODO]: "Work that waits for you",
    _MARKS[Level.NOTE]: "For your information",
    _GOOD: "Good news",
    ("▲ ▼", "plain"): "Up or down: a held rate in points, the rest in percent",
}
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>9}  ", role)]) for (mark, role), words in _MEANINGS.items()
)
_FROM_CALLS = (kinds.AgentSilent, kinds.JudgeMoved, kinds.ToolFails)
# To follow "3 groups".
_STEPS = {
    Step.APPLY: "with a fix to apply",
    Step.EDIT_CODE: "to fix in the code",
    Step.WATCH: "to watch in production",
    Step.APPROVE: "fixed, with cases to approve",
}


def mark_of(finding: Finding) -> Span:
    match finding:
        case kinds.JudgeMoved(move=move) if not move.has_fallen:
            return _GOOD
        case kinds.Nightly(run=run) if run and run.has_held:
            return _GOOD
        case kinds.Quiet(is_judged=True):
            return _GOOD
    return _MARKS[finding.level]


def summary_of(finding: Finding, today: Today) -> list[Span]:
    """What happened, and then the numbers behind it. The judges' numbers line up."""
    lead, rest = words_of(finding, today.env)
    if isinstance(finding, kinds.JudgeMoved):
        lead = fit(lead, max(width_of(one_line(move_words(move))) for move in today.moves))
    role: Role = mark_of(finding)[1] if finding.is_trouble else "plain"
    return [(lead, role), (rest, "plain" if finding.is_trouble else "muted")]


def words_of(finding: Finding, env: str) -> tuple[str, str]:
    match finding:
        case kinds.AgentSilent(silent=silent):
            answers = f"{count(silent.answers, 'answer')} in {count(silent.calls, 'call')}"
            lead = (
                "The agent was not answering" if finding.is_over else "The agent is not answering"
            )
            return lead, f": {answers} on {short_day(silent.day)}"
        case kinds.JudgeMoved(move=move):
            rates = f"{whole_percent(move.before.share):>3}% → {whole_percent(move.now.share)}%"
            went_live = f", with {version_names(move)}" if move.versions else ""
            return move_words(move), f" {rates} {since_words(move)}{went_live}"
        case kinds.MonitorFired(monitor=monitor, days_ago=days):
            when = ("today", "yesterday", f"{days} days ago")[min(days, 2)]
            rule, value = monitor.rule, monitor.fired_value
            at = "" if value is None else f" at {value_words(rule.metric, value)}"
            return f'Monitor "{rule.name}" fired', f" {when}{at}{', now over' * finding.is_over}"
        case kinds.ToolFails(counts=counts):
            when = "today" if finding.is_worse_today else "this week"
            runs = count(counts["ran"], "run")
            return f"{finding.name} failed", f" {counts['failed']:,} of {runs} {when}"
        case kinds.SlowTurn(turn=turn):
            return f"A caller waited {turn['e2e_s']:.1f} s", f" for an answer, {ago(turn['at'])}"
        case kinds.InboxFilling(waiting=waiting, cap=cap) if waiting >= cap:
            return "The inbox is full", f" at {cap}: new broken calls are not kept"
        case kinds.InboxFilling(waiting=waiting, cap=cap):
            return "The inbox is nearly full", f": {waiting} of {cap} cases"
        case kinds.NewCases(cases=cases, since=since):
            return new_cases_words(len(cases), since), _by_judge(cases)
        case kinds.ProductionCases(this_week=cases):
            return f"Production left {count(len(cases), 'case')} this week", _by_judge(cases)
        case kinds.GroupsAtStep(step=step, groups=groups):
            judges_named = list(dict.fromkeys(group.judge for group, _ in groups))
            lead = f"{count(len(groups), 'group')} {_STEPS.get(step, f'to {step}')}"
            return lead, _named(judges_named)
        case kinds.CameBack(group=group, stage=stage):
            return f"{group.judge} came back", f": {count(len(stage.came_back), 'case')} on the fix"
        case kinds.CanaryOut():
            return _canary_words(finding)
        case kinds.Nightly(run=None, size=size):
            return "The nightly has no recent run", f" of its {count(size, 'case')}"
        case kinds.Nightly(run=run) if run:
            result = run_span(run)[0].partition(" ")[2]
            return f"Nightly: {result}", f", {ago(run.started_at)}"
        case kinds.Quiet():
            return _quiet_words(finding, env)
        case kinds.Hidden(what=what):
            return "This key cannot see", f" {what}"
    raise AssertionError(finding.KIND)


def _by_judge(cases: Sequence[Case]) -> str:
    judges = Counter(judge for case in cases for judge in case.judges).most_common()
    return _named([f"{number} {judge}" for judge, number in judges])


def _named(names: Sequence[str]) -> str:
    return f": {', '.join(names)}" if names else ""


def move_words(move: Move) -> str:
    return f"{move.judge} {'▼' if move.has_fallen else '▲'}{abs(move.whole_points)}"


def since_words(move: Move) -> str:
    return "today" if move.days == 1 else f"since {short_day(move.since)}"


def version_names(move: Move) -> str:
    """`v3`, or `v3 to v5` when the calls cannot tell which of them it was."""
    ends = dict.fromkeys(f"v{move.versions[at].number}" for at in (0, -1))
    return (" or " if len(move.versions) == 2 else " to ").join(ends)


def _canary_words(finding: kinds.CanaryOut) -> tuple[str, str]:
    status, name = finding.status, f"Canary v{finding.canary.version.number}"
    calls = f"{finding.canary.share}% of calls"
    if status.rollout.phase.is_half_done:
        return f"A canary is {status.rollout.phase}", ": finish it if this lasts"
    if status.verdict == WORSE:
        return f"{name} is worse", f" on {calls}: stop it"
    if finding.is_stuck:
        return f"{name} is stuck", f" on {calls}: it cannot reach a verdict"
    if status.verdict == BETTER:
        return f"{name} is better", f" on {calls}: promote it"
    is_foreign = status.rollout.phase == Phase.FOREIGN
    return f"{name} has {calls}", ", and nothing tests it" if is_foreign else ": no verdict yet"


def _quiet_words(quiet: kinds.Quiet, env: str) -> tuple[str, str]:
    place, calls = "production" if env == PRODUCTION else "your sandbox", count(quiet.calls, "call")
    if not quiet.calls:
        return f"No calls in {place} this week", ""
    if quiet.held is None:
        return f"No verdicts in {place} this week", f", of {calls}"
    lead = "A quiet day" + " in your sandbox" * (env != PRODUCTION)
    week = f"{calls} this week, {whole_percent(quiet.held)}% held"
    return lead + ", and nothing needs you" * (not quiet.has_work), f": {week}"


def headline_of(today: Today) -> Headline:
    """What is going wrong, and any canary."""

    def phrase(finding: Finding) -> Phrase:
        words = words_of(finding, today.env)[0]
        if isinstance(finding, kinds.JudgeMoved):
            move = finding.move
            is_this_week = 1 < move.days <= WINDOW_DAYS
            words += " this week" if is_this_week else f" {since_words(move)}"
        elif isinstance(finding, kinds.InboxFilling):
            words = f"inbox {finding.waiting}/{finding.cap}"
        elif isinstance(finding, kinds.AgentSilent | kinds.CanaryOut | kinds.Nightly):
            words = words[0].lower() + words[1:].replace(":", "")
        if today.env != PRODUCTION and isinstance(finding, _FROM_CALLS):
            words += " in the sandbox"
        return Phrase(finding.KIND, finding.level == Level.URGENT, finding.agent, words)

    shown = (f for f in today.findings if f.is_trouble or isinstance(f, kinds.CanaryOut))
    verdicts = {agent.agent: list(agent.verdicts) for agent in today.agents}
    return Headline(today.env, list(map(phrase, shown)), verdicts)


def today_json(today: Today) -> Json:
    return {
        "env": today.env,
        "read_at": today.read_at,
        "quiet": today.is_quiet,
        "findings": [_finding_json(finding, today.env) for finding in today.findings],
        "agents": [trends_json(agent) for agent in today.agents],
    }


def _finding_json(finding: Finding, env: str) -> Json:
    return {
        "kind": finding.KIND,
        "level": finding.level.name.lower(),
        "agent": finding.agent,
        "summary": " ".join("".join(words_of(finding, env)).split()),
        **_facts(finding),
    }


def _facts(finding: Finding) -> Json:
    match finding:
        case kinds.AgentSilent(silent=silent):
            return silent._asdict() | {"over": finding.is_over}
        case kinds.JudgeMoved(move=move):
            versions = [
                {"version": v.number, "author": v.author, "note": v.note, "set_at": v.set_at}
                for v in move.versions
            ]
            rates = {"before": asdict(move.before), "now": asdict(move.now)}
            change = {"delta": round(move.points, 1), "since": move.since, "versions": versions}
            return {"judge": move.judge, **rates, **change}
        case kinds.MonitorFired(monitor=monitor):
            return {"monitor": monitor.wire, "over": finding.is_over}
        case kinds.ToolFails(week=week, today=today):
            return {"tool": finding.name, "week": week, "today": today}
        case kinds.SlowTurn(turn=turn):
            return dict(turn)
        case kinds.InboxFilling(waiting=waiting, cap=cap):
            return {"waiting": waiting, "cap": cap}
        case kinds.NewCases(cases=cases, since=since):
            return {"since": since, "cases": [case.name for case in cases]}
        case kinds.ProductionCases(this_week=cases, daily=daily):
            return {"cases": [case.name for case in cases], "daily": daily}
        case kinds.GroupsAtStep(step=step, groups=groups):
            return {"step": step, "groups": [group.id for group, _ in groups]}
        case kinds.CameBack(group=group, stage=stage):
            cases_named = [case.name for case in stage.came_back]
            return {"group": group.id, "judge": group.judge, "cases": cases_named}
        case kinds.CanaryOut(status=status):
            return {"status": status.wire}
        case kinds.Nightly(run=run, played=played, size=size):
            ran = {"run": run and run.id, "held": run and run.has_held}
            return {**ran, "played": played, "cases": size}
        case kinds.Hidden(what=what, why=why):
            return {"what": what, "why": why}
    return {}
