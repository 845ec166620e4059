"""Which agent a screen of one agent shows, while all of them are in view."""

from collections.abc import Callable

from pinecall_tui.actions.agents.choose import known_agents, suggest_agent
from pinecall_tui.core.errors import Problem
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.lines import Span, line
from pinecall_tui.widgets.dialogs import Picker

_NONE_KNOWN, _HOW = "No agent is known yet.", "Start one, or open the app with --agent SLUG."
NO_AGENT = [line((_NONE_KNOWN, "strong")), line((_HOW, "muted"))]
WHY_NO_AGENT = f"{_NONE_KNOWN} {_HOW}"


def chosen_agent(context: AppContext) -> str | None:
    """The one in view, else the user's choice, else our suggestion."""
    if not (context.session.agent or context.chosen_agent):
        context.chosen_agent = suggest_agent(context.session)
    return context.session.agent or context.chosen_agent


def can_choose_agent(context: AppContext) -> bool:
    return context.session.agent is None and len(known_agents(context.session)) > 1


def ask_for_agent(context: AppContext, then: Callable[[], object]) -> None:
    """The choice applies to every such screen, and leaves the lists of all agents as they are."""
    agents, now = known_agents(context.session), chosen_agent(context)
    if not agents:
        raise Problem(WHY_NO_AGENT)

    def choose(agent: str) -> None:
        context.chosen_agent = agent
        then()

    options: list[tuple[str, list[Span]]] = [(agent, [(agent, "plain")]) for agent in agents]
    cursor = agents.index(now) if now in agents else 0
    context.app.push_screen(Picker("Which agent?", options, choose, cursor=cursor))
