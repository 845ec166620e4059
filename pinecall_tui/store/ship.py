"""Reading what `ship` knows without the gateway, and keeping the deploys of code."""

import json
from dataclasses import asdict

from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.settings.versions import PRODUCTION
from pinecall_tui.models.ship.notes import Fix, Shipment
from pinecall_tui.models.ship.rollout import Rollout
from pinecall_tui.models.ship.status import Deploy, ShipStatus, subject_of
from pinecall_tui.models.ship.verdict import Comparison
from pinecall_tui.models.two_rates import Count
from pinecall_tui.store.documents import document, documents
from pinecall_tui.store.files import Store
from pinecall_tui.store.settings import SETTINGS, cached_history, cached_settings

COMPARISON = "ship comparison"


def comparison_key(agent: str, subject: Shipment | Deploy) -> str:
    which = subject.deployed_at if isinstance(subject, Deploy) else f"v{subject.candidate.number}"
    return f"{agent}/{which}"


def cached_rollout(store: Store, agent: str) -> Rollout | None:
    """None when the settings were never read, or this key may not see production's canary."""
    settings = cached_settings(store, agent)
    if settings is None or PRODUCTION not in settings.canaries:
        return None
    return Rollout(agent, cached_history(store, agent, PRODUCTION), settings.canaries[PRODUCTION])


def agents_with_canary(store: Store) -> list[str]:
    cached = ((agent, cached_settings(store, agent)) for agent in documents(store, SETTINGS))
    return [agent for agent, settings in cached if settings and settings.canaries.get(PRODUCTION)]


def cached_status(store: Store, agent: str, group: Group | None = None) -> ShipStatus | None:
    """With the counts that `status` last read, and as of then."""
    if (rollout := cached_rollout(store, agent)) is None:
        return None
    subject = subject_of(rollout, deploys_of(store, agent), group)
    key = comparison_key(agent, subject) if subject else ""
    kept = document(store, COMPARISON, key)
    read_at = store.fetched_at(COMPARISON, key) or store.fetched_at(SETTINGS, agent)
    return ShipStatus(rollout, subject, kept and Comparison.from_json(kept), read_at or 0.0)


def deploys_of(store: Store, agent: str) -> list[Deploy]:
    """Newest first: the last one for each group, and the last that named none."""
    sql = "select body from deploys where agent = ? order by deployed_at desc"
    return [_deploy_of(store.state.parsed(body)) for (body,) in store.state.rows(sql, [agent])]


def save_deploy(store: Store, deploy: Deploy) -> None:
    store.prepare_state()
    group = deploy.fix.group_ids[0] if deploy.fix else ""
    with store.state.transaction() as connection:
        connection.execute(
            "insert or replace into deploys (agent, group_id, deployed_at, body)"
            " values (?, ?, ?, ?)",
            [deploy.agent, group, deploy.deployed_at, json.dumps(asdict(deploy))],
        )


def save_verdict(store: Store, deploy: Deploy, verdict: str) -> None:
    """Never over a deploy that was marked meanwhile."""
    with store.state.transaction() as connection:
        connection.execute(
            "update deploys set body = json_set(body, '$.verdict', ?)"
            " where agent = ? and deployed_at = ?",
            [verdict, deploy.agent, deploy.deployed_at],
        )


def _deploy_of(body: Json) -> Deploy:
    fix, that_day = body["fix"], body["before_that_day"]
    return Deploy(
        body["agent"],
        body["deployed_at"],
        fix and Fix(fix[0], tuple(fix[1])),
        _counts_of(body["before"]),
        None if that_day is None else _counts_of(that_day),
        body["verdict"],
        body["answers"],
        body["answers_that_day"],
    )


def _counts_of(kept: Json) -> dict[str, Count]:
    return {judge: Count(*pair) for judge, pair in kept.items()}
