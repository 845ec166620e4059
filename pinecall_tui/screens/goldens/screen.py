"""The Goldens screen: its keys and layout, and which tab each key goes to."""

from textual.app import ComposeResult

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.models.goldens.inventory import SPEC
from pinecall_tui.models.links import Link, links_of_run
from pinecall_tui.models.targets import CallTarget, RunTarget
from pinecall_tui.screens import specs
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.goldens.runner import RunStarter
from pinecall_tui.screens.goldens.runs_tab import RunsTab
from pinecall_tui.screens.goldens.tests_tab import TestsTab
from pinecall_tui.screens.specs.tab import SpecsTab
from pinecall_tui.views.lines import Span
from pinecall_tui.views.runs.inventory import LEGEND
from pinecall_tui.views.runs.rows import RUNS_LEGEND
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.rows import RowList

RUNS_TAB, SPECS_TAB, TESTS_TAB = range(3)
_ONLY_IN_TAB = {
    **dict.fromkeys(("diff", "watch", "mark"), RUNS_TAB),
    **dict.fromkeys(("add", "edit"), TESTS_TAB),
    **dict.fromkeys(
        ("run_all", "stop_specs", "open_call", "save_golden", "older", "newer"), SPECS_TAB
    ),
}


class GoldensScreen(Frame):
    # Stacked, there is room for two panes: the list folds to its one run while the matrix is used.
    DEFAULT_CSS = """
    GoldensScreen #notes { height: 1fr; display: none; }
    GoldensScreen.-in-run > #panes > .list { height: 4; }
    GoldensScreen.-in-run #notes { height: 6; display: block; }
    GoldensScreen.-wide #notes { height: 1fr; display: block; }
    GoldensScreen.-wide Matrix { height: auto; min-height: 8; max-height: 70%; }
    GoldensScreen #specs, GoldensScreen #conversation { display: none; }
    GoldensScreen.-specs #specs, GoldensScreen.-specs #conversation { display: block; }
    GoldensScreen.-specs #runs, GoldensScreen.-specs #run { display: none; }
    GoldensScreen #tests, GoldensScreen #about-test { display: none; }
    GoldensScreen.-tests #tests, GoldensScreen.-tests #about-test { display: block; }
    GoldensScreen.-tests #runs, GoldensScreen.-tests #run { display: none; }
    GoldensScreen #test { height: 2fr; }
    GoldensScreen #coverage { height: 4; }
    GoldensScreen.-wide #coverage { height: 2fr; }
    """
    BINDINGS = [
        bind(
            "goldens.run", "r", "Run the goldens that you pick, or this spec or test", footer="run"
        ),
        bind("tests.add", "n", "Write a new golden", footer="new"),
        bind("tests.edit", "e", "Edit it; a spec or a bad file opens in $EDITOR", footer="edit"),
        bind("specs.run-all", "a", "Run every spec in the list", footer="all"),
        bind("specs.stop", "x", "Stop the specs, and hang up", footer="stop", action="stop_specs"),
        bind("specs.save-golden", "s", "Save the conversation as a golden", footer="save golden"),
        bind("specs.open-call", "o", "Open the spec's call", footer="call"),
        bind("specs.older", "h,left", "The spec's result before this one", footer="older"),
        bind("specs.newer", "l,right", "The spec's result after this one"),
        bind("goldens.run-broken", "R", "Play the broken ones again", footer="broken again"),
        bind(
            "goldens.diff",
            "D",
            "Diff with the run before, or the marked runs or cells",
            footer="diff",
        ),
        bind("goldens.watch", "W", "Watch: play again on every save", footer="watch"),
        bind("goldens.mark", "space", "Mark the run or the cell, to diff any two", footer="mark"),
        bind("goldens.copy", "y", "Copy the run's id, golden's name or file's path", footer="copy"),
    ]
    SEARCH_HINT = "a test, a check, a model, an agent, an outcome or a run's id"
    LEGEND = (*LEGEND, *RUNS_LEGEND)

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.starter = RunStarter(context, self.point_at)
        self.runs = RunsTab(self, self.starter)
        self.specs = SpecsTab(context)
        self.tests = TestsTab(
            context,
            self.starter,
            self.specs,
            open_last=self._open_last_result,
            read_logs=self.runs.read_logs,
        )
        self._tabs = (self.runs, self.specs, self.tests)
        self.runs.keep_fresh()

    def compose_panes(self) -> ComposeResult:
        yield from (self.runs.rows, self.runs.pane)
        yield from (self.specs.rows, self.specs.page)
        yield from (self.tests.rows, self.tests.pane)

    @property
    def tab_count(self) -> int:
        return len(self._tabs)

    @property
    def env_in_view(self) -> str:
        return super().env_in_view if self.tab == RUNS_TAB else self.session.env

    def links(self) -> list[Link]:
        if self.tab == TESTS_TAB:
            return self.tests.links()
        return links_of_run(self.runs.run) if self.tab == RUNS_TAB else []

    def show_target(self, target: RunTarget) -> None:
        self.show_tab(RUNS_TAB)
        self.point_at(target.id)

    @property
    def first_pane(self) -> RowList:
        return self._tabs[self.tab].rows

    def show_tab(self, index: int) -> None:
        self.tab = index
        self.set_class(index == SPECS_TAB, "-specs")
        self.set_class(index == TESTS_TAB, "-tests")
        self.remove_class("-in-run")
        self.set_focus(self.first_pane)
        self.on_screen_resume()
        self.reload()

    def on_screen_resume(self) -> None:
        if self.tab == SPECS_TAB:
            self.specs.read_files()
        elif self.tab == TESTS_TAB:
            self.tests.read_files()

    def point_at(self, run_id: str) -> None:
        self.runs.list.awaited = run_id
        if self.is_mounted:
            if self.search_text and self.tab == RUNS_TAB:
                self.clear_search()
            self.reload()

    def reload(self) -> None:
        self._tabs[self.tab].show(self.search_text.strip())
        going = len(self.specs.runner.plays)
        specs = f"Specs ◌ {going}" if going else "Specs"
        runs = f"Runs {len(self.runs.list.runs)}" if self.tab == RUNS_TAB else "Runs"
        self.first_pane.set_tabs([runs, specs, "Tests"], self.tab)

    def scope_changed(self) -> None:
        self.runs.scope_changed()
        self.tests.scope_changed()

    def on_descendant_focus(self) -> None:
        self.runs.pane.show_notes()
        self.paint_bars()

    def default_message(self) -> Span | None:
        if self.runs.pane.cell_in_use and self.runs.pane.marks.marked:
            return self.runs.pane.marks.hint(self.context.key_of("goldens.diff"))
        run = self.runs.list.run if self.tab == RUNS_TAB else None
        return (run.error, "warn") if run and run.error else None

    def applies(self, action: str) -> bool:
        if action == "run_broken":
            return self.tab != TESTS_TAB
        return _ONLY_IN_TAB.get(action, self.tab) == self.tab and self.specs.applies(action)

    def why_not(self, action: str) -> str | None:
        return self._tabs[self.tab].why_not(action) if self.applies(action) else None

    def action_run(self) -> None:
        self._tabs[self.tab].play_selected()

    def action_run_broken(self) -> None:
        (self.runs if self.tab == RUNS_TAB else self.specs).play_broken()

    def action_copy(self) -> None:
        self._tabs[self.tab].copy()

    def action_add(self) -> None:
        self.tests.add()

    def action_edit(self) -> None:
        self.tests.edit()

    def _open_last_result(self) -> None:
        if why := self.tests.why_not("open_last"):
            raise Problem(why)
        if (test := self.tests.test).kind == SPEC and test.path:
            self.specs.awaited = real_path(test.path)
            self.clear_search()
            self.show_tab(SPECS_TAB)
        else:
            self.tests.open_cell()

    def action_run_all(self) -> None:
        self.specs.play(self.specs.listed)

    def action_stop_specs(self) -> None:
        self.specs.runner.stop()
        self.reload()

    def action_save_golden(self) -> None:
        if result := self.specs.result:
            specs.save_dialog.save_as_golden(self.context, result)

    def action_open_call(self) -> None:
        if (result := self.specs.result) and result.call:
            self.context.open(CallTarget(result.call, result.env))

    def action_older(self) -> None:
        self.specs.step_back(1)

    def action_newer(self) -> None:
        self.specs.step_back(-1)

    def action_watch(self) -> None:
        self.runs.toggle_watch()

    def action_mark(self) -> None:
        self.runs.toggle_mark()
        self.reload()
        self.paint_bars()

    def action_diff(self) -> None:
        self.runs.diff()
