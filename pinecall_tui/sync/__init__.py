"""From the gateway to the store, and from the outbox to the gateway."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.sync import (
        agent_parts,
        calibration,
        call_scans,
        calls,
        context,
        erasures,
        events,
        feed,
        flush,
        full_pass,
        health,
        judges,
        labels,
        live,
        monitors,
        not_kept,
        personas,
        pull,
        run_details,
        runs,
        scheduler,
        send,
        series,
        settings,
        ship,
        stranded,
        today,
        whole_list,
    )
else:
    __getattr__ = lazy_modules(__name__)
