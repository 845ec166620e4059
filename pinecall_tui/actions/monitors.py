"""Reading, adding and removing the monitors of the environment in view."""

import contextlib

from pinecall_tui import gateway, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import AtLimit, Problem, Unreachable
from pinecall_tui.core.text import listed, suggestion
from pinecall_tui.models.monitors import Monitor, Rule


class BothKept(Problem):
    """Saving again would make a third."""


def refresh_monitors(session: Session) -> None:

    session.store.prepare()
    sync.monitors.pull_monitors_and_metrics(session.sync_context, session.env)


def add_monitor(session: Session, rule: Rule) -> Monitor:

    rule.check()
    try:
        made = gateway.monitors.create_monitor(session.gateway, rule)
    except AtLimit:
        raise
    except Unreachable as problem:
        raise Problem(f"{problem} It may have been added: look at the list first.") from None
    _refresh_after_write(session)
    return Monitor.from_wire(made)


def replace_monitor(session: Session, monitor: Monitor, rule: Rule) -> Monitor:
    """The gateway cannot edit one. The new one comes first, so that one is always there."""
    if rule == monitor.rule:
        return monitor
    made = add_monitor(session, rule)
    try:
        remove_monitor(session, monitor)
    except Problem as problem:
        raise BothKept(
            f"The changed monitor was added, but the old {monitor.rule.name} may still be there: "
            f"delete it. {problem}"
        ) from None
    return made


def find_monitor(session: Session, wanted: str) -> Monitor:
    """By its id, or by a name that only one has."""

    monitors = [Monitor.from_wire(wire) for wire in gateway.monitors.list_monitors(session.gateway)]
    found = [monitor for monitor in monitors if monitor.id == wanted] or [
        monitor
        for monitor in monitors
        if monitor.rule.name == wanted and monitor.watches(session.agent)
    ]
    if len(found) > 1:
        ids = listed([monitor.id for monitor in found], "or")
        raise Problem(f"Several monitors are named {wanted}. Give its id: {ids}.")
    if not found:
        hint = suggestion(
            wanted, [monitor.rule.name for monitor in monitors if monitor.watches(session.agent)]
        )
        raise Problem(
            f"There is no monitor {wanted} in {session.env}.{hint} See `pinecall-tui monitors`."
        )
    return found[0]


def remove_monitor(session: Session, monitor: Monitor) -> None:

    gateway.monitors.delete_monitor(session.gateway, monitor.id)
    _refresh_after_write(session)


def _refresh_after_write(session: Session) -> None:
    # The write has landed, so a read that fails must not say otherwise.
    with contextlib.suppress(Problem):
        refresh_monitors(session)
