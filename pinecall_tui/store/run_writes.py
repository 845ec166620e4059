"""Keeping runs."""

import dataclasses
import json

from pinecall_tui.core.runs import Run
from pinecall_tui.core.text import Json
from pinecall_tui.store import runs, writes
from pinecall_tui.store.engine import writing
from pinecall_tui.store.files import Store
from pinecall_tui.store.tables import RunPartRecord


def save_run(store: Store, run: Run) -> bool:
    """What is known of a part already, such as what it was asked, is kept."""
    has_changed = False
    with writing(store.state) as session:
        for part in run.parts:
            old = session.get(RunPartRecord, part["id"])
            calls = {opened["call"] for opened in part.get("calls") or ()}
            latencies = {call: found for call, found in run.latencies.items() if call in calls}
            new = RunPartRecord(
                id=part["id"],
                run_id=old.run_id if old and not run.ask else run.id,
                env=run.env,
                agent=run.agent,
                started_at=part["started_at"],
                ask=json.dumps(dataclasses.asdict(run.ask)) if run.ask else old and old.ask,
                body=json.dumps(_without_asked(part)),
                latencies=json.dumps((json.loads(old.latencies) if old else {}) | latencies),
            )
            if old is None or old.model_dump() != new.model_dump():
                session.merge(new)
                has_changed = True
    for play in (play for cell in run.cells.values() for play in cell.plays):
        if play.call and play.wire.get("asked"):
            has_changed |= writes.save_document(store, runs.ASKED, play.call, play.wire["asked"])
    return has_changed


def _without_asked(part: Json) -> Json:
    if not (matrix := part.get("matrix")):
        return part
    rows = [
        {name: value for name, value in row.items() if name != "asked"} for row in matrix["runs"]
    ]
    return part | {"matrix": matrix | {"runs": rows}}
