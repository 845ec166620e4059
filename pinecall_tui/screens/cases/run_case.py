"""`r` on a case: who answers, on which version of the settings, and what came of it."""

from dataclasses import dataclass

from pinecall_tui.actions.runs.play import RunInTheWay
from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.actions.runs.run_suite import SuiteResult, run_suite
from pinecall_tui.actions.runs.select import Selection
from pinecall_tui.actions.settings.edit import read_corner, read_versions, why_not_read
from pinecall_tui.core.text import age, one_line
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.replays import Replay
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.settings.versions import YOURS, Version
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.screens.goldens.runner import report_result
from pinecall_tui.views.lines import Span, line
from pinecall_tui.views.runs.marks import cell_span
from pinecall_tui.widgets.dialogs import Answer, Dialog, Picker


def run_case(context: AppContext, case: Case) -> None:
    """Cases play in the sandbox, whichever environment is in view."""
    with_process(
        context,
        case.agent,
        lambda process: _CaseRun(context, case, process).choose_version(),
        SANDBOX,
    )


@dataclass(frozen=True)
class _CaseRun:
    context: AppContext
    case: Case
    process: AgentProcess

    def choose_version(self) -> None:
        session, agent = self.context.session, self.case.agent
        if self.process.corner != YOURS or why_not_read(session):
            self._play(None)
            return

        def read() -> list[Version]:
            """The one in use comes first. Under a canary it need not be the newest."""
            in_use = read_corner(session, agent, YOURS).version
            versions = read_versions(session, agent, YOURS, offline=False)
            return sorted(versions, key=lambda version: version.number != in_use.number)

        self.context.work(f"Reading your settings of {agent}", read, self._pick)

    def _pick(self, versions: list[Version]) -> None:
        if not versions:
            self._play(None)
            return
        options = [
            (version.number, _version_row(version, is_in_use=version is versions[0]))
            for version in versions
        ]
        lead = line((self.case.name, "strong"), f" plays on {self.process.words}.")
        self.context.app.push_screen(
            Picker(
                "Run it on which of your settings?", options, self._play, lines=[lead], verb="Run"
            )
        )

    def _play(self, version: int | None, *, waits: bool = False) -> None:
        context, case = self.context, self.case
        request = RunRequest(
            case.agent, SANDBOX, Selection.of_case(case), version=version, waits=waits
        )

        def work() -> SuiteResult:
            return run_suite(context.pool, request, on_progress=lambda _: context.reload_soon())

        def offer_to_wait(blocking_run: RunInTheWay) -> None:
            wait = Answer("enter", "Wait, then play", lambda: self._play(version, waits=True))
            context.app.push_screen(
                Dialog("Another run is going", [line(str(blocking_run))], [wait])
            )

        doing = f"{'Waiting to play' if waits else 'Playing'} {case.name}"
        context.work(doing, work, self._report, catching(RunInTheWay, offer_to_wait))

    def _report(self, result: SuiteResult) -> None:
        assert result.run, "a case that is named is played or refused"
        words, role = cell_span(Replay(result.run, self.case.name).cell)
        report_result(self.context, result, (f"{words}: {self.case.name}.", role))


def _version_row(version: Version, *, is_in_use: bool) -> list[Span]:
    return [
        (f"v{version.number:<4}", "strong"),
        (f"{'in use' if is_in_use else '':<7}", "good"),
        (f"{age(version.set_at):>4}  ", "muted"),
        (one_line(version.note), "plain") if version.note else ("no note", "muted"),
    ]
