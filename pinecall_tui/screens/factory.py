"""Makes the screens that the frame opens. Each is imported when it is first needed."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from textual.screen import Screen

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.targets import CallTarget, ShipTarget
from pinecall_tui.screens import agents, calls, cases, chat, editor, frame, groups, ship
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.lines import Span

if TYPE_CHECKING:
    from pinecall_tui.actions.agents.pool import AgentPool
    from pinecall_tui.actions.goldens.draft import Draft
    from pinecall_tui.screens.groups.proof_tracker import ProofTracker


def main_screen_class(name: str) -> type[Frame]:
    """`cases` is `CasesScreen`, in `screens/cases/screen.py`."""
    module = import_module(f"pinecall_tui.screens.{name}.screen")
    found: type[Frame] = getattr(module, f"{name.capitalize()}Screen")
    return found


class ScreenFactory:
    def main_screen(self, context: AppContext, name: str) -> Screen[None]:
        return main_screen_class(name)(context)

    def outbox(self, context: AppContext) -> Screen[None]:
        return cases.outbox.OutboxScreen(context)

    def agent_output(self, context: AppContext) -> Screen[None]:
        return agents.output_screen.AgentOutputScreen(context)

    def agent_status(self, pool: "AgentPool", *, is_named: bool) -> tuple[Span, ...]:
        return agents.status.status_spans(pool, is_named=is_named)

    def help(self, below: Frame) -> Screen[None]:
        return frame.help.help_dialog(below)

    def scope(self, below: Frame) -> Screen[None]:
        return frame.scope.scope_picker(below)

    def links(self, below: Frame) -> Screen[None]:
        return frame.link_picker.link_picker(below)

    def call(self, context: AppContext, target: CallTarget) -> Screen[None]:
        return calls.call_screen.CallScreen(context, target.id, target.env)

    def ship(self, context: AppContext, target: ShipTarget) -> Screen[None]:
        return ship.screen.ShipScreen(context, target)

    def proof(self, context: AppContext, tracker: "ProofTracker") -> Screen[None]:
        return groups.proof_screen.ProofScreen(context, tracker)

    def chat(self, context: AppContext) -> Screen[None]:
        return chat.screen.ChatScreen(context, None)

    def step_in(
        self, context: AppContext, source: Call | Case | CallTarget | None, seq: int | None = None
    ) -> None:
        chat.step_in.step_in(context, source, seq)

    def editor(
        self, context: AppContext, draft: "Draft", on_saved: Callable[[Path], object]
    ) -> Screen[None]:
        return editor.screen.EditorScreen(context, draft, on_saved)

    def run_case(self, context: AppContext, case: Case) -> None:
        cases.run_case.run_case(context, case)

    def shrink_case(self, context: AppContext, case: Case) -> None:
        cases.shrink.shrink(context, case)
