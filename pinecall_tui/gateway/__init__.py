"""The typed client of the gateway, and the only place that knows a route."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.gateway import (
        about,
        accounts,
        apps,
        calls,
        cases,
        chat,
        client,
        connection,
        drift,
        insights,
        judges,
        judging,
        knowledge,
        limits,
        listening,
        login,
        memory,
        memory_tests,
        monitors,
        personas,
        pipeline,
        recordings,
        refusals,
        route,
        runs,
        settings,
        simulations,
        stream,
        today,
    )
else:
    __getattr__ = lazy_modules(__name__)
