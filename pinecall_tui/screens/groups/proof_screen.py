"""`v` on a group: what its proof will cost, its plays as they end, and the keys that follow."""

from collections.abc import Callable
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Container, Vertical

from pinecall_tui.actions.groups.may_prove import why_not_prove
from pinecall_tui.actions.groups.proof_report import save_report
from pinecall_tui.actions.groups.prove import ProofRequest
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, Case
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.models.proofs.evidence import Stage
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.proofs.trial import Trial
from pinecall_tui.models.proofs.words import Controls
from pinecall_tui.models.targets import ShipTarget
from pinecall_tui.screens import settings
from pinecall_tui.screens.cases import decide
from pinecall_tui.screens.frame.action_buttons import ActionButtons
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame, declared_bindings
from pinecall_tui.screens.groups.pair_screen import PairPane, PairScreen
from pinecall_tui.screens.groups.proof_board import ProofBoard
from pinecall_tui.screens.groups.proof_options import options_form
from pinecall_tui.screens.groups.proof_tracker import CHECK_EVERY_S, ProofTracker
from pinecall_tui.store import inbox
from pinecall_tui.sync import events
from pinecall_tui.views.groups import proof_summary
from pinecall_tui.views.groups.proof_board import LEGEND, BoardRow, board_rows
from pinecall_tui.views.groups.proof_markdown import proof_markdown
from pinecall_tui.views.lines import Line, line
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page

_BUTTONS = {
    "again": "Prove",
    "stop": "Stop",
    "approve": "Approve",
    "push": "Hand over",
    "ship": "Ship",
}
_TALL_FROM, _TWO_COLUMNS_FROM = 34, 156
_MOST_CASES = 1000


class ProofScreen(Frame):
    DEFAULT_CSS = """
    ProofScreen #proof { height: 3fr; layout: vertical; }
    ProofScreen #summary { height: 10; }
    ProofScreen.-tall #summary { height: 15; }
    ProofScreen.-two-columns #proof { layout: horizontal; }
    ProofScreen.-two-columns #summary { height: 1fr; }
    ProofScreen #pair { display: none; height: 2fr; }
    ProofScreen.-tall.-two-columns #pair { display: block; }
    """
    BINDINGS = [
        bind("proof.again", "v", "Start the proof, or continue it", footer="prove"),
        bind(
            "proof.options",
            "o",
            "Prove with another cap, share, repeat or before",
            footer="options",
        ),
        bind("proof.stop", "x", "Stop the proof, and keep its plays", footer="stop"),
        bind("proof.approve", "a", "Approve the cases that were proven", footer="approve"),
        bind("proof.push", "P", "Hand the fix to the team"),
        bind("proof.ship", "S", "Ship the fix, or see it in production"),
        bind("proof.copy", "y", "Copy the proof as Markdown", footer="copy"),
        bind("proof.save", "s", "Save the proof as Markdown", footer="save"),
        bind("proof.undo", "u", "Undo the last decision"),
        bind(
            "proof.close", "escape", "Back; the proof keeps running", footer="back", action="back"
        ),
    ]
    LEGEND = LEGEND

    def __init__(self, context: AppContext, tracker: ProofTracker) -> None:
        super().__init__(context)
        self.tracker = tracker
        self.summary = Page(id="summary")
        self.board = ProofBoard(self._preview, self._open)
        self.pair = PairPane(context)
        self.buttons = ActionButtons(_BUTTONS, width=14)
        self._to_approve: list[Case] = []

    def compose_panes(self) -> ComposeResult:
        yield Vertical(Container(self.summary, self.board, id="proof"), self.pair, self.buttons)

    @property
    def first_pane(self) -> ProofBoard:
        return self.board

    def on_mount(self) -> None:
        self.tracker.is_shown = True
        self.tracker.check()
        self.set_interval(CHECK_EVERY_S, self._check_if_in_view)

    def _check_if_in_view(self) -> None:
        if self.is_current:
            self.tracker.check()

    def on_unmount(self) -> None:
        self.tracker.is_shown, self.tracker.problem = False, None
        self.context.reload_soon()

    def on_resize(self) -> None:
        self.set_class(self.size.height >= _TALL_FROM, "-tall")
        self.set_class(self.size.width >= _TWO_COLUMNS_FROM, "-two-columns")
        self.call_after_refresh(self._preview)

    @property
    def proof(self) -> Proof | None:
        """With its cases as they are decided now."""
        if (proof := self.tracker.proof) is None:
            return None
        now = (self.context.inbox.case_by_id(trial.case_id or "") for trial in proof.cases)
        trials = (replace(trial, case=case) for trial, case in zip(proof.cases, now, strict=True))
        return replace(proof, cases=tuple(trials))

    def reload(self) -> None:
        tracker, proof, group = self.tracker, self.proof, self.tracker.group
        tracker.controls = Controls.of_keys(self._key_of("again"), self._key_of("options"))
        stored = inbox.cases_of_group(self.context.store, *group.ids, limit=_MOST_CASES)
        cases = [case for case in stored if case.status != DISMISSED]
        self._to_approve = proof.cases_to_approve if proof else []
        self.summary.set_title(f"Proof · {group.judge} on {group.agent}")
        self.summary.set_caption(*(proof_summary.spent_spans(proof) if proof else ()))
        self.summary.show(self._summary_lines(proof, cases), tracker.state)
        unplayed = [Trial(case.name, case.id, case.id, case) for case in cases]
        self.board.set_title("Plays")
        rows = board_rows(unplayed, proof, group.judge)
        self.board.show_rows(rows, is_running=tracker.is_running)
        self._preview()

    def _summary_lines(self, proof: Proof | None, cases: list[Case]) -> list[Line]:
        tracker = self.tracker
        if tracker.is_running and not (proof and proof.is_running):
            return [line((f"◌ {Stage.STARTING}…", "accent"))]
        if proof and tracker.is_running:
            return proof_summary.summary_lines(proof, "")
        cost = proof_summary.cost_words(len(cases), tracker.usd_a_play, tracker.request.max_plays)
        if tracker.problem:
            return proof_summary.refusal_lines(tracker.problem, cost)
        if proof is None:
            return proof_summary.ready_lines(cost, self._key_of("again"))
        known = {trial.case_id for trial in proof.cases}
        joined = sum(case.id not in known for case in cases)
        return proof_summary.summary_lines(replace(proof, controls=tracker.controls), cost, joined)

    def _key_of(self, action: str) -> str:
        bindings = (active.binding for active in declared_bindings(self))
        return next(
            (self.app.get_key_display(key) for key in bindings if key.action == action), action
        )

    def _preview(self) -> None:
        if self.pair.display:
            row = self.board.row
            self.pair.show_pair(row, row.telling_pair if row else 0)
        self.paint_bars()

    def paint_bars(self) -> None:
        super().paint_bars()
        once_proven = "approve" if self._to_approve else "push"
        self.buttons.follow(self, once_proven if self.tracker.is_proven else "again")

    def why_not(self, action: str) -> str | None:
        tracker, proof = self.tracker, self.tracker.proof
        if action == "undo":
            return decide.why_not_undo(self.context)
        if action == "stop":
            return None if tracker.is_running else "The proof is not playing."
        if action not in ("again", "options", "approve", "push", "copy", "save"):
            return None
        if tracker.is_running:
            return "The proof is still playing."
        if action in ("again", "options"):
            is_offline = self.context.status.state == events.OFFLINE
            return "A proof needs the gateway." if is_offline else why_not_prove(self.session)
        if action == "push":
            is_in_code = proof and proof.has_same_settings and not proof.out_of_date
            return "The fix is in the code: commit it." if is_in_code else None
        if proof is None:
            return "There is no proof yet."
        if action != "approve" or self._to_approve:
            return None
        if proof.is_proven:
            return "No case that was proven is waiting."
        step = replace(proof, controls=tracker.controls).next_step
        return step if proof.out_of_date else "The fix is not proven."

    def action_again(self) -> None:
        self._start(self.tracker.request)

    def action_options(self) -> None:
        self.app.push_screen(options_form(self.tracker.request, self._start))

    def _start(self, request: ProofRequest) -> None:
        self.tracker.start(request)
        self.board.follows, self.context.message = True, None
        self.reload()

    def action_stop(self) -> None:
        self.tracker.stop()
        self.context.say("Stopping. The gateway finishes the batch that it has begun.")

    def _open(self) -> None:
        if (row := self.board.row) is None or not row.pair_count:
            raise Problem("This has not been played yet.")

        def read() -> BoardRow | None:
            return next((now for now in self.board.listed if now.key == row.key), None)

        self.app.push_screen(PairScreen(self.context, row, read))

    def _once_checked(self, action: str, then: Callable[[Proof], object]) -> None:
        def checked() -> None:
            self.reload()
            if (why := self.why_not(action)) or (proof := self.proof) is None:
                raise Problem(why or "There is no proof yet.")
            then(proof)

        self.tracker.once_checked(checked)

    def action_approve(self) -> None:
        # A shell may have proven more since, which the user has not seen.
        seen = {case.id for case in self._to_approve}

        def approve(proof: Proof) -> None:
            proven = [case for case in proof.cases_to_approve if case.id in seen]
            waiting = sum(self.context.inbox.count_waiting([self.tracker.group]).values())
            left = waiting - len(proven)
            also = f"{count(left, 'other')} not proven, and still waiting." if left > 0 else ""
            decide.decide(self.context, proven, Verdict(APPROVED), also=also)
            self.context.decided()

        self._once_checked("approve", approve)

    def action_undo(self) -> None:
        decide.undo(self.context)
        self.context.decided()

    def action_copy(self) -> None:
        self._once_checked(
            "copy", lambda proof: self.context.copy(proof_markdown(proof), "the proof as Markdown")
        )

    def action_save(self) -> None:
        def save(proof: Proof) -> None:
            path = save_report(self.session, proof)
            self.context.say(f"Saved as {self.context.short(path)}", "good")

        self._once_checked("save", save)

    def action_ship(self) -> None:
        group = self.tracker.group
        self.context.open(ShipTarget(group.agent, group.id, takes_step=True))

    def action_push(self) -> None:
        def push() -> None:
            settings.confirm_write.ask_to_push(self.context, self.tracker.group.agent)

        def checked() -> None:
            if self.tracker.is_proven:
                push()
                return
            warning = [line("This fix is not proven. The team's calls and CI would run on it.")]
            self.app.push_screen(Dialog("Not proven", warning, [Answer("P", "Go on anyway", push)]))

        self.tracker.once_checked(checked)
