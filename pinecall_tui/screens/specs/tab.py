"""The Goldens screen's Specs tab: the project's specs, played live or read from the cache."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from pinecall_tui.actions.specs.runner import SpecPlay, SpecRunner
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.specs.spec import STOPPED, Spec, SpecResult, Tokens
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.frame.context import AppContext, in_thread, post
from pinecall_tui.screens.specs.page import ALSO_JUDGED, spec_columns, spec_page
from pinecall_tui.screens.specs.spec_list import Listed, read_project_specs, with_results
from pinecall_tui.store.specs import spec_results
from pinecall_tui.sync import events
from pinecall_tui.views import about
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.table import Table
from pinecall_tui.widgets.turns import TurnPage

_HANG_UP_S = 3
_VOICE = "Specs cannot be spoken, and playing in writing checks only the words. Voice specs here"


class SpecsTab:
    def __init__(self, context: AppContext) -> None:
        self._context, self._session = context, context.session
        self._root = context.session.project.root.resolve()
        self.rows: Table[Listed] = Table(self._moved, self._open, id="specs", classes="list")
        self.page = TurnPage(id="conversation", classes="detail")
        self.page.placeholder = about.SPECS
        self.runner = SpecRunner(context.pool, on_change=context.reload_soon)
        context.at_stop(lambda: self.runner.close(_HANG_UP_S))
        # Those started since the runner was last idle.
        self._started: list[Future[SpecResult]] = []
        self.listed: list[Listed] = []
        # None until they have been read.
        self._files: list[Listed] | None = None
        self._search = ""
        # A spec to put the cursor on, once the files have been read.
        self.awaited: Path | None = None
        # The start of the older result that the user went back to.
        self._went_back_to: float | None = None

    @property
    def selected(self) -> Listed | None:
        return self.rows.selected

    def _play_of(self, entry: Listed) -> SpecPlay | None:
        return self.runner.play_of(entry.path, self._session.env)

    def _place_in(self, entry: Listed) -> int:
        starts = [result.started_at for result in entry.results]
        return starts.index(self._went_back_to) if self._went_back_to in starts else 0

    @property
    def result(self) -> SpecResult | None:
        """The result in view."""
        if (entry := self.selected) is None or entry.problem:
            return None
        if play := self._play_of(entry):
            return play.so_far
        return entry.results[self._place_in(entry)] if entry.results else None

    def read_files(self, then: Callable[[], object] = lambda: None) -> None:
        def take(files: list[Listed]) -> None:
            self._files = files
            self._context.reload()
            then()

        in_thread(self._context.app, lambda: read_project_specs(self._root), take)

    def show(self, search: str) -> None:
        agent, self._search = self._session.agent, search
        results = spec_results(self._context.store, self._session.env)
        found = [] if self._files is None else with_results(self._files, results)
        self.listed = [
            entry
            for entry in found
            if (not agent or entry.agent in (agent, None)) and entry.matches(search)
        ]
        with_agent = len({entry.agent for entry in self.listed} - {None}) > 1
        columns = spec_columns(self._play_of, with_agent=with_agent)
        self.rows.show_rows(
            self.listed,
            columns,
            lambda entry: entry.path,
            select=self.awaited,
            empty=self._empty_lines(),
        )
        if self.awaited and self._files is not None:
            self.awaited = self._went_back_to = None
        self._preview()

    def _empty_lines(self) -> list[Line]:
        if self._files is None:
            return [line(("Reading the project's specs…", "muted"))]
        if self._search:
            return [line(("Nothing matches.", "strong"))]
        how = (
            "A spec is a workflow in plain words, which a judge model plays as the caller. Write "
            f"one in agents/{self._session.agent or '<agent>'}/test/specs/<name>.spec.yaml."
        )
        return [line(("No spec here.", "strong")), line((how, "muted"))]

    def _moved(self) -> None:
        self._went_back_to = None
        self._preview()

    def _open(self) -> None:
        self.page.screen.set_focus(self.page)

    def _preview(self) -> None:
        entry, result = self.selected, self.result
        self.page.set_title(entry.name if entry else "")
        self.page.set_caption((self._caption(entry, result) if entry else "", "muted"))
        self.page.follows_end = result is not None
        file = self._short(entry.path) if entry else ""
        lines = spec_page(entry, result, file) if entry else []
        self.page.show(lines, (file, result and result.started_at))
        self._context.paint_bars()

    def _short(self, path: Path) -> str:
        return str(path.relative_to(self._root) if path.is_relative_to(self._root) else path)

    def _caption(self, entry: Listed, result: SpecResult | None) -> str:
        if result is None:
            return ""
        if self._play_of(entry) or len(entry.results) < 2:
            return f"judge {result.judge}"
        plays = len(entry.results)
        return f"play {plays - self._place_in(entry)} of {plays} · judge {result.judge}"

    def step_back(self, steps: int) -> None:
        if (entry := self.selected) and entry.results:
            place = max(min(self._place_in(entry) + steps, len(entry.results) - 1), 0)
            self._went_back_to = entry.results[place].started_at if place else None
            self._preview()

    def applies(self, action: str) -> bool:
        if action == "stop_specs":
            return bool(self.runner.plays)
        if action in ("older", "newer"):
            entry = self.selected
            return entry is not None and len(entry.results) > 1 and not self._play_of(entry)
        return True

    def why_not(self, action: str) -> str | None:
        if action in ("run", "run_all", "run_broken"):
            return self._why_not_played(action)
        result = self.result
        if action == "open_call" and not (result and result.call):
            return "There is no call here."
        if action == "save_golden" and not (result and result.has_passed):
            return "Only a conversation that passed can be a golden."
        return "There is no spec here." if action == "copy" and not self.selected else None

    def _why_not_played(self, action: str) -> str | None:
        if self._context.status.state == events.OFFLINE:
            return "A spec needs the gateway, and is never queued."
        if (entry := self.selected) is None:
            return "There is no spec here."
        if action == "run" and self._play_of(entry):
            return f"{entry.name} is playing already."
        if action == "run_broken" and not self.failed:
            return "No spec here failed the last time."
        return None

    @property
    def failed(self) -> list[Listed]:
        return [
            entry
            for entry in self.listed
            if entry.spec and entry.last and not entry.last.has_passed
        ]

    def copy(self) -> None:
        if entry := self.selected:
            self._context.copy(str(entry.path), "the spec's path")

    def play_selected(self) -> None:
        if entry := self.selected:
            self.play([entry])

    def play_broken(self) -> None:
        self.play(self.failed)

    def play(self, wanted: Sequence[Listed]) -> None:
        """As the files are now, which may have been saved since they were listed."""
        env, paths = self._session.env, {entry.path for entry in wanted}

        def go_on() -> None:
            files = [entry for entry in self._files or () if entry.path in paths]
            if not any(entry.spec for entry in files):
                gone = "That is not among this project's specs. pinecall-tui test plays any file."
                raise Problem(next((entry.problem for entry in files if entry.problem), gone))
            self._ask(files, env)

        self.read_files(go_on)

    def _ask(self, files: Sequence[Listed], env: str) -> None:
        """One written spec in the sandbox is played without a confirmation."""
        specs = [entry.spec for entry in files if entry.spec]
        judges = listed(sorted({entry.judge for entry in files if entry.spec}))

        voice = [spec.name for spec in specs if spec.is_voice]

        def begin(*, in_writing: bool = False) -> None:
            self._context.say(f"Judge: {judges}. {ALSO_JUDGED}")
            self._begin([replace(spec, is_in_writing=in_writing) for spec in specs], env)

        if len(files) == 1 and env != PRODUCTION and not voice:
            begin()
            return
        title = f"Play {count(len(specs), 'spec')}{' in production' * (env == PRODUCTION)}"
        lines = [line(f"{judges} plays the caller, on your own key. {ALSO_JUDGED}")]
        if wrong := [entry.name for entry in files if entry.problem]:
            lines.append(line((f"Left out, since the file is wrong: {listed(wrong)}.", "warn")))
        if env == PRODUCTION:
            lines.append(line(("In production the agent's tools run for real.", "warn")))
        # Not enter: the question comes a moment after its key.
        answers = [Answer("y", title, begin)]
        if voice:
            lines.append(line((f"{_VOICE}: {listed(voice)}.", "warn")))
            in_writing = Answer("w", "Play in writing", lambda: begin(in_writing=True))
            others = [Answer("y", "Play only the others", begin)] * (len(specs) > len(voice))
            answers = [*others, in_writing]
        self._context.app.push_screen(Dialog(f"{title}?", lines, answers))

    def _begin(self, specs: Sequence[Spec], env: str) -> None:
        self._went_back_to = None
        for agent in dict.fromkeys(spec.agent for spec in specs):
            own = [spec for spec in specs if spec.agent == agent]
            start = functools.partial(self._start, own, env)
            with_process(self._context, agent, start, env)

    def _start(self, specs: Sequence[Spec], env: str, process: AgentProcess) -> None:
        idle = [spec for spec in specs if not self.runner.play_of(spec.path, env)]
        for done in self.runner.start(idle, env, process):
            self._started.append(done)
            done.add_done_callback(lambda _: post(self._context.app, self._report_if_idle))
        self._context.reload()

    def _report_if_idle(self) -> None:
        self._context.reload()
        if all(done.done() for done in self._started):
            ended, self._started = self._started, []
            if results := [done.result() for done in ended if not done.cancelled()]:
                self._context.say(*_tally(results))


def _tally(results: Sequence[SpecResult]) -> Span:
    passed = sum(result.has_passed for result in results)
    stopped = sum(result.outcome == STOPPED for result in results)
    tokens = sum((result.tokens for result in results), Tokens())
    words = f"{passed} of {count(len(results), 'spec')} passed"
    words += f", {stopped} stopped" * bool(stopped)
    words += f". Judge's tokens: {tokens.read:,} in, {tokens.written:,} out."
    return (words, "good" if passed == len(results) else "warn" if stopped else "bad")
