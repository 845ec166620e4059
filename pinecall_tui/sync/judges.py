"""Judges and their calibration, from the gateway to the store. An agent of None is the org."""

import threading
from functools import partial

from pinecall_tui.gateway.judges import list_judges, read_calibration
from pinecall_tui.models.wire.judges import JudgeRow
from pinecall_tui.store.calibration import CALIBRATION, calibration_key
from pinecall_tui.store.documents import documents
from pinecall_tui.store.judges import JUDGES
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import unless_refused

# Or a poll that began before a write could land after it, and bring the old list back.
_ONE_AT_A_TIME = threading.RLock()


def pull_judges(context: SyncContext, agent: str | None, env: str) -> bool:
    has_changed = _pull_list(context, agent, env)
    return unless_refused(partial(pull_calibration, context, agent, env)) or has_changed


def pull_calibration(context: SyncContext, agent: str | None, env: str) -> bool:
    calibration = read_calibration(context.gateway.in_env(env), agent)
    return save_document(context.store, CALIBRATION, calibration_key(agent, env), calibration)


def pull_agents_lists(context: SyncContext, env: str) -> None:
    """Each agent's list contains the org's judges too, so a write to the org dates them all."""
    for agent in filter(None, documents(context.store, JUDGES)):
        unless_refused(partial(_pull_list, context, agent, env))


def record_judges(context: SyncContext, agent: str | None, wires: list[JudgeRow]) -> bool:
    with _ONE_AT_A_TIME:
        return save_document(context.store, JUDGES, agent or "", wires)


def _pull_list(context: SyncContext, agent: str | None, env: str) -> bool:
    with _ONE_AT_A_TIME:
        return record_judges(context, agent, list_judges(context.gateway.in_env(env), agent))
