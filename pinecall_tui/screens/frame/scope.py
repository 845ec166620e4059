"""`@`: which agent, in which environment."""

from pinecall_tui.actions.agents.choose import known_agents
from pinecall_tui.models.identity import ENVIRONMENTS, PRODUCTION
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.lines import Span, fit, line
from pinecall_tui.widgets.dialogs import Picker

Scope = tuple[str | None, str]
_WATCHING = "Sets the environment that Calls, Judges, Monitors and Memory show."
_WORKING = "Sets the environment of Goldens, Simulations and Settings."


def scope_picker(below: Frame) -> Picker[Scope]:
    context, session = below.context, below.session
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
        context.scope.choose(*scope, is_watching=below.WATCHES)
        context.navigator.keep_scope()
        below.catch_up()
        context.scope.save()

    options = [(scope, row(scope)) for scope in scopes]
    # Not a visit's environment on a screen that plays: enter would move the work there.
    env = below.env_in_view if below.WATCHES else session.env
    return Picker(
        "Agent and environment",
        options,
        switch,
        lines=[line((_WATCHING if below.WATCHES else _WORKING, "muted"))],
        cursor=scopes.index((session.agent, env)),
        verb="Switch",
    )
