"""Monitors and their metrics, from the gateway to the store, and alerts for new firings."""

import threading
from functools import partial

from pinecall_tui.gateway.monitors import list_monitors
from pinecall_tui.models.monitors import Monitor
from pinecall_tui.store import alerts
from pinecall_tui.store.monitors import MONITORS, cached_monitors
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import unless_refused
from pinecall_tui.sync.series import pull_series
from pinecall_tui.views.monitors import firing_words

# Or a poll that began before a write could land after it, and bring the old list back.
_ONE_AT_A_TIME = threading.Lock()


def _firings(monitors: list[Monitor]) -> dict[str, Monitor]:
    return {f"{monitor.id} {monitor.fired_on}": monitor for monitor in monitors if monitor.fired_on}


def pull_monitors(context: SyncContext, env: str) -> bool:
    with _ONE_AT_A_TIME:
        wires = list_monitors(context.gateway.in_env(env))
        alerts.note_first_firings(context.store, env, _firings(list(map(Monitor.from_wire, wires))))
        return save_document(context.store, MONITORS, env, wires)


def pull_monitors_and_metrics(context: SyncContext, env: str) -> bool:
    has_changed = pull_monitors(context, env)
    for agent in {monitor.rule.agent for monitor in cached_monitors(context.store, env)}:
        has_changed |= unless_refused(partial(pull_series, context, env, agent))
    return has_changed


def alert_new_firings(context: SyncContext, env: str) -> list[str]:
    """A sentence for each cached firing that no instance has told of yet."""
    firings = _firings(cached_monitors(context.store, env))
    sentences = {name: firing_words(monitor, env) for name, monitor in firings.items()}
    return [
        words for name, words in sentences.items() if alerts.add_alert(context.store, name, words)
    ]
