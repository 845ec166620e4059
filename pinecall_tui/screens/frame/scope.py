"""`@`: which agent, in which environment."""

from collections.abc import Callable

from pinecall_tui.actions.agents.choose import known_agents
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.identity import ENVIRONMENTS, PRODUCTION
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.lines import Span, fit
from pinecall_tui.widgets.dialogs import Picker

Scope = tuple[str | None, str]


def scope_picker(context: AppContext, then: Callable[[], object]) -> Picker[Scope]:
    session = context.session
    agents = [None, *sorted(known_agents(session))]
    scopes: list[Scope] = [(agent, env) for env in ENVIRONMENTS for agent in agents]

    def row(scope: Scope) -> list[Span]:
        agent, env = scope
        name = fit(agent or "all agents", 34)
        if session.identity.barred_from(env):
            return [(f"{name} {env} (no access)", "muted")]
        return [
            (f"{name} ", "plain"),
            (env.upper(), "bad") if env == PRODUCTION else (env, "muted"),
        ]

    def switch(scope: Scope) -> None:
        if barred := session.identity.barred_from(scope[1]):
            raise Problem(barred)
        session.agent, session.env = scope
        then()

    options = [(scope, row(scope)) for scope in scopes]
    cursor = scopes.index((session.agent, session.env))
    return Picker("Agent and environment", options, switch, cursor=cursor, verb="Switch")
