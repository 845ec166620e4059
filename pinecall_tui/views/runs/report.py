"""A run as a page: whose process it played, its matrix, and why each cell did not hold."""

import sys
from collections.abc import Iterator, Sequence

from pinecall_tui.core.text import count, one_line
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.views.lines import Line, Span, cut, fit, line, paragraphs, width_of
from pinecall_tui.views.runs.differences import model_lines
from pinecall_tui.views.runs.marks import (
    cell_span,
    column_figures,
    needed_words,
    not_held_words,
    outcome_mark,
    outcome_meaning,
    played_on,
    repeats_words,
    run_span,
)

_GAP = "   "
_INDENT = "  "
_NARROWEST_NAME, _LONGEST_NAME = 24, 200
_METRICS = ("held", "latency", "cost")


def run_lines(run: Run, width: int | None = None) -> list[Line]:
    """With a width, long names are cut and the columns that do not fit go below."""
    heading = [
        line((run.agent, "strong"), (f"  {run.id}  {run.env}", "muted")),
        line((f"Played {played_on(run)}" if run.setup else played_on(run).capitalize(), "muted")),
    ]
    if run.min_held < 1:
        heading.append(line((f"In each cell, {needed_words(run.repeat, run.min_held)}", "muted")))
    if len(run.parts) > 1:
        heading.append(line((f"Split into {len(run.parts)} runs on the gateway", "muted")))
    matrices = _matrices(run, width or sys.maxsize) if run.cells else ()
    return paragraphs(heading, *matrices, *_findings(run), model_lines(run), _ending(run))


def cell_reasons(cell: Cell) -> list[tuple[str, str]]:
    return [(score.metric, score.reason or score.criteria) for score in cell.failures]


def typography_notes(cell: Cell) -> list[str]:
    """For the checks that the gateway failed and we pass."""
    checks = (check for play in cell.plays for check in play.corrections if check.passed)
    return list(dict.fromkeys(map(str, checks)))


def cell_title(run: Run, cell: Cell) -> str:
    return f"{cell.golden} · {cell.model}" if len(run.models) > 1 else cell.golden


def _matrices(run: Run, width: int) -> Iterator[list[Line]]:
    # Every row is padded to the longest name.
    labels: list[Span] = [(cut(one_line(name), _LONGEST_NAME), "plain") for name in run.goldens]
    names: list[Span] = [("", "plain"), *labels, *((name, "muted") for name in _METRICS)]
    least = len(_INDENT) + min(_width(names), _NARROWEST_NAME)
    bands: list[list[list[Span]]] = [[]]
    for column in (_column(run, model) for model in run.models):
        if bands[-1] and least + _band_width([*bands[-1], column]) >= width:
            bands.append([])
        bands[-1].append(column)
    for band in bands:
        room = max(width - 1 - len(_INDENT) - _band_width(band), _NARROWEST_NAME)
        widths = [min(_width(names), room), *map(_width, band)]
        rows = [_row(row, widths) for row in zip(names, *band, strict=True)]
        rule = Line(gutter=((_INDENT + "─" * (widths[0] + _band_width(band)), "muted"),))
        yield [rows[0], rule, *rows[1 : -len(_METRICS)], rule, *rows[-len(_METRICS) :]]


def _column(run: Run, model: str) -> list[Span]:
    short = model.partition("/")[2] or model
    is_clear = sum((name.partition("/")[2] or name) == short for name in run.models) == 1
    cells = (run.cells.get((golden, model)) for golden in run.goldens)
    marks: list[Span] = [cell_span(cell) if cell else ("", "plain") for cell in cells]
    metrics: list[Span] = [(metric, "plain") for metric in column_figures(run, model)]
    return [(one_line(short if is_clear else model), "strong"), *marks, *metrics]


def _width(column: Sequence[Span]) -> int:
    return max(width_of(text) for text, _ in column)


def _band_width(band: Sequence[Sequence[Span]]) -> int:
    return sum(len(_GAP) + _width(column) for column in band)


def _row(cells: Sequence[Span], widths: Sequence[int]) -> Line:
    # All of it is gutter, which is never wrapped.
    fitted = ((fit(text, n) + _GAP, role) for (text, role), n in zip(cells, widths, strict=True))
    return Line(gutter=((_INDENT, "plain"), *fitted))


def _findings(run: Run) -> Iterator[list[Line]]:
    """A paragraph for each fault. Cells that went unmeasured for one reason share one."""
    alike: dict[tuple[str, tuple[object, ...]], list[Cell]] = {}
    for cell in run.cells.values():
        if cell.outcome.is_fault:
            yield _finding(run, [cell])
        elif cell.outcome == Outcome.HELD:
            if typography_notes(cell) or cell.held < len(cell.plays):
                yield _finding(run, [cell])
        elif outcome_meaning(cell.outcome):
            alike.setdefault(
                (cell.outcome, (*cell_reasons(cell), *typography_notes(cell))), []
            ).append(cell)
    for cells in alike.values():
        yield _finding(run, cells)
    held = [cell for cell in run.cells.values() if cell.outcome == Outcome.HELD]
    steady = [cell for cell in held if 1 < cell.held == len(cell.plays)]
    if steady:
        which = "Each cell" if len(steady) == len(held) else "Each other cell"
        yield [line((f"{which} marked held: {repeats_words(steady[0])}", "muted"))]


def _finding(run: Run, cells: Sequence[Cell]) -> list[Line]:
    first = cells[0]
    mark, role = outcome_mark(first.outcome)
    title = cell_title(run, first) if len(cells) == 1 else count(len(cells), "cell")
    found = [line((title, "strong"), (f"  {first.outcome}", role), gutter=[(f"{mark} ", role)])]
    if len(first.plays) > 1 and (first.outcome.is_fault or first.outcome == Outcome.HELD):
        found.append(line(repeats_words(first), gutter=[_INDENT]))
    for metric, reason in cell_reasons(first):
        found.append(line((f"{metric}  ", "accent"), reason, gutter=[_INDENT]))
    found += [line((note, "muted"), gutter=[_INDENT]) for note in typography_notes(first)]
    if meaning := outcome_meaning(first.outcome):
        found.append(line((meaning, "muted"), gutter=[_INDENT]))
    return found


def _ending(run: Run) -> list[Line]:
    rest = f"  {not_held_words(run)}" if run.has_broken else ""
    ending = [line(run_span(run), (rest, "muted"))]
    if run.error:
        ending.append(line((f"The run did not finish: {run.error}", "warn"), gutter=[_INDENT]))
    return ending
