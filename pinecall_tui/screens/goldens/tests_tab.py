"""The Goldens screen's Tests tab: every test of the agents in view, and what none covers."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from textual.containers import Vertical

from pinecall_tui import sync
from pinecall_tui.actions.agents.choose import known_agents, local_choices
from pinecall_tui.actions.runs.inventory import Inventory, read_test_files, take_inventory
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.select import Selection
from pinecall_tui.actions.text_editor import edit_file
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.core.keys import key_name
from pinecall_tui.models.goldens.inventory import SPEC, ListedTest
from pinecall_tui.models.goldens.sources import GoldenFile, NewGolden, Source
from pinecall_tui.models.links import Link
from pinecall_tui.models.query import fold
from pinecall_tui.models.targets import CaseTarget, RunTarget
from pinecall_tui.screens import editor, goldens
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.frame.context import AppContext, in_thread
from pinecall_tui.screens.frame.suspend import lend_terminal
from pinecall_tui.screens.goldens.runner import RunStarter
from pinecall_tui.screens.specs.spec_list import Listed
from pinecall_tui.screens.specs.tab import SpecsTab
from pinecall_tui.store.runs import run_by_id
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.views.runs import inventory as views
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table


class TestsTab:
    def __init__(
        self,
        context: AppContext,
        starter: RunStarter,
        specs: SpecsTab,
        *,
        open_last: Callable[[], object],
        read_logs: Callable[[Sequence[str]], object],
    ) -> None:
        self._context, self._session = context, context.session
        self._starter, self._specs, self._read_logs = starter, specs, read_logs
        self.rows: Table[ListedTest] = Table(self._preview, open_last, id="tests", classes="list")
        self._page, self._coverage = Page(id="test"), Page(id="coverage")
        self.pane = Vertical(self._page, self._coverage, id="about-test", classes="detail")
        # Both None until they have been read.
        self._files: list[ListedTest] | None = None
        self._inventory: Inventory | None = None
        self._is_reading = self._is_stale = False
        self._search = ""

    @property
    def _agents(self) -> list[str]:
        return local_choices(self._session) or known_agents(self._session)

    def read_files(self) -> None:
        """They are read again only when asked: a reload reads just the store."""
        self._files = None
        self._read()
        for agent in self._agents:
            pull = functools.partial(
                sync.agent_parts.pull_parts, agent=agent, env=self._session.env
            )
            self._context.keep_fresh(f"the tools of {agent}", pull)

    def scope_changed(self) -> None:
        self._files = self._inventory = None

    def show(self, search: str) -> None:
        self._search = search
        self._draw()
        self._read()

    def _read(self) -> None:
        """On a thread, since a nightly may have thousands of cases; and one read at a time."""
        self._is_stale = self._is_reading
        if self._is_reading:
            return
        self._is_reading = True
        session, agents = self._session.pinned_to(self._session.env), self._agents
        known = self._files
        # Whoever drops the files meanwhile drops this list.
        self._files = files = [] if known is None else known

        def work() -> Inventory:
            if known is None:
                files.extend(read_test_files(session.project, agents))
            return take_inventory(session, agents, files)

        def take(inventory: Inventory) -> None:
            self._is_reading = False
            if self._files is files:
                self._inventory = inventory
                self._draw()
                self._read_logs(inventory.unread_runs)
            if self._is_stale:
                self._read()

        def give_up(error: Exception) -> None:
            self._is_reading, self._files = False, None
            raise error

        in_thread(self._context.app, work, take, give_up)

    def _draw(self) -> None:
        tests, words = self._inventory.tests if self._inventory else [], fold(self._search).split()
        with_agent = len({test.agent for test in tests} - {None}) > 1
        columns = views.inventory_columns(tests, self._session.project.root, with_agent=with_agent)
        if words:
            texts = ((test, fold(views.searched_words(test))) for test in tests)
            tests = [test for test, text in texts if all(word in text for word in words)]
        self.rows.show_rows(tests, columns, lambda test: test.key, empty=self._empty_lines())
        self._preview()

    def _empty_lines(self) -> list[Line]:
        if self._inventory is None:
            return [line(("Reading the tests…", "muted"))]
        if self._search:
            return [line(("Nothing matches.", "strong"))]
        how = (
            f"{key_name('tests.add', 'n')} writes a golden, and a case that you approve joins "
            "the nightly."
        )
        return [line(("No test yet.", "strong")), line((how, "muted"))]

    def _preview(self) -> None:
        test, root = self.rows.selected, self._session.project.root
        self._page.set_title(" · ".join(filter(None, [test.name, test.agent])) if test else "")
        self._page.show(views.page_lines(test, root) if test else [], test and test.key)
        coverage = self._inventory.coverage if self._inventory else {}
        agent = (test and test.agent) or next(iter(coverage), "")
        own = coverage.get(agent)
        others = {name: other for name, other in coverage.items() if name != agent}
        blocks = (
            views.gap_lines({agent: own} if agent in coverage else {}),
            views.coverage_lines(own) if own else [],
            views.gap_lines(others),
        )
        self._page.set_caption(("⏎ opens its last result" if test and test.last else "", "muted"))
        self._coverage.set_title("Coverage")
        self._coverage.show(paragraphs(*blocks), agent)
        self._context.paint_bars()

    @property
    def test(self) -> ListedTest:
        if (test := self.rows.selected) is None:
            raise Problem("There is no test here.")
        return test

    def why_not(self, action: str) -> str | None:
        if action not in ("run", "open_last", "edit", "copy"):
            return None
        if (test := self.rows.selected) is None:
            return "There is no test here."
        if action == "open_last" and not test.last:
            return f"{test.name} has no result yet."
        return self._starter.why_not_started() if action == "run" else None

    def links(self) -> list[Link]:
        test, links = self.test, list[Link]()
        if test.case:
            links.append((f"The case {test.name}", CaseTarget(test.case.id)))
        if test.last and test.last.run:
            links.append(("Its last run", RunTarget(test.last.run, self._session.env)))
        return links

    def play_selected(self) -> None:
        """A file is read again first, so one that has been corrected plays."""
        test = self.test
        self.read_files()
        if test.kind == SPEC and test.path:
            self._specs.play([Listed(real_path(test.path))])
            return
        assert test.agent, "only a spec can be nobody's"
        only = None if test.problem else {test.name: None}
        of_file = Selection([str(test.path)], has_files=False, has_nightly=False, only=only)
        selection = Selection.of_case(test.case) if test.case else of_file
        request = RunRequest(test.agent, self._session.env, selection)
        with_process(self._context, test.agent, functools.partial(self._starter.start, request))

    def open_cell(self) -> None:
        test, last = self.test, self.test.last
        run = run_by_id(self._context.store, last.run) if last and last.run else None
        if not (run and last and (cell := run.cells.get((test.name, last.model or "")))):
            raise Problem(f"{test.name} has no result yet.")
        self._context.app.push_screen(goldens.cell_screen.CellScreen(self._context, run, cell))

    def add(self) -> None:
        def write_for(picked: Sequence[str]) -> None:
            self._open_editor(NewGolden(picked[0]))

        near = self.rows.selected.agent if self.rows.selected else None
        goldens.start_dialog.ask_agents(
            self._context, self._agents, near, write_for, offers_all=False
        )

    def edit(self) -> None:
        test = self.test
        if test.case:
            self._open_editor(test.case)
        elif test.path and (test.problem or test.kind == SPEC):
            self._open_own_editor(test.path)
        elif test.agent and test.path:
            self._open_editor(GoldenFile(test.agent, test.path, test.name))

    def _open_editor(self, source: Source) -> None:
        editor.start.open_editor(self._context, source, lambda _: self.read_files())

    def _open_own_editor(self, path: Path) -> None:
        edit = functools.partial(edit_file, path)
        failure = lend_terminal(self._context.app, edit, f"Open {self._context.short(path)}.")
        self.read_files()
        if failure:
            raise failure

    def copy(self) -> None:
        if (test := self.test).path:
            self._context.copy(str(test.path), "the file's path")
        else:
            self._context.copy(test.name, "the case's name")
