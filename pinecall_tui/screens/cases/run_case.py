"""`r` on a case: who answers, on which version of the settings, and what came of it."""

from dataclasses import dataclass
from functools import partial

from pinecall_tui.actions.runs import suite
from pinecall_tui.actions.runs.play import Plan, RunInTheWay, play
from pinecall_tui.actions.settings.edit import read_versions, why_not_read
from pinecall_tui.core.text import age, one_line
from pinecall_tui.models.cases import Case
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.replays import Replay
from pinecall_tui.models.runs import AgentProcess, Run
from pinecall_tui.models.settings import YOURS, Version
from pinecall_tui.screens.agents.start import with_process
from pinecall_tui.screens.frame.context import AppContext, catching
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
        read = partial(read_versions, session, agent, YOURS, offline=False)
        self.context.work(f"Reading your settings of {agent}", read, self._pick)

    def _pick(self, versions: list[Version]) -> None:
        if not versions:
            self._play(None)
            return
        options = [
            (one.number, _version_row(one, is_newest=one is versions[0])) for one in versions
        ]
        lead = line((self.case.name, "strong"), f" plays on {self.process.words}.")
        self.context.app.push_screen(
            Picker(
                "Run it on which of your settings?", options, self._play, lines=[lead], verb="Run"
            )
        )

    def _play(self, version: int | None, *, waits: bool = False) -> None:
        context, case, agents = self.context, self.case, self.context.pool
        session = context.session.pinned_to(SANDBOX)

        def work() -> Run:
            # The code may have been saved while a dialog was open.
            process = (
                agents.process_for(case.agent, SANDBOX) if self.process.is_local else self.process
            )
            plan = Plan(
                case.agent, [suite.of_case(session, case)], process, (), version, waits=waits
            )
            return play(session, plan, lambda _: context.reload_soon(), agents.closed)

        def offer_to_wait(other: RunInTheWay) -> None:
            wait = Answer("enter", "Wait, then play", lambda: self._play(version, waits=True))
            context.app.push_screen(Dialog("Another run is going", [line(str(other))], [wait]))

        doing = f"{'Waiting to play' if waits else 'Playing'} {case.name}"
        context.work(doing, work, self._tell, catching(RunInTheWay, offer_to_wait))

    def _tell(self, run: Run) -> None:
        words, role = cell_span(Replay(run, self.case.name).cell)
        self.context.say(f"{words}: {self.case.name}", role)


def _version_row(version: Version, *, is_newest: bool) -> list[Span]:
    return [
        (f"v{version.number:<4}", "strong"),
        (f"{'in use' if is_newest else '':<7}", "good"),
        (f"{age(version.set_at):>4}  ", "muted"),
        (one_line(version.note), "plain") if version.note else ("no note", "muted"),
    ]
