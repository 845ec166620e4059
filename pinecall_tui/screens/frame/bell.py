"""The bell: the monitors that have fired, until the user has seen each."""

from collections.abc import Collection

from pinecall_tui import store
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.targets import MonitorTarget
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store import alerts


def open_alert(context: AppContext) -> None:
    if not (monitor_ids := alerts.unseen_monitors(context.store)):
        raise Problem("No monitor has fired since you last looked.")
    wanted = monitor_ids[0]
    for env in context.session.identity.environments:
        monitors = store.monitors.cached_monitors(context.store, env)
        if any(monitor.id == wanted for monitor in monitors):
            context.open(MonitorTarget(wanted, env))
            return
    mark_seen(context, [wanted], also="That monitor was removed, or this key cannot read it now.")


def mark_seen(context: AppContext, monitor_ids: Collection[str], also: str = "") -> None:
    if sentences := alerts.mark_seen(context.store, monitor_ids):
        context.unseen_alerts = len(alerts.unseen_alerts(context.store))
        context.say(" ".join([*sentences, also]).strip(), "warn")
