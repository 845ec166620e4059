"""`v` on a group: its proof while it plays, then its answers and the keys that follow from them."""

import time
from dataclasses import dataclass, field

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen

from pinecall_tui import sync
from pinecall_tui.actions.groups.prove import ProofRequest, prove
from pinecall_tui.actions.groups.prove_subject import why_not_prove
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.cases import APPROVED, PENDING, Case, Group
from pinecall_tui.models.decisions import Verdict
from pinecall_tui.models.proof import Proof
from pinecall_tui.models.settings import YOURS
from pinecall_tui.project.sources import code_saved_at
from pinecall_tui.screens import settings
from pinecall_tui.screens.cases import decide
from pinecall_tui.screens.frame.action_buttons import ActionButtons
from pinecall_tui.screens.frame.context import AppContext, catching, post
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.store.settings import cached_settings
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.groups.proof import proof_lines, verdict_span
from pinecall_tui.views.lines import Line, Span, line, paragraphs
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page

_SETTINGS_EVERY_S = 3
_BUTTONS = {"approve": "Approve the proven", "push": "Hand to the team", "again": "Prove again"}


@dataclass
class Attempt:
    """One proof of a group. It goes on when its screen is closed."""

    group: Group
    # The latest words of each stage so far.
    stages: dict[str, str] = field(default_factory=dict)
    proof: Proof | None = None
    problem: str | None = None
    is_read: bool = False
    started_at: float = 0.0
    # What has changed under the proof since, in words.
    stale: str | None = None
    # The screen that last showed it, for as long as its settings are polled.
    _shown_on: Screen[object] | None = None

    @property
    def is_proven(self) -> bool:
        return self.proof is not None and self.proof.exit_code == 0 and not self.stale

    def check(self, context: AppContext) -> None:
        """A proof is of one version and one state of the code. Whatever shows it calls this."""
        if self._can_go_stale:
            self._poll_while_shown(context)
        if (proof := self.proof) is None:
            return
        cached = cached_settings(context.store, proof.agent)
        if cached and (number := cached.current(YOURS).number) > (proof.after.version or 0):
            self.stale = f"Your settings are now at v{number}."
        elif code_saved_at(context.session.project, proof.agent) > self.started_at:
            self.stale = "The agent's code was saved since."

    @property
    def _can_go_stale(self) -> bool:
        return not (self.stale or self.problem)

    def _poll_while_shown(self, context: AppContext) -> None:
        name = f"what proof {id(self)} played on"

        def stop_unless_needed() -> None:
            if not (self._shown_on and self._shown_on.is_current and self._can_go_stale):
                self._shown_on = None
                context.with_sync(lambda live: live.drop(name))

        def pull(sync_context: SyncContext) -> bool:
            post(context.app, stop_unless_needed)
            return sync.settings.pull_settings(sync_context, self.group.agent)

        if self._shown_on is None:
            context.keep_fresh(name, pull, _SETTINGS_EVERY_S)
        self._shown_on = context.app.screen

    @property
    def is_running(self) -> bool:
        return self.proof is None and self.problem is None

    @property
    def state(self) -> Span:
        if self.stale:
            return (f"~ Out of date. {self.stale} Prove it again.", "warn")
        if self.proof:
            return verdict_span(self.proof)
        return ("? Could not be proven", "warn") if self.problem else ("◌ Proving", "accent")

    def start(self, context: AppContext) -> None:
        group, agents = self.group, context.pool

        def note(words: str) -> None:
            self.stages = self.stages | {words.partition(":")[0]: words}
            context.reload_soon()

        def work() -> Proof:
            return prove(agents, ProofRequest(group.id), lambda proof: note(proof.progress_words))

        def finish(result: Proof | Problem) -> None:
            self.proof = result if isinstance(result, Proof) else None
            self.problem = None if self.proof else str(result)
            context.reload()
            if not self.is_read:
                words, role = self.state
                context.say(
                    f"{words}: {group.judge} on {group.agent}. v on its group shows why.", role
                )

        self.stages, self.proof, self.problem, self.is_read = {}, None, None, False
        self.started_at, self.stale = time.time(), None
        context.work(f"Proving {group.id}", work, finish, catching(Problem, finish))


class ProofScreen(Frame):
    BINDINGS = [
        bind("proof.approve", "a", "Approve the cases that were proven", footer="approve"),
        bind("proof.push", "P", "Hand the fix to the team", footer="push"),
        bind("proof.again", "v", "Prove it again", footer="prove again"),
        bind("proof.undo", "u", "Undo the last decision", footer="undo"),
        bind(
            "proof.close", "escape", "Back; the proof keeps running", footer="back", action="back"
        ),
    ]

    def __init__(self, context: AppContext, attempt: Attempt) -> None:
        super().__init__(context)
        self.attempt = attempt
        self.page = Page(id="proof")
        self.buttons = ActionButtons(_BUTTONS, width=22)

    def compose_panes(self) -> ComposeResult:
        yield Vertical(self.page, self.buttons, classes="detail")

    def reload(self) -> None:
        group = self.attempt.group
        self.attempt.check(self.context)
        self.attempt.is_read = not self.attempt.is_running
        self.page.set_title(f"Proof · {group.judge} · {group.agent}")
        self.page.show(self._lines(), self.attempt.is_running)
        self.paint_bars()

    def _lines(self) -> list[Line]:
        attempt = self.attempt
        if attempt.proof:
            return paragraphs(
                [line(attempt.state)] if attempt.stale else [], proof_lines(attempt.proof)
            )
        if attempt.problem:
            return paragraphs([line(attempt.state)], [line(attempt.problem)])
        stages = list(attempt.stages.values())
        return paragraphs(
            [line(attempt.state)],
            [
                *(line((words, "muted"), gutter=["  "]) for words in stages[:-1]),
                *(line(f"{words}…", gutter=["  "]) for words in stages[-1:]),
            ],
            [line(("You can leave: the proof continues, and tells you when it is done.", "muted"))],
        )

    def paint_bars(self) -> None:
        super().paint_bars()
        once_proven = "approve" if self._waiting else "push"
        self.buttons.follow(self, once_proven if self.attempt.is_proven else "again")

    @property
    def _waiting(self) -> list[Case]:
        """The proven cases that nobody has decided since."""
        proven = self.attempt.proof.proven_cases if self.attempt.proof else []
        now = (self.context.inbox.case_by_id(case.id) for case in proven)
        return [case for case in now if case and case.status == PENDING]

    def why_not(self, action: str) -> str | None:
        if action == "undo":
            return decide.why_not_undo(self.context)
        if action not in _BUTTONS:
            return None
        if self.attempt.is_running:
            return "The proof is still playing."
        if action == "approve" and self.attempt.stale:
            return self.attempt.state[0]
        if action == "approve":
            return None if self._waiting else "No case that was proven is waiting."
        if action == "push" and self.attempt.proof and self.attempt.proof.has_same_settings:
            return "The fix is in the code: commit it. Your corner has no setting to hand over."
        return why_not_prove(self.session) if action == "again" else None

    def action_approve(self) -> None:
        self.reload()
        if self.attempt.stale:
            raise Problem(self.attempt.state[0])
        proven = self._waiting
        left = sum(self.context.inbox.count_waiting([self.attempt.group]).values()) - len(proven)
        also = f"{count(left, 'other')} not proven, and still waiting." if left > 0 else ""
        decide.decide(self.context, proven, Verdict(APPROVED), also=also)
        self.context.decided()

    def action_undo(self) -> None:
        decide.undo(self.context)
        self.context.decided()

    def action_again(self) -> None:
        self.attempt.start(self.context)
        self.reload()

    def action_push(self) -> None:
        def push() -> None:
            settings.confirm_write.ask_to_push(self.context, self.attempt.group.agent)

        self.reload()
        if self.attempt.is_proven:
            push()
            return
        warning = [line("This fix is not proven. The team's calls and CI would run on it.")]
        self.app.push_screen(Dialog("Not proven", warning, [Answer("P", "Go on anyway", push)]))
