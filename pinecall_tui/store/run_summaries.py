"""Runs' summaries in the cache, so that a new process need not parse each run to list it.

A case is named after what its caller said, so a golden is kept as its place among the run's names.
Those are read from the run itself, which an erasure rewrites.
"""

import json
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from pinecall_tui import __version__
from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.runs.run import RunSetup
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.store.files import Store

T = TypeVar("T")
# A kind of document, under a run's id.
SUMMARY = "run summary"
_PLAIN_FIELDS = (
    *("id", "agent", "env", "started_at", "status", "purpose", "min_held"),
    *("has_held", "has_broken", "has_unread_calls"),
)
_NAMES = (
    "select iif(json_valid(ask), json_remove(ask, '$.asked'), ask),"
    " iif(ask is null and json_valid(body), json_extract(body, '$.matrix.goldens'), null)"
    " from run_parts where run_id = ? order by started_at"
)


def _stamp_of(marks: object) -> str:
    """Another release may read other outcomes from the same run."""
    return json.dumps([__version__, marks])


def saved_document(store: Store, run_id: str, marks: object) -> Json | None:
    """None unless it was made from the run as it is now."""
    sql = "select body from documents where kind = ? and key = ?"
    kept = store.cache.parsed(store.cache.value(sql, [SUMMARY, run_id]))
    return kept if kept and kept.get("stamp") == _stamp_of(marks) else None


def saved_summary(store: Store, run_id: str, marks: object) -> RunSummary | None:
    if not (kept := saved_document(store, run_id, marks)) or "cells" not in kept:
        return None
    setup, names = _setup_and_names(store, run_id)
    if len(names) != kept["names"]:
        return None
    alike = [
        Repeats(tuple(map(Outcome, outcomes)), repeat, min_held, missing and Outcome(missing))
        for outcomes, repeat, min_held, missing in kept["repeats"]
    ]
    cells, costs = {}, {}
    for golden, model, repeats, cost in kept["cells"]:
        cells[key := (names[golden], kept["models"][model])] = alike[repeats]
        if cost is not None:
            costs[key] = cost
    return RunSummary(
        **{name: kept[name] for name in _PLAIN_FIELDS},
        setup=setup,
        cells=cells,
        tally=Counter({Outcome(outcome): number for outcome, number in kept["tally"].items()}),
        costs=costs,
    )


def document_of(store: Store, summary: RunSummary, marks: object) -> Json:
    """Only a stamp, for the rare run that does not list all its goldens: it is parsed each time."""
    document: Json = {"stamp": _stamp_of(marks)}
    _, names = _setup_and_names(store, summary.id)
    goldens = {name: at for at, name in enumerate(names)}
    if any(golden not in goldens for golden, _ in summary.cells):
        return document
    models, alike = _places(model for _, model in summary.cells), _places(summary.cells.values())
    return {
        **document,
        **{name: getattr(summary, name) for name in _PLAIN_FIELDS},
        "names": len(names),
        "models": list(models),
        "tally": summary.tally,
        "repeats": [[r.outcomes, r.repeat, r.min_held, r.missing] for r in alike],
        "cells": [
            [goldens[golden], models[model], alike[repeats], summary.costs.get((golden, model))]
            for (golden, model), repeats in summary.cells.items()
        ],
    }


def _places(values: Iterable[T]) -> dict[T, int]:
    return {value: at for at, value in enumerate(dict.fromkeys(values))}


def _setup_and_names(store: Store, run_id: str) -> tuple[RunSetup | None, list[str]]:
    rows = store.state.rows(_NAMES, [run_id])
    if rows and (asked := store.state.parsed(rows[0][0])):
        setup = RunSetup.from_json(asked)
        return setup, list(setup.goldens)
    return None, [name for _, listed in rows for name in store.state.parsed(listed) or ()]
