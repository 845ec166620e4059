"""Which agent is meant, and the processes that run it."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions.agents import choose, find, first_run, local_agent, pool, stop
else:
    __getattr__ = lazy_modules(__name__)
