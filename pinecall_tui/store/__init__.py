"""The two SQLite files: the gateway's data, and ours."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.store import (
        agent_parts,
        alerts,
        calibration,
        call_facts,
        call_lists,
        calls,
        database,
        documents,
        drafts,
        engine,
        erasure,
        files,
        forgetting,
        inbox,
        judges,
        labels,
        monitors,
        nightly,
        other_stores,
        outbox,
        personas,
        proofs,
        quoted_calls,
        recordings,
        records,
        redaction,
        replays,
        run_erasure,
        run_summaries,
        run_writes,
        runs,
        saves,
        schema,
        scope,
        seen,
        series,
        settings,
        shared_erasure,
        ship,
        specs,
        stranded,
        today,
        tombstones,
        untracked_files,
        word_index,
        working_tree,
        writes,
        written_files,
    )
else:
    __getattr__ = lazy_modules(__name__)
