"""Why the gateway refused to give a screen its agent's data, for the screen to show."""

from collections.abc import Callable

from pinecall_tui import sync
from pinecall_tui.actions.agents.first_run import explain_refusal
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Refused


class PullRefusals:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._by_agent: dict[str | None, str] = {}

    def of(self, agent: str | None) -> str | None:
        return self._by_agent.get(agent)

    def pull(self, agent: str, step: Callable[[], bool]) -> bool:
        """On sync's thread. True when the cache or the refusal has changed."""
        before = self.of(agent)
        try:
            has_changed = step()
        except Refused as refusal:
            if not sync.pull.is_lasting(refusal):
                raise
            self._by_agent[agent] = explain_refusal(self._session, refusal)
            return self.of(agent) != before
        self._by_agent.pop(agent, None)
        return has_changed or before is not None
