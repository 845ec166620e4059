"""One run as a matrix of goldens by models, with notes on the run or on the cell in use."""

from collections.abc import Callable, Sequence

from textual.containers import Vertical

from pinecall_tui.actions.runs.compare import CellPlace
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.run import RUNNING, Cell, Run
from pinecall_tui.screens.compare.marks import Marks
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.files import Store
from pinecall_tui.views import about
from pinecall_tui.views.calls.transcript import transcript_lines
from pinecall_tui.views.lines import Line, Span, paragraphs
from pinecall_tui.views.runs.marks import cell_span, column_figures, model_titles, played_on
from pinecall_tui.views.runs.page import cell_lines, goldens_matching, run_lines
from pinecall_tui.widgets.matrix import Grid, Matrix
from pinecall_tui.widgets.page import Page

_TOTALS = ("held", "latency", "cost")


class RunPane(Vertical):
    def __init__(self, store: Store, on_open: Callable[[], object]) -> None:
        self._store = store
        self.matrix = Matrix(self._moved, on_open)
        self.notes = Page(id="notes")
        self.notes.can_focus, self.notes.placeholder = False, about.RUNS
        super().__init__(self.matrix, self.notes, id="run", classes="detail")
        self._run: Run | None = None
        self._changes: Sequence[Span] = ()
        self._goldens: list[str] = []
        # They stay from run to run, so that cells of two runs can be compared.
        self.marks = Marks[CellPlace]("cell")
        # The golden and model that the user went to, kept from run to run.
        self.place: tuple[str, str] | None = None

    @property
    def cell(self) -> Cell | None:
        if (run := self._run) is None or not self._goldens:
            return None
        return _cell_at(run, self._goldens[self.matrix.row], run.models[self.matrix.column])

    @property
    def cell_in_use(self) -> Cell | None:
        return self.cell if self.screen.focused is self.matrix else None

    @property
    def place_in_use(self) -> CellPlace | None:
        run, cell = self._run, self.cell_in_use
        return (run.id, cell.golden, cell.model) if run and cell else None

    def show(self, run: Run | None, changes: Sequence[Span], search: str) -> None:
        self._run, self._changes = run, changes
        goldens = self._goldens = goldens_matching(run, search) if run else []
        self.matrix.set_title(f"{run.agent} · {run.id}" if run else "")
        self.matrix.set_caption((played_on(run) if run else "", "muted"))
        if run is None:
            self.matrix.show(Grid(), (0, 0))
        else:
            self.matrix.show(_grid_of(run, goldens, self.marks.marked), self._cursor_in(run))
        self.show_notes()

    def _cursor_in(self, run: Run) -> tuple[int, int]:
        golden, model = self.place or ("", "")
        return (
            self._goldens.index(golden) if golden in self._goldens else 0,
            run.models.index(model) if model in run.models else 0,
        )

    def _moved(self) -> None:
        if cell := self.cell:
            self.place = (cell.golden, cell.model)
        self.show_notes()

    def show_notes(self) -> None:
        """Of the cell while the matrix is used, else of the run."""
        run, cell = self._run, self.cell_in_use
        self.screen.set_class(cell is not None, "-in-run")
        # With no matrix to show, the notes are all that there is to read.
        self.notes.styles.display = None if run and run.cells else "block"
        self.matrix.display = run is not None
        if run and cell:
            self.notes.set_title(f"{cell.golden} · {cell.model}")
            lines = paragraphs(cell_lines(run, cell, cell.play_to_show), self._transcript(cell))
            self.notes.show(lines, (cell.golden, cell.model))
        else:
            self.notes.set_title("This run" if run else "")
            self.notes.show(run_lines(run, self._changes) if run else [], run and run.id)

    def _transcript(self, cell: Cell) -> list[Line]:
        play = cell.play_to_show
        call = cached_call(self._store, play.call) if play else None
        return transcript_lines(call.moments, call.cited()) if call else []


def _cell_at(run: Run, golden: str, model: str) -> Cell:
    """Another client's run does not say what it has yet to play."""
    missing = Outcome.QUEUED if run.status == RUNNING else Outcome.NOT_PLAYED
    return run.cells.get((golden, model)) or Cell(golden, model, missing=missing)


def _grid_of(run: Run, goldens: list[str], marked: Sequence[CellPlace]) -> Grid:
    def span_at(row: int, column: int) -> Span:
        golden, model = goldens[row], run.models[column]
        words, role = cell_span(_cell_at(run, golden, model))
        return ("● " * ((run.id, golden, model) in marked) + words, role)

    totals = zip(*(column_figures(run, model) for model in run.models), strict=True)
    return Grid(
        goldens,
        model_titles(run.models),
        span_at,
        list(zip(_TOTALS, totals, strict=False)),
    )
