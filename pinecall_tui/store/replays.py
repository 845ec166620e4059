"""Reading which run last played each case."""

from collections.abc import Mapping

from pinecall_tui.models.cases.replays import Replay
from pinecall_tui.models.runs.run import RUNNING
from pinecall_tui.store.files import Store
from pinecall_tui.store.runs import run_by_id

_NEWEST = (
    "select played.value, played.key, run_id, max(started_at)"
    " from run_parts, json_each(iif(json_valid(ask), ask, null), '$.cases') as played"
    " where run_parts.id = run_id group by played.value"
)


def newest_replays(store: Store, known: Mapping[str, Replay]) -> dict[str, Replay]:
    """By the case's id. A run in `known` that has ended is not parsed again."""
    runs = {replay.run.id: replay.run for replay in known.values() if _has_ended(replay)}
    replays = {}
    for case_id, golden, run_id, _ in store.state.rows(_NEWEST):
        if run := runs.get(run_id) or run_by_id(store, run_id):
            runs[run_id], replays[case_id] = run, Replay(run, golden)
    return replays


def _has_ended(replay: Replay) -> bool:
    """The gateway says that a part is done before we have started the next."""
    run = replay.run
    is_whole = run.setup is not None and len(run.parts) == run.setup.part_count
    return is_whole and run.parts[-1]["status"] != RUNNING
