"""What the rows above and below every screen say."""

import time
from collections.abc import Callable, Iterable

from textual.binding import Binding

from pinecall_tui.models.cases import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.decisions import PAST_TENSE
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from pinecall_tui.sync import events
from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.bar import Item

# From a binding's id to the key that has it now.
KeyOf = Callable[[str], str | None]
_ROOMY = 100


def where_items(context: AppContext, width: int, key_of: KeyOf) -> list[Item]:
    session = context.session
    name: list[Span] = [(" pinecall-tui ", "key")] if width >= _ROOMY else []
    org = f"{session.identity.slug} · " if width >= 80 else ""
    scope = f"{org}{session.agent or 'all agents'}"
    spans: tuple[Span, ...] = ((f" {scope} · ", "plain"), (session.env, "muted"))
    if session.env == PRODUCTION:
        # It leads, so that nothing can push it out of sight.
        return [Item(((" PRODUCTION · ", "strong"), (scope, "plain")), key_of("app.scope"))]
    return [Item((*name, *spans), key_of("app.scope"))]


def health_items(context: AppContext, key_of: KeyOf) -> list[Item]:
    unsent = sum(decision.is_unsent for decision in context.inbox.decisions)
    stopped = len(context.inbox.decisions) - unsent
    items = [Item((("scripted model  ", "warn"),))] if context.is_demo else []
    is_roomy = context.app.size.width >= _ROOMY
    pool = context.background.opened_pool
    if pool and (spans := context.factory.agent_status(pool, is_named=is_roomy)):
        items.append(Item(spans, key_of("app.agent-output")))
    if context.unseen_alerts:
        items.append(Item(((f" 🔔 {context.unseen_alerts}  ", "warn"),), key_of("go.monitors")))
    items.append(Item((_health(context.status), (" ", "plain"))))
    if unsent:
        items.append(Item(((f" {unsent} unsent ", "warn"),), key_of("app.outbox")))
    if stopped:
        items.append(Item(((f" ! {stopped} not applied ", "bad"),), key_of("app.outbox")))
    return items


def _health(status: events.Status) -> Span:
    if status.state == events.LIVE:
        return ("● live", "good")
    if status.state == events.SYNCING:
        return ("◌ syncing", "muted")
    if status.state == events.OFFLINE and status.since:
        is_today = time.localtime(status.since)[:3] == time.localtime()[:3]
        since = time.strftime("%H:%M" if is_today else "%d %b %H:%M", time.localtime(status.since))
        return (f"○ offline since {since}", "bad")
    return (f"○ {status.state}", "bad")


def screen_items(active: str, width: int, key_of: KeyOf) -> list[Item]:
    is_roomy = sum(len(main.title) + 4 for main in MAIN_SCREENS) + 2 <= width
    items = [Item(((" ", "plain"),))]
    for main in MAIN_SCREENS:
        spans: tuple[Span, ...] = (
            (f" {main.key} {main.title} " if is_roomy else f" {main.key} ", "muted"),
        )
        if main.name == active:
            spans = ((f"[{main.key} {main.title}]", "key"),)
        items.append(Item(spans, key_of(f"go.{main.name}")))
    return items


def message_items(context: AppContext, default: Span | None) -> list[Item]:
    """Work in progress and the latest message; else why sync is not live; else `default`."""
    doing: Span | None = (f"◌ {' · '.join(context.tasks)}…", "accent") if context.tasks else None
    problem: Span | None = (context.status.problem, "bad") if context.status.problem else None
    spans = [doing, context.message] if doing else [context.message or problem or default]
    return [Item(((" ", "plain"), span, (" ", "plain"))) for span in spans if span]


def tally_items(context: AppContext) -> list[Item]:
    tally = context.decision_queue.tally
    words = [
        f"{tally[status]} {PAST_TENSE[status]}"
        for status in (APPROVED, DISMISSED, PENDING)
        if tally[status]
    ]
    return [Item(((" · ".join(words) + " ", "muted"),))] if words else []


def footer_items(bindings: Iterable[tuple[Binding, str, bool]]) -> list[Item]:
    """Each with its key as it is displayed, and whether it can be used now."""
    return [
        Item(
            (
                (f" {key} ", "key" if can else "muted"),
                (f"{binding.description} ", "plain" if can else "muted"),
            ),
            binding.key,
        )
        for binding, key, can in bindings
    ]
