"""A run as results for a report, and its cells as JSON."""

from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.runs.run import DECLARED, DONE, Cell, Run
from pinecall_tui.views.runs.marks import outcome_meaning, played_on, repeats_words
from pinecall_tui.views.runs.report import cell_reasons, typography_notes

# The name of a result that is about no one golden.
WHOLE_SUITE = "the suite"


def run_results(run: Run) -> list[Result]:
    """One for each cell, and one more for a run that did not finish."""
    results = [_result_of(run, cell) for cell in run.cells.values()]
    if run.status != DONE:
        why = run.error or f"{run.id} was still going."
        results.append(Result(run.agent, WHOLE_SUITE, Outcome.UNFINISHED, why))
    return results


def _result_of(run: Run, cell: Cell) -> Result:
    said = [f"{metric}: {reason}" for metric, reason in cell_reasons(cell)]
    if len(cell.plays) > 1 and cell.measured:
        said.insert(0, repeats_words(cell))
    said += typography_notes(cell)
    if meaning := outcome_meaning(cell.outcome):
        said.append(meaning)
    call = cell.play_to_show.call if cell.play_to_show else None
    where = f"{', '.join(filter(None, [run.id, call]))}, played {played_on(run)}"
    return Result(
        suite=run.agent,
        name=cell.golden if cell.model == DECLARED else f"{cell.golden} [{cell.model}]",
        outcome=cell.outcome,
        message=said[0] if said else "",
        detail="\n".join([*said, where]),
        calls=tuple(play.call for play in cell.plays if play.call),
        seconds=sum((play.wire.get("summary") or {}).get("duration_s") or 0 for play in cell.plays),
    )


def cell_document(run: Run, cell: Cell) -> Json:
    document: Json = {"golden": cell.golden, "model": cell.model, "outcome": cell.outcome}
    if (play := cell.play_to_show) and play.verdict.cause:
        document["cause"] = play.verdict.cause
    if run.repeat > 1:
        interval = [round(bound, 4) for bound in cell.interval]
        document |= {"held": cell.held, "of": cell.measured, "interval": interval}
    if run.min_held < 1:
        document |= {"plays": cell.repeats.total, "needed": cell.repeats.needed}
    return document
