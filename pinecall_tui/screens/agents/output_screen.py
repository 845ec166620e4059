"""`L`: what the agents that the app has started have printed."""

from textual.app import ComposeResult

from pinecall_tui.actions.agents.local_agent import LocalAgent
from pinecall_tui.core.keys import key_name
from pinecall_tui.screens.agents.status import agent_label, most_urgent, state_span
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.lines import Line, line
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page

_FOLLOW_S = 0.25


def _no_agent_lines() -> list[Line]:
    run = key_name("cases.run", "r")
    how = f"In an agent's project, {run} on a case starts it, and its output is here."
    return [line(("The app has started no agent yet.", "strong")), line((how, "muted"))]


class AgentOutputScreen(Frame):
    BINDINGS = [
        bind("agent-output.restart", "r", "Start the agent again", footer="restart"),
        bind("agent-output.copy", "y", "Copy the output", footer="copy"),
        bind("agent-output.close", "escape", "Back", footer="back", action="back"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._pool = context.pool
        self.page = Page(classes="detail")
        self._shown: tuple[int, list[str]] | None = None
        if urgent := most_urgent(self._pool):
            self.tab = self._all.index(urgent)

    @property
    def _all(self) -> list[LocalAgent]:
        return list(self._pool.agents.values())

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
            page.show(_no_agent_lines())
            return
        local = self._all[self.tab]
        page.set_tabs([agent_label(agent) for agent in self._all], self.tab)
        page.set_caption(state_span(local))
        if (now := (self.tab, local.output.lines)) == self._shown:
            return
        is_another = self._shown is None or self._shown[0] != self.tab
        is_at_end = page.top + page.inner_height >= page.row_count
        self._shown = now
        page.show(
            [line((text, "muted" if text[:2] == "· " else "plain")) for text in now[1]], local
        )
        if is_another or is_at_end:
            page.action_last()

    def applies(self, action: str) -> bool:
        return action != "agent_output" and (action not in ("restart", "copy") or bool(self._all))

    def action_restart(self) -> None:
        local = self._all[self.tab]
        self.context.work(
            f"Starting {local.agent}",
            lambda: self._pool.process_for(local.agent, local.env, restart=True),
            lambda _: self.context.say(f"{local.agent} is ready.", "good"),
        )

    def action_copy(self) -> None:
        self.context.copy("\n".join(self._all[self.tab].output.lines), "the output")
