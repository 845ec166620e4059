"""The words beside a run's matrix: of the run, and of one cell."""

from collections.abc import Sequence

from pinecall_tui.core.text import ago, count, dollars, one_line
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.query import fold
from pinecall_tui.models.runs.plays import Play, Score
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs
from pinecall_tui.views.runs.differences import model_lines
from pinecall_tui.views.runs.marks import (
    cell_span,
    model_titles,
    needed_words,
    outcome_mark,
    outcome_meaning,
    played_on,
    repeats_words,
    run_span,
)

_STILL_TO_COME = {
    Outcome.PLAYING: "It is being played now.",
    Outcome.QUEUED: "It waits for its turn.",
}


def goldens_matching(run: Run | RunSummary, search: str) -> list[str]:
    """Those with a cell that has every word, in its names, its outcome or its run's."""
    if not (words := fold(search).split()):
        return list(dict.fromkeys(golden for golden, _ in run.cells))
    texts = (
        (golden, fold(f"{run.id} {run.agent} {golden} {model} {cell.outcome}"))
        for (golden, model), cell in run.cells.items()
    )
    return list(dict.fromkeys(name for name, text in texts if all(w in text for w in words)))


def run_lines(run: Run, changes: Sequence[Span]) -> list[Line]:
    size = f"{count(len(run.goldens), 'golden')} on {count(len(run.models), 'model')}"
    lines = [
        labelled("Result", run_span(run), (f"  {size}", "muted"), width=7),
        labelled("Played", f"{ago(run.started_at)}, {played_on(run)}", width=7),
    ]
    if run.repeat > 1:
        words = f"In each cell, {needed_words(run.repeat, run.min_held)}"
        lines.append(labelled("Repeats", words, width=7))
    if changes:
        lines.append(labelled("Changed", *changes, width=7))
    if run.error:
        lines.append(labelled("Error", (run.error, "warn"), width=7))
    titles = dict(zip(run.models, model_titles(run.models), strict=True))
    broken = [
        line(
            (f"{cell.golden} ", "strong"),
            (f"{titles[cell.model]} " * (len(titles) > 1), "muted"),
            f" {_first_reason(cell)}",
            gutter=[_mark(cell.outcome)],
        )
        for cell in run.cells.values()
        if cell.outcome.is_fault
    ]
    return paragraphs(lines, model_lines(run), broken)


def _mark(outcome: str) -> Span:
    mark, role = outcome_mark(outcome)
    return (f"{mark} ", role)


def _first_reason(cell: Cell) -> str:
    return next((score.reason or score.metric for score in cell.failures), "")


def cell_lines(run: Run, cell: Cell, play: Play | None, *, in_full: bool = False) -> list[Line]:
    """The scores that failed lead. In full, each has its criteria."""
    meaning = outcome_meaning(cell.outcome) or _STILL_TO_COME.get(cell.outcome)
    lead = [line((meaning, "warn"))] if meaning else []
    if len(cell.plays) > 1:
        marks = [_mark(repeat.outcome) for repeat in cell.plays]
        lead.append(line(*marks, " " + repeats_words(cell) if cell.measured else ""))
    if cell.outcome == Outcome.NOT_PLAYED and run.error:
        lead.append(line(run.error))
    scores = sorted(play.scores if play else (), key=lambda score: score.has_passed)
    if not in_full:
        return [*lead, *map(_score_line, scores), *model_lines(run, cell.golden)]
    told = [[_score_line(score), *_criteria_lines(score)] for score in scores]
    return paragraphs([line(cell_span(cell)), *lead], *told, _facts(run, cell, play))


def _score_line(score: Score) -> Line:
    mark = _mark(
        {True: Outcome.HELD, False: Outcome.BROKEN, None: Outcome.NO_VERDICT}[score.passed]
    )
    return line((score.metric, mark[1]), "  ", score.reason, gutter=[mark])


def _criteria_lines(score: Score) -> list[Line]:
    # A judge's question comes wrapped for another width.
    parts = filter(None, map(one_line, score.criteria.split("\n\n")))
    return [line((part, "muted"), gutter=["  "]) for part in parts]


def _facts(run: Run, cell: Cell, play: Play | None) -> list[Line]:
    facts = {
        "Run": f"{run.id}, {ago(run.started_at)}",
        "Played": played_on(run),
        "Call": play and play.call,
        "Cost": play and play.cost_usd is not None and dollars(play.cost_usd),
    }
    if run.setup and cell.golden in run.setup.repaired:
        facts["Note"] = "The gateway saved this case with no checks, so we added the consent check."
    return [labelled(name, words, width=7) for name, words in facts.items() if words]
