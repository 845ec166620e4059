"""What a user can do, written once for the keys, the verbs and the MCP tools."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.actions import (
        agents,
        background,
        calls,
        cases,
        chat,
        clipboard,
        docs,
        doctor,
        drift,
        filter_names,
        goldens,
        groups,
        judges,
        leftovers,
        login,
        memory,
        monitors,
        runs,
        scope,
        session,
        settings,
        share,
        ship,
        simulations,
        specs,
        stalls,
        text_editor,
        today,
        write_through,
    )
else:
    __getattr__ = lazy_modules(__name__)
