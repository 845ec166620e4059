"""The words and marks for what became of a cell and of a run."""

import statistics
from collections.abc import Sequence

from pinecall_tui.core.text import count, dollars, whole_percent
from pinecall_tui.models.calls.call import REPLY_LATENCIES
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs import run as runs
from pinecall_tui.models.runs.repeats import plays_needed
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.models.stats import wilson_interval
from pinecall_tui.views.lines import Span

_MARKS: dict[str, Span] = {
    Outcome.HELD: ("✓", "good"),
    Outcome.BROKEN: ("✗", "bad"),
    Outcome.FLAKY: ("≈", "bad"),
    Outcome.PLAYING: ("◌", "accent"),
    Outcome.QUEUED: ("·", "muted"),
}
_MEANINGS = {
    Outcome.UNCHECKED: "It has no checks, so it cannot break. Add an `expect` or a step.",
    Outcome.OUTAGE: "The model did not answer, which says nothing of the agent. Play it again.",
    Outcome.ERROR: "Something went wrong in the call, so it was not measured. Read its transcript.",
    Outcome.NO_ANSWER: "An agent that says nothing breaks nothing, so it was not measured.",
    Outcome.UNREAD: "Its checks passed, but only its log can show that the agent answered.",
    Outcome.NO_VERDICT: "A verdict is missing, which says nothing of the agent.",
    Outcome.STOPPED: "The call was stopped before its end.",
    Outcome.NOT_PLAYED: "The gateway did not play it to its end.",
}


def outcome_meaning(outcome: Outcome) -> str | None:
    """For an outcome that is neither green nor the agent's fault."""
    return _MEANINGS.get(outcome)


def outcome_mark(outcome: str) -> Span:
    return _MARKS.get(outcome, ("?", "warn"))


def cell_span(cell: Cell) -> Span:
    """`✓ held`, `≈ flaky 3/5`, `? nothing checked`."""
    mark, role = outcome_mark(cell.outcome)
    total = cell.repeats.total if cell.outcome == Outcome.HELD else cell.measured
    repeats = f" {cell.held}/{total}" if len(cell.plays) > 1 and cell.measured else ""
    return (f"{mark} {cell.outcome}{repeats}", role)


def rate_words(held: int, measured: int) -> str:
    low, high = wilson_interval(held, measured)
    return f"{held} of {measured} (95% interval {low:.0%} to {high:.0%})"


def repeats_words(cell: Cell) -> str:
    words = f"held {rate_words(cell.held, cell.measured)}"
    if cell.min_held == 1:
        return words
    return f"{words}; {needed_words(cell.repeats.total, cell.min_held)}"


def needed_words(repeat: int, min_held: float) -> str:
    return f"{plays_needed(repeat, min_held)} of {count(repeat, 'play')} must hold"


def run_span(run: Run | RunSummary) -> Span:
    """`✓ 5/5 held`, `✗ 3/5 held`, or why it was not measured."""
    total, tally = len(run.cells), run.tally
    if run.status == runs.RUNNING:
        return (
            f"◌ {total - tally[Outcome.PLAYING] - tally[Outcome.QUEUED]}/{total} played",
            "accent",
        )
    if run.has_broken and tally[Outcome.UNREAD]:
        # "0/5 held" would read as if all five broke.
        return (f"✗ {tally[Outcome.BROKEN] + tally[Outcome.FLAKY]}/{total} broke", "bad")
    if run.has_held or run.has_broken:
        mark, role = outcome_mark(Outcome.HELD if run.has_held else Outcome.BROKEN)
        return (f"{mark} {tally[Outcome.HELD]}/{total} held", role)
    if run.status != runs.DONE:
        return (f"? run {run.status}", "warn")
    return (f"? {not_held_words(run) or 'nothing played'}", "warn")


def not_held_words(run: Run | RunSummary) -> str:
    return ", ".join(
        f"{n} {outcome}" for outcome, n in run.tally.items() if outcome != Outcome.HELD
    )


def played_on(run: Run) -> str:
    """Whose process and settings it played."""
    if (setup := run.setup) is None:
        return "started by another client, which recorded no process or settings"
    whose = {"yours": "your", "team": "the team's", "production": "production's"}
    settings = f"{whose.get(setup.process.corner, 'their')} settings"
    if setup.version == 0 and setup.process.corner == "yours":
        settings = "the team's settings"
    elif setup.version:
        settings += f" v{setup.version}"
    return f"on {setup.process.words}, with {settings}"


def model_titles(models: Sequence[str]) -> list[str]:
    """Without the provider, unless two would then read the same."""
    short = [model.partition("/")[2] or model for model in models]
    return short if len(set(short)) == len(short) else list(models)


def column_figures(run: Run, model: str) -> tuple[str, str, str]:
    """A model's held rate, median latency and cost; a dash for what was not measured."""
    cells = [cell for cell in run.cells.values() if cell.model == model]
    plays = [play for cell in cells for play in cell.plays]
    held, measured = sum(cell.held for cell in cells), sum(cell.measured for cell in cells)
    found = [run.latencies.get(play.call or "", {}) for play in plays]
    timed = (
        [latencies[name] for name in REPLY_LATENCIES if name in latencies] for latencies in found
    )
    seconds = [best_first[0] for best_first in timed if best_first]
    costs = [play.cost_usd for play in plays if play.cost_usd is not None]
    # Without logs only the plays that broke are measured, and their rate would be 0%.
    has_rate = measured and all(play.outcome != Outcome.UNREAD for play in plays)
    return (
        f"{held}/{measured} ({whole_percent(held / measured)}%)" if has_rate else "-",
        f"{statistics.median(seconds) * 1000:.0f} ms" if seconds else "-",
        dollars(sum(costs)) if costs else "-",
    )
