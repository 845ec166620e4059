"""`L`: what the agents that the app holds have printed."""

from textual.app import ComposeResult

from pinecall_tui.actions.agents.local_agent import LocalAgent
from pinecall_tui.screens.agents.status import agents_of, held_name, state_span
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page

_FOLLOW_S = 0.25
_EMPTY = (
    line(("The app holds no agent yet.", "strong")),
    line(("In an agent's project, r on a case starts it, and its output is here.", "muted")),
)


class AgentOutputScreen(Frame):
    BINDINGS = [
        bind("agent-output.restart", "r", "Start the agent again", footer="restart"),
        bind("agent-output.copy", "y", "Copy the output", footer="copy"),
        bind("agent-output.close", "escape", "Back", footer="back", action="back"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._agents = agents_of(context)
        self.page = Page(classes="detail")
        self._shown: tuple[int, list[str]] | None = None
        if telling := self._agents.most_telling():
            self.tab = self._all.index(telling)

    @property
    def _all(self) -> list[LocalAgent]:
        return list(self._agents.held.values())

    @property
    def tab_count(self) -> int:
        return max(len(self._all), 1)

    def compose_panes(self) -> ComposeResult:
        yield self.page

    def on_mount(self) -> None:
        self.set_interval(_FOLLOW_S, self.reload)
        self.call_after_refresh(self.page.action_last)

    def reload(self) -> None:
        """It follows the end, unless the user has scrolled up."""
        page = self.page
        if not self._all:
            page.set_title("Agent output")
            page.show(_EMPTY)
            return
        held = self._all[self.tab]
        page.set_tabs([held_name(one) for one in self._all], self.tab)
        page.set_caption(state_span(held))
        if (now := (self.tab, held.output.lines)) == self._shown:
            return
        is_another = self._shown is None or self._shown[0] != self.tab
        is_at_end = page.top + page.inner_height >= page.row_count
        self._shown = now
        page.show([line((one, "muted" if one[:2] == "· " else "plain")) for one in now[1]], held)
        if is_another or is_at_end:
            page.action_last()

    def applies(self, action: str) -> bool:
        return action != "agent_output" and (action not in ("restart", "copy") or bool(self._all))

    def action_restart(self) -> None:
        held = self._all[self.tab]
        self.context.work(
            f"Starting {held.agent}",
            lambda: self._agents.process_for(held.agent, held.env, afresh=True),
            lambda _: self.context.say(f"{held.agent} is ready.", "good"),
        )

    def action_copy(self) -> None:
        self.context.copy("\n".join(self._all[self.tab].output.lines), "the output")
