"""The two SQLite files: the gateway's data, and ours."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.store import (
        alerts,
        calibration,
        call_lists,
        calls,
        database,
        documents,
        engine,
        erasure,
        files,
        inbox,
        judges,
        monitors,
        outbox,
        personas,
        recordings,
        records,
        replays,
        run_erasure,
        run_writes,
        runs,
        schema,
        series,
        settings,
        specs,
        stranded,
        word_index,
        writes,
    )
else:
    __getattr__ = lazy_modules(__name__)
