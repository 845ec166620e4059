"""Reading runs. They are in state.db, since the gateway lists only its newest 200."""

from typing import Any

from pinecall_tui.core.runs import Ask, Run
from pinecall_tui.store.files import Store

# Kinds of document in the cache, each under a call's id.
ASKED = "asked"
PROMPT = "prompt"

_PARTS = "select run_id, env, ask, body, latencies from run_parts"


def _runs_of(store: Store, rows: list[Any]) -> list[Run]:
    """Newest first."""
    parts: dict[str, list[Any]] = {}
    for run_id, *part in rows:
        parts.setdefault(run_id, []).append(part)
    parsed, runs, agents = store.state.parsed, [], set()
    for own in reversed(parts.values()):
        bodies = tuple(parsed(body) for _, _, body, _ in own)
        ask = parsed(own[0][1])
        latencies = {call: found for *_, kept in own for call, found in parsed(kept).items()}
        is_superseded = bodies[0]["agent"] in agents
        agents.add(bodies[0]["agent"])
        runs.append(
            Run(
                own[0][0],
                bodies,
                ask and Ask.from_json(ask),
                latencies,
                is_superseded=is_superseded,
            )
        )
    return runs


def list_runs(store: Store, env: str, agent: str | None = None, *, limit: int = 50) -> list[Run]:
    """Newest first. Their cells have no `asked`: that is a document of the cache."""
    newest = (
        "select id from run_parts where id = run_id and env = ?1 and (?2 is null or agent = ?2)"
        " order by started_at desc limit ?3"
    )
    sql = f"{_PARTS} where run_id in ({newest}) order by started_at"
    return _runs_of(store, store.state.rows(sql, [env, agent, limit]))


def run_by_id(store: Store, run_id: str) -> Run | None:
    """The id of any of its parts finds it."""
    sql = f"{_PARTS} where run_id = (select run_id from run_parts where id = ?) order by started_at"
    return next(iter(_runs_of(store, store.state.rows(sql, [run_id]))), None)
