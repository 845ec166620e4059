"""Two runs compared cell by cell, and a case's call beside its replay."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.app import ComposeResult

from pinecall_tui.actions import share
from pinecall_tui.actions.runs import compare
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.runs.diffs import KINDS, RunDiff, Side
from pinecall_tui.models.runs.run import Run
from pinecall_tui.screens.compare.page import SidesPage
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.share.dialog import offer_markdown
from pinecall_tui.screens.share.key import MARKDOWN_KEY
from pinecall_tui.store.files import Store
from pinecall_tui.store.runs import run_by_id
from pinecall_tui.sync import events
from pinecall_tui.views.columns import Column
from pinecall_tui.views.legend import legend
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.views.runs.diff import (
    chance_lines,
    kind_span,
    played_change,
    tally_spans,
    total_lines,
)
from pinecall_tui.views.runs.marks import cell_span, played_on
from pinecall_tui.views.runs.side_by_side import LEGEND, comparison
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.table import Table


@dataclass(frozen=True)
class Entry:
    mark: Span
    golden: str
    model: str
    sides: tuple[Side, Side]
    # Read above the two calls.
    lead: Sequence[Line] = ()
    is_beyond_chance: bool = False


@dataclass(frozen=True)
class Listing:
    title: str
    caption: Sequence[Span]
    # Whose process and settings were played.
    played: str
    entries: list[Entry]
    # None for a replay.
    diff: RunDiff | None = None


def show_diff(context: AppContext, before: Run, after: Run, *older: Run) -> None:
    read = functools.partial(_diff_listing, context.store, before, after, *older)
    context.app.push_screen(DiffScreen(context, read, (before.env, after.env)))


def show_replay(context: AppContext, case: Case, run: Run) -> None:
    read = functools.partial(_replay_listing, context.store, case, run)
    context.app.push_screen(DiffScreen(context, read, (case.source_env, run.env)))


def _diff_listing(store: Store, *runs: Run) -> Listing:
    before, after, *older = (run_by_id(store, run.id) or run for run in runs)
    diff = compare.diff_runs(before, after, older)
    entries = [
        Entry(
            kind_span(change.kind),
            change.golden,
            change.model,
            compare.sides_of(diff, change),
            [
                *chance_lines(diff, change),
                *(total_lines(diff, change.model) if change.difference else ()),
            ],
            change.is_beyond_chance,
        )
        for kind in KINDS
        for change in diff.of_kind(kind)
    ]
    title = f"{diff.before.id} → {diff.after.id}"
    return Listing(title, tally_spans(diff), played_change(diff), entries, diff)


def _replay_listing(store: Store, case: Case, run: Run) -> Listing:
    run, original = run_by_id(store, run.id) or run, compare.original_side(case)
    entries = [
        Entry(cell_span(cell), *key, (original, compare.played_side("Replay", run, cell)))
        for key, cell in run.cells.items()
        if cell.golden == case.name
    ]
    return Listing(f"Replayed in {run.id}", (), f"Replay: {played_on(run)}", entries)


def _columns(*, with_model: bool) -> list[Column[Entry]]:
    def result(entry: Entry) -> list[Span]:
        return [entry.mark, (" beyond chance" * entry.is_beyond_chance, "strong")]

    def model(entry: Entry) -> Span:
        return (entry.model.partition("/")[2] or entry.model, "muted")

    columns: list[Column[Entry]] = [
        Column("result", result, lambda entry: entry.mark[0]),
        Column("golden", lambda entry: entry.golden, lambda entry: entry.golden, grows_from=12),
        Column("model", model, lambda entry: entry.model, 14),
    ]
    return columns if with_model else columns[:-1]


class DiffScreen(Frame):
    DEFAULT_CSS = """
    DiffScreen.-single > #panes, DiffScreen.-single.-wide > #panes { layout: vertical; }
    DiffScreen.-wide > #panes > #entries { max-width: 33%; }
    DiffScreen.-single > #panes > Table#entries { width: 1fr; max-width: 100%; height: 4; }
    DiffScreen.-single > #panes > PairedPage#calls { width: 1fr; height: 1fr; }
    """
    BINDINGS = [
        bind("diff.read", "tab", "Scroll the calls", footer="scroll the calls", action="next_pane"),
        bind("diff.close", "escape", "Back", footer="back", action="back"),
        MARKDOWN_KEY,
    ]
    LEGEND = (*legend({("▲ ▼", "plain"): "The golden was fixed, or is newly broken"}), *LEGEND)

    def __init__(
        self, context: AppContext, read: Callable[[], Listing], envs: tuple[str, str]
    ) -> None:
        super().__init__(context)
        self._env, self.SHOWS_BOTH = envs[1], envs[0] != envs[1]
        self.page = SidesPage(context, id="calls", classes="detail")
        self.rows = Table[Entry](
            self._preview, lambda: self.set_focus(self.page), id="entries", classes="list"
        )
        self._read = read
        self._listing = Listing("", (), "", [])
        self._has_models = False

    @property
    def env_in_view(self) -> str:
        return self._env

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    @property
    def entry(self) -> Entry | None:
        return self.rows.selected

    def reload(self) -> None:
        self._listing = self._read()
        keys = [(entry.golden, entry.model) for entry in self._listing.entries]
        self._has_models = len({model for _, model in keys}) > 1
        self.set_class(len(keys) == 1, "-single")
        self.rows.set_title(self._listing.title)
        self.rows.set_caption(*self._listing.caption)
        self.rows.show_rows(
            self._listing.entries,
            _columns(with_model=self._has_models),
            lambda entry: (entry.golden, entry.model),
            empty=[line(("Nothing was played that could be compared.", "muted"))],
        )
        self._preview()

    def default_message(self) -> Span:
        return (self._listing.played, "muted")

    def _preview(self) -> None:
        if (entry := self.entry) is None:
            self.page.set_title("")
            self.page.show([])
            return
        before, after = self.page.read(entry.sides)
        self.page.set_title(f"{entry.golden} · {entry.model}" if self._has_models else entry.golden)
        lines = [*entry.lead, *comparison(before, after, self._why_not_yet)]
        self.page.show(lines, (entry.golden, entry.model))

    def action_markdown(self) -> None:
        offer_markdown(self.context, "the diff", self._report)

    def _report(self, offline: bool) -> share.Report:
        if diff := (listing := self._read()).diff:
            return share.diff_report(self.session, diff, offline=offline)
        pairs = [entry.sides for entry in listing.entries]
        return share.pairs_report(self.session, pairs, offline=offline)

    @property
    def _why_not_yet(self) -> str:
        status = self.context.status
        if status.problem and status.state != events.SYNCING:
            return "It is not in the cache, and will be fetched when the gateway is back."
        return "It is on its way."
