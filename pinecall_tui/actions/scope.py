"""Which agent and environments the app shows, and what it remembers of them between launches."""

from pinecall_tui.actions.agents.choose import known_agents, local_choices
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.store.scope import save_scope, saved_scope


class Scope:
    """The app has two environments, so that looking at production never moves work there.

    Goldens, simulations, proofs and settings act in `session.env`, which only `--prod` or the
    user changes. Calls, Judges, Monitors and Memory show `watched_env`.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._saved = saved_scope(session.store)
        is_asked = session.env == PRODUCTION
        self._wanted_env = PRODUCTION if is_asked else self._saved.watched_env or PRODUCTION

    @property
    def watched_env(self) -> str:
        """Worked out each time, since a key can gain or lose production while the app is open."""
        readable = self._session.identity.environments
        return self._wanted_env if self._wanted_env in readable else readable[0]

    def agent_at_launch(self, *, uses_saved: bool) -> str | None:
        """The one named or the project's only one, else the last one chosen if it is still here."""
        if len(local := local_choices(self._session)) == 1:
            return local[0]
        saved = self._saved.agent if uses_saved else None
        return saved if saved and saved in (local or known_agents(self._session)) else None

    def choose(self, agent: str | None, env: str, *, is_watching: bool) -> None:
        """`is_watching` says which of the two environments is meant."""
        session, saved = self._session, self._saved
        if barred := session.identity.barred_from(env):
            raise Problem(barred)
        if agent != session.agent:
            saved = saved._replace(agent=agent)
        if is_watching:
            self._wanted_env, saved = env, saved._replace(watched_env=env)
        else:
            session.env = env
        session.agent, self._saved = agent, saved

    def save(self) -> None:
        save_scope(self._session.store, self._saved)
