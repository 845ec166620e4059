"""What the rows above and below every screen say."""

import time
from collections.abc import Callable, Iterable

from textual.binding import Binding

from pinecall_tui.core.keys import key_name
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.cases.decisions import PAST_TENSE
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS, SHORT_TITLES, MainScreen
from pinecall_tui.sync import events
from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.bar import Item
from pinecall_tui.widgets.paint import cells_of

# From a binding's id to the key that has it now.
KeyOf = Callable[[str], str | None]
_ROOMY = 100


def where_items(
    context: AppContext, env: str, width: int, key_of: KeyOf, *, is_both: bool
) -> list[Item]:
    session = context.session
    name: list[Span] = [(" pinecall-tui ", "key")] if width >= _ROOMY else []
    org = f"{session.identity.slug} · " if width >= 80 else ""
    scope = f"{org}{session.agent or 'all agents'}"
    spans: tuple[Span, ...] = (*name, (f" {scope}", "plain"))
    if env == PRODUCTION:
        # It leads, so that nothing can push it out of sight.
        spans = ((" PRODUCTION · ", "strong"), (scope, "plain"))
    elif not is_both:
        spans += ((" · ", "plain"), (env, "muted"))
    if is_both:
        spans += ((" · ", "plain"), ("both environments", "muted"))
    return [Item(spans, key_of("app.scope"))]


def health_items(context: AppContext, key_of: KeyOf) -> list[Item]:
    decisions, labels = context.inbox.decisions, context.pending_labels
    unsent = sum(decision.is_unsent for decision in decisions)
    unsent += sum(label.is_unsent for label in labels)
    stopped = len(decisions) + len(labels) - unsent
    items = [Item((("scripted model  ", "warn"),))] if context.is_demo else []
    is_roomy = context.app.size.width >= _ROOMY
    pool = context.background.opened_pool
    if pool and (spans := context.factory.agent_status(pool, is_named=is_roomy)):
        items.append(Item(spans, key_of("app.agent-output")))
    if context.unseen_alerts:
        items.append(Item(((f" 🔔 {context.unseen_alerts}  ", "warn"),), key_of("app.alert")))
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


def screen_items(active: str, width: int, beside: list[Item], key_of: KeyOf) -> list[Item]:
    """Names are shortened, and then dropped from the right, until the row fits."""
    room = width - sum(cells_of(item.spans) for item in beside)
    titles = {main.name: main.title for main in MAIN_SCREENS}
    cuts = [*SHORT_TITLES.items(), *((name, "") for name in reversed(titles))]

    def items(gap: str) -> list[Item]:
        return [
            Item(_screen_spans(main, titles[main.name], active, gap), key_of(f"go.{main.name}"))
            for main in MAIN_SCREENS
        ]

    def fits(row: list[Item]) -> bool:
        return sum(cells_of(item.spans) for item in row) <= room

    if fits(spaced := items(" ")):
        return spaced
    while not fits(row := items("")) and cuts:
        titles.update([cuts.pop(0)])
    return row


def _screen_spans(main: MainScreen, title: str, active: str, gap: str) -> tuple[Span, ...]:
    key = key_name(f"go.{main.name}", main.key)
    if main.name == active:
        return ((" ", "plain"), (f"[{key} {main.title}]", "key"), (gap, "plain"))
    return ((f" {key}", "accent"), (f" {title}".rstrip() + gap, "muted"))


def way_back_item(place: str, key_of: KeyOf) -> Item:
    key = key_name("app.back", "esc")
    return Item(((f" {key} ", "key"), (f"back to {place}", "muted")), key_of("app.back"))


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
