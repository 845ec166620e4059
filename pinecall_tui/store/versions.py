"""The days on which versions of the settings went live, for the charts' marks."""

from pinecall_tui.core.days import day_of
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.series import WentLive
from pinecall_tui.models.settings.versions import TEAM, YOURS
from pinecall_tui.store.files import Store
from pinecall_tui.store.inbox import known_agents
from pinecall_tui.store.settings import cached_history
from pinecall_tui.store.today import cached_agents, cached_week


def versions_gone_live(store: Store, env: str, agent: str | None) -> list[WentLive]:
    """Oldest first. With no agent, those of every agent, each with its name."""
    if agent:
        agents = [agent]
    else:
        agents = active.read if (active := cached_agents(store, env)) else known_agents(store)
    saves = [(at, name, number) for name in agents for at, number in _saves(store, env, name)]
    return [
        WentLive(day_of(at), number, "" if agent else name) for at, name, number in sorted(saves)
    ]


def _saves(store: Store, env: str, agent: str) -> set[tuple[float, int]]:
    """Any role may read Today's versions, but only the history has both environments."""
    if env == PRODUCTION:
        history = cached_history(store, agent, PRODUCTION)
    else:
        history = cached_history(store, agent, YOURS) or cached_history(store, agent, TEAM)
    week = cached_week(store, env, agent)
    saves = {(row["set_at"], row["version"]) for row in week["versions"]} if week else set()
    return saves | {(version.set_at, version.number) for version in history}
