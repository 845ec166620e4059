"""The Ship screen: where the change is, its latency, and what it changes."""

from pinecall_tui.core.text import ago
from pinecall_tui.models.ship.next_step import NextMove
from pinecall_tui.models.ship.notes import NOT_KNOWN
from pinecall_tui.models.ship.status import NOTHING, ShipStatus
from pinecall_tui.models.ship.verdict import Timing
from pinecall_tui.views.lines import Line, Span, fit, labelled, line, paragraphs, width_of
from pinecall_tui.views.settings import config_diff_lines
from pinecall_tui.views.ship import report as ship
from pinecall_tui.views.ship.judges import CANDIDATE, CONTROL

_WIDEST_LATENCY_BAR = 60
# So that a few milliseconds do not look like a difference.
_SHORTEST_SCALE_S = 0.2
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>9}  ", role)])
    for mark, role, words in (
        ("──○──", CONTROL, "How often the control held, within its 95% interval"),
        ("━━●━━", CANDIDATE, "The same for the candidate"),
        ("══◉══", CANDIDATE, "Both sides are here"),
        ("✓ ✗", CONTROL, "Beyond chance, by a test that allows for looking all day"),
        ("███░░", CANDIDATE, "The median latency, and on to the 95th percentile"),
    )
)
_WHAT_IT_DOES = (
    "A canary gives new settings to a share of production's calls. The other calls are the "
    "control, and every judge is compared between the two until the candidate is better or worse."
)
_BUTTONS = {
    "Start": "Give your settings to a share of the calls",
    "Share": "Widen, narrow or pause it",
    "Auto": "Promote it if it proves better, and stop it if worse",
    "Promote": "Give it to every call",
    "Stop": "Take it away",
    "Deployed": "A fix in the code has no canary: compare before and since",
}
_VERSIONS_SHOWN = 8


def summary(status: ShipStatus, step: NextMove, *, is_auto: bool) -> list[Line]:
    def row(label: str, *parts: str | Span) -> Line:
        return labelled(label, *parts, width=6)

    is_stuck = status.has_canary and status.rollout.phase.is_half_done
    began = f" · began {ago(status.since)}" if status.has_canary and status.since else ""
    lines = [line((ship.state_words(status), "warn" if is_stuck else "strong"), (began, "muted"))]
    if status.state != NOTHING and (status.reason or status.verdict != NOT_KNOWN):
        lines.append(row("result", ship.finding_span(status.verdict), f"  {status.reason}"))
    if words := ship.estimate_words(status):
        lines.append(row("needs", words))
    if status.deploy:
        lines.append(row("note", ("Before and since is weaker evidence than a canary.", "warn")))
    auto = "Auto is on: it promotes if better, and stops if worse."
    return [*lines, row("next", (auto if is_auto else step.words, "accent"))]


def age_spans(status: ShipStatus | None, *, is_live: bool) -> list[Span]:
    return [(f"as read {ago(status.read_at)}", "warn")] if status and not is_live else []


def calls_words(status: ShipStatus) -> str:
    if (comparison := status.comparison) is None:
        return ""
    control, candidate = ship.side_names(status)
    return (
        f"Calls: {comparison.control_calls:,} {control}, {comparison.candidate_calls:,} {candidate}"
    )


def detail(status: ShipStatus | None, width: int) -> tuple[str, list[Line]]:
    """The lowest pane's title and lines. A colleague's save comes first."""
    if status:
        saves, latency = ship.save_lines(status), latency_lines(status, width)
        change = _change_lines(status)
        named = {"the save": saves, "median latency": latency, "the change": change}
        title = " · ".join(name for name, lines in named.items() if lines) or "what this can show"
        if lines := paragraphs(saves, latency, ship.limit_lines(status), change):
            return title.capitalize(), lines
    steps = [line(words, gutter=[(f"{name:<10}", "strong")]) for name, words in _BUTTONS.items()]
    return "How it works", paragraphs([line(_WHAT_IT_DOES)], steps, _version_lines(status, width))


def _version_lines(status: ShipStatus | None, width: int) -> list[Line]:
    versions = sorted(status.rollout.history if status else (), key=lambda v: -v.number)
    rows = [
        line(
            fit(f"{version.author}{f': {version.note}' * bool(version.note)}", width - 22).rstrip(),
            gutter=[(f"v{version.number:<9}", "strong"), (f"{ago(version.set_at):<10}", "muted")],
        )
        for version in versions[:_VERSIONS_SHOWN]
    ]
    return [line(("Production's latest settings", "muted")), *rows] if rows else []


def _change_lines(status: ShipStatus) -> list[Line]:
    rollout, shipment = status.rollout, status.shipment
    if shipment:
        old, new = shipment.base, shipment.candidate
    elif status.has_canary:
        old, new = rollout.before_canary, rollout.canary_version
    else:
        return []
    if not (changes := config_diff_lines(old.config, new.config)):
        return []
    note = f": {shipment.note}" if shipment and shipment.note else ""
    heading = line(
        (f"v{old.number} → v{new.number}", "strong"), (f" by {new.author}{note}", "muted")
    )
    return [heading, *changes]


def latency_lines(status: ShipStatus, width: int) -> list[Line]:
    """All stages are on one scale."""
    rows = [
        (ship.stage_words(row.stage, row.model) if name == names[0] else "", name, role, timing)
        for names in [ship.side_names(status)]
        for row in (status.comparison.latencies if status.comparison else ())
        for name, role, timing in zip(
            names, (CONTROL, CANDIDATE), (row.control, row.candidate), strict=True
        )
    ]
    if not rows:
        return []
    label_cells = min(max(width_of(label) for label, *_ in rows), width // 4)
    words_cells = max(len(ship.timing_words(timing)) for *_, timing in rows)
    cells = min(max(width - label_cells - words_cells - 15, 0), _WIDEST_LATENCY_BAR)
    longest = max([_SHORTEST_SCALE_S, *(timing.p95_s or 0 for *_, timing in rows if timing)])
    return [
        line(
            (f"{name:<9}  ", "muted"),
            (f"{ship.timing_words(timing):<{words_cells}}  ", role),
            (_timing_bar(timing, longest, cells), role),
            gutter=[(f"{fit(label, label_cells)}  ", "plain")],
        )
        for label, name, role, timing in rows
    ]


def _timing_bar(timing: Timing | None, longest: float, cells: int) -> str:
    if timing is None:
        return ""
    median, p95 = (round(cells * (s or 0) / longest) for s in (timing.median_s, timing.p95_s))
    return "█" * median + "░" * (p95 - median)
