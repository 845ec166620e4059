"""What the rows above and below every screen say."""

import time
from collections.abc import Callable, Iterable

from textual.binding import Binding

from pinecall_tui.models.cases import APPROVED, DISMISSED, PENDING
from pinecall_tui.models.decisions import PAST_TENSE
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.screens.frame.context import Shell
from pinecall_tui.screens.frame.navigation import PLACES
from pinecall_tui.sync import events
from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.bar import Item

# From a binding's id to the key that has it now.
KeyOf = Callable[[str], str | None]
_ROOMY = 100


def where_items(shell: Shell, width: int, key_of: KeyOf) -> list[Item]:
    session = shell.session
    name: list[Span] = [(" pinecall-tui ", "key")] if width >= _ROOMY else []
    org = f"{session.identity.slug} · " if width >= 80 else ""
    scope = f"{org}{session.agent or 'all agents'}"
    spans: tuple[Span, ...] = ((f" {scope} · ", "plain"), (session.env, "muted"))
    if session.env == PRODUCTION:
        # It leads, so that nothing can push it out of sight.
        return [Item(((" PRODUCTION · ", "strong"), (scope, "plain")), key_of("app.scope"))]
    return [Item((*name, *spans), key_of("app.scope"))]


def health_items(shell: Shell, key_of: KeyOf) -> list[Item]:
    unsent = sum(one.is_unsent for one in shell.desk.decisions)
    stopped = len(shell.desk.decisions) - unsent
    items = [Item((("scripted model  ", "warn"),))] if shell.is_demo else []
    is_roomy = shell.app.size.width >= _ROOMY
    if shell.held_agents and (held := shell.held_agents.status_spans(is_named=is_roomy)):
        items.append(Item(held, key_of("app.agent-output")))
    if shell.ringing:
        items.append(Item(((f" 🔔 {shell.ringing}  ", "warn"),), key_of("go.monitors")))
    items.append(Item((_health(shell.status), (" ", "plain"))))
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


def place_items(active: str, width: int, key_of: KeyOf) -> list[Item]:
    is_roomy = sum(len(place.title) + 4 for place in PLACES) + 2 <= width
    items = [Item(((" ", "plain"),))]
    for place in PLACES:
        spans: tuple[Span, ...] = (
            (f" {place.key} {place.title} " if is_roomy else f" {place.key} ", "muted"),
        )
        if place.name == active:
            spans = ((f"[{place.key} {place.title}]", "key"),)
        items.append(Item(spans, key_of(f"go.{place.name}")))
    return items


def message_items(shell: Shell, standing: Span | None) -> list[Item]:
    """The latest word; else what is under way; else why we are not live; else the screen's own."""
    doing: Span | None = (f"◌ {' · '.join(shell.tasks)}…", "accent") if shell.tasks else None
    problem: Span | None = (shell.status.problem, "bad") if shell.status.problem else None
    said = [doing, shell.message] if doing else [shell.message or problem or standing]
    return [Item(((" ", "plain"), span, (" ", "plain"))) for span in said if span]


def tally_items(shell: Shell) -> list[Item]:
    tally = shell.sitting.tally
    words = [
        f"{tally[one]} {PAST_TENSE[one]}" for one in (APPROVED, DISMISSED, PENDING) if tally[one]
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
