"""`ship` in words: what a step will do, what the judges say, and what to do next."""

import math
import time
from collections.abc import Callable

from pinecall_tui.core.text import ago, count, listed, one_line, whole_percent
from pinecall_tui.models.settings.knobs import name_of
from pinecall_tui.models.settings.versions import ALL_CALLS, CORNER_NAMES, YOURS
from pinecall_tui.models.ship.notes import BETTER, NOT_KNOWN, WORSE
from pinecall_tui.models.ship.plan import StartPlan
from pinecall_tui.models.ship.rollout import Phase
from pinecall_tui.models.ship.status import DEPLOYED, NOTHING, ROLLED_BACK, STOPPED, ShipStatus
from pinecall_tui.models.ship.verdict import LEANS_WORSE, Comparison, Timing
from pinecall_tui.models.two_rates import Count, interval_of
from pinecall_tui.views.canaries import ship_command, split_words
from pinecall_tui.views.groups.proof import answer_lines, verdict_span
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs, warning_line, width_of
from pinecall_tui.views.settings import change_heading, change_lines, config_diff_lines

WEAKER_EVIDENCE = (
    "This is weaker evidence than a canary: callers, the model or anything else that changed at "
    "the same time gets the credit or the blame."
)
_FINDINGS: dict[str, Span] = {
    BETTER: ("✓ better", "good"),
    WORSE: ("✗ worse", "bad"),
    LEANS_WORSE: ("! may be worse", "warn"),
    NOT_KNOWN: ("? not known", "muted"),
}
_STAGES = {"stt": "hears", "llm": "thinks", "tts": "speaks"}
_LABEL_WIDTH = 6


def finding_span(finding: str) -> Span:
    return _FINDINGS[finding]


def _labelled(label: str, *parts: str | Span) -> Line:
    return labelled(label, *parts, width=_LABEL_WIDTH)


def plan_lines(
    plan: StartPlan, name_of_member: Callable[[str], str], *, is_proof_first: bool = False
) -> list[Line]:
    """A long diff must not hide the proof: a terminal shows its last lines, a dialog its first."""
    goal = f"{plan.group.judge} should hold more often" if plan.group else "any judge may improve"
    facts = [
        _labelled("from", CORNER_NAMES[plan.change.source or YOURS].capitalize()),
        _labelled("share", f"{plan.share}% of calls get this. The others keep what they have."),
        _labelled("test", f"Against a fresh control: {goal}, and none may get worse."),
    ]
    if plan.rollout.phase.is_half_done:
        first = "undone" if plan.rollout.phase == Phase.STARTING else "finished"
        facts.append(
            warning_line(
                f"An earlier canary is still {plan.rollout.phase}, and will be {first} first."
            )
        )
    heading = change_heading(plan.change, name_of_member)
    if is_proof_first:
        return paragraphs(_proof_lines(plan), heading, change_lines(plan.change), facts)
    return paragraphs(heading, change_lines(plan.change), facts + _proof_lines(plan))


def _proof_lines(plan: StartPlan) -> list[Line]:
    if (proof := plan.proof) is None:
        why = "This computer has none for the group." if plan.group else "No group was named."
        return [_labelled("proof", ("There is no proof. ", "warn"), why)]
    lines = [_labelled("proof", verdict_span(proof), (f"  {ago(proof.asked_at)}", "muted"))]
    if proof.out_of_date:
        return [*lines, warning_line(proof.out_of_date)]
    if not proof.has_same_code:
        lines.append(
            warning_line("The proof also had a change in the code, which no canary ships.")
        )
    if knobs := [name_of(knob) for knob in plan.unproven_knobs]:
        lines.append(warning_line(f"The proof played with other settings for {listed(knobs)}."))
    return lines + answer_lines(proof)


def start_question(plan: StartPlan) -> str:
    return f"Give this to {plan.share}% of the real callers of {plan.agent}?"


def share_question(status: ShipStatus, percent: int) -> str:
    version = status.rollout.canary_version.number
    return f"Give v{version} to {percent}% of the real callers of {status.agent}?"


def promote_question(status: ShipStatus) -> str:
    doubt = {WORSE: "It is worse. ", NOT_KNOWN: "It is not known to be better. "}
    version = status.rollout.canary_version.number
    return f"{doubt.get(status.verdict, '')}Give v{version} to every real caller of {status.agent}?"


def stop_question(status: ShipStatus) -> str:
    return f"Take the canary of {status.agent} away from real callers?"


def ending_lines(status: ShipStatus, *, promotes: bool, keeps_saves: bool = False) -> list[Line]:
    """What every call will get, against what production had before the canary."""
    rollout, before = status.rollout, status.rollout.before_canary
    config = (rollout.promoted_config if promotes else rollout.stopped_config)(keeps_saves)
    old = f"the settings of v{before.number}" if before.number else "no settings"
    if not (changes := config_diff_lines(before.config, config)):
        return [line((f"Every call will get {old}.", "strong"))]
    return [line((f"Every call will get {old}, with this change:", "strong")), *changes]


def save_lines(status: ShipStatus) -> list[Line]:
    """What colleagues saved under the canary. Empty when nobody did."""
    if not status.saves:
        return []
    saved = [
        warning_line(
            f"{save.author} saved v{save.number} during the canary, {ago(save.set_at)}"
            + (f": {save.note}" if save.note else ".")
        )
        for save in status.saves
    ]
    return saved + config_diff_lines(status.rollout.settled.config, status.saves[-1].config)


def state_words(status: ShipStatus) -> str:
    """Who gets what, in a sentence with no full stop."""
    canary, shipment = status.rollout.canary, status.shipment
    if status.has_canary and canary:
        if status.rollout.phase.is_half_done:
            return f"The canary is still {status.state}: {split_words(canary)}"
        return f"Canary: {split_words(canary)}"
    if status.deploy:
        when = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(status.deploy.deployed_at))
        return f"The code was deployed at {when}"
    if shipment is None:
        return "No canary of it is running" if canary else "No canary is running"
    candidate = f"v{shipment.candidate.number}"
    if status.state in (STOPPED, ROLLED_BACK) or not shipment.fixed_version:
        return f"{candidate} was {status.state}, and no call gets it"
    return f"{candidate} went to every call as v{shipment.fixed_version.number}"


def progress_words(status: ShipStatus) -> str:
    if (comparison := status.comparison) is None:
        return state_words(status)
    control, candidate = side_names(status)
    calls = f"{comparison.candidate_calls:,} {candidate}, {comparison.control_calls:,} {control}"
    # One line is cut at the window's edge, so a gain's "but" must not come last.
    doubt = status.is_gathering and comparison.improved and comparison.doubt
    why = f"A gain, but {doubt}" if doubt else status.reason
    return f"{status.verdict.capitalize()}. Calls: {calls}. {why}".rstrip(". ")


def side_names(status: ShipStatus) -> tuple[str, str]:
    return ("before", "since") if status.deploy else ("control", "candidate")


def status_lines(status: ShipStatus) -> list[Line]:
    comparison = status.comparison
    tables = [] if comparison is None else _tables(comparison, side_names(status))
    steps = [_labelled("next", words, (typed, "accent")) for words, typed in next_steps(status)]
    return paragraphs(
        summary_lines(status), save_lines(status), *tables, limit_lines(status), steps
    )


def summary_lines(status: ShipStatus) -> list[Line]:
    since = f" · began {ago(status.since)}" if status.has_canary and status.since else ""
    lines = [line((status.agent, "strong"), f" · {state_words(status)}", (since, "muted"))]
    if status.fix:
        lines.append(_labelled("fixes", f"{status.fix.judge} ({status.fix.group_ids[0]})"))
    if status.state != NOTHING and (status.reason or status.verdict != NOT_KNOWN):
        lines.append(_labelled("result", finding_span(status.verdict), f"  {status.reason}"))
    if words := estimate_words(status):
        lines.append(_labelled("needs", words))
    return lines


def estimate_words(status: ShipStatus) -> str:
    if not (status.is_gathering and status.comparison):
        return ""
    if status.has_canary and status.rollout.canary and not status.rollout.canary.share:
        return "A share above 0%: no call gets the candidate now."
    if estimate := status.estimate:
        calls, span = count(estimate.calls, "more call"), _span_words(estimate.days)
        return f"About {calls}, or {span}, {estimate.assuming}."
    if not (status.comparison.candidate_calls and status.comparison.control_calls):
        return "Judged calls on both sides, before anything can be estimated."
    return "No estimate: at today's rates, no number of calls would give a verdict."


def _span_words(days: float) -> str:
    for unit, number in (("day", days), ("hour", days * 24)):
        if number >= 2:
            return count(math.ceil(number), unit)
    return count(max(math.ceil(days * 24 * 60), 1), "minute")


def limit_lines(status: ShipStatus) -> list[Line]:
    """What the counts do not show."""
    lines = []
    if status.deploy:
        lines.append(warning_line(WEAKER_EVIDENCE))
        if versions := [f"v{version.number}" for version in status.versions_meanwhile]:
            lines.append(
                warning_line(f"The settings changed in those days too: {listed(versions)}.")
            )
        if status.deploy.before_that_day is None:
            lines.append(
                line(("Its own day had too many calls to split, and is left out.", "muted"))
            )
    elif status.comparison and status.comparison.is_weighted:
        words = (
            "The share was changed, so calls are weighted to give both sides the same mix of days."
        )
        lines.append(line((words, "muted")))
    return lines


def count_words(counted: Count) -> str:
    """Held of judged, the rate, and its 95% interval."""
    if counted.rate is None:
        return "no verdict"
    low, high = (round(100 * end) for end in interval_of(counted))
    return f"{counted.held:.0f}/{counted.judged:.0f} {whole_percent(counted.rate)}% ({low}–{high})"


def timing_words(timing: Timing | None) -> str:
    if timing is None or timing.median_s is None or timing.p95_s is None:
        return "no turns"
    return f"{1000 * timing.median_s:,.0f} ms, p95 {1000 * timing.p95_s:,.0f} (n={timing.turns})"


def stage_words(stage: str, model: str) -> str:
    return f"{_STAGES.get(stage, stage)} {model}".strip()


def _tables(comparison: Comparison, sides: tuple[str, str]) -> list[list[Line]]:
    judges = [
        (
            [row.judge, count_words(row.control), count_words(row.candidate)],
            finding_span(comparison.findings[row.judge]),
        )
        for row in comparison.judges
    ]
    latencies: list[tuple[list[str], Span]] = [
        (
            [
                stage_words(row.stage, row.model),
                timing_words(row.control),
                timing_words(row.candidate),
            ],
            ("", "plain"),
        )
        for row in comparison.latencies
    ]
    return [_table(["held", *sides], judges), _table(["median latency", *sides], latencies)]


def _table(headings: list[str], rows: list[tuple[list[str], Span]]) -> list[Line]:
    if not rows:
        return []
    cells = [[heading.upper() for heading in headings], *([*map(one_line, row)] for row, _ in rows)]
    widths = [max(map(width_of, column)) + 2 for column in zip(*cells, strict=True)]
    heading, *body = (
        "".join(
            text + " " * (width - width_of(text)) for text, width in zip(row, widths, strict=True)
        )
        for row in cells
    )
    marked = (line(text, mark) for text, (_, mark) in zip(body, rows, strict=True))
    return [line((heading, "muted")), *marked]


def next_steps(status: ShipStatus) -> list[tuple[str, str]]:
    """Each is words, and the command that they lead up to."""

    def step(words: str, verb: str, *more: object) -> tuple[str, str]:
        return f"{words}: ", ship_command(verb, status.agent, *more)

    if status.saves:
        number = status.saves[-1].number
        return [
            step("Stop, and keep that save", "stop", "--keep-save", number),
            step("Stop, and drop it", "stop", "--drop-save", number),
        ]
    if status.state == DEPLOYED or not (status.has_canary and status.rollout.canary):
        return (
            [step("Start one", "start")]
            if status.state == NOTHING and not status.rollout.canary
            else []
        )
    promote, stop = step("Give it to every call", "promote"), step("Take it away", "stop")
    steps: dict[str, list[tuple[str, str]]] = {
        Phase.STARTING: [step("If nobody is starting it now, undo it", "stop")],
        Phase.PROMOTING: [step("Finish that", "promote")],
        Phase.STOPPING: [step("Finish that", "stop")],
        BETTER: [promote],
        WORSE: [stop],
    }
    if known := steps.get(status.state) or steps.get(status.verdict):
        return known
    if status.obstacle or not 0 < status.rollout.canary.share < ALL_CALLS:
        return [promote, stop]
    return [step("Follow it, then promote or stop it", "watch", "--auto")]
