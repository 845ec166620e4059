"""The line above Cases, and the sync step that keeps it and Today up to date."""

from typing import TYPE_CHECKING

from pinecall_tui import actions
from pinecall_tui.core.keys import key_name
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store import seen
from pinecall_tui.store.today import TODAY, cached_headline, count_waiting_since
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views.lines import Span
from pinecall_tui.views.today.headline import headline_parts, new_cases_words
from pinecall_tui.widgets.bar import Bar, Item

if TYPE_CHECKING:
    from pinecall_tui.actions.today.refresh import TodayKeeper

_STEP = "today"
_STEP_S = 5


class TodaySync:
    """The app has one: `context.shared(TodaySync)`."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        # Made on sync's thread, since its imports are slow.
        self._keeper: TodayKeeper | None = None
        context.feed_listeners.append(self._on_feed_entry)
        context.with_sync(lambda live: live.keep_fresh(_STEP, self._step, _STEP_S, is_bulk=True))

    def _step(self, _: SyncContext) -> bool:
        self._keeper = self._keeper or actions.today.refresh.TodayKeeper(self._context.session)
        return self._keeper.step()

    def _on_feed_entry(self, heard: events.Heard) -> None:
        agent = heard.entry.get("agent")
        if self._keeper and agent and heard.entry.get("type") in ("call.score", "call.summary"):
            self._keeper.note_call(heard.env, agent)

    @property
    def problem(self) -> str | None:
        return self._keeper.problem if self._keeper else None

    def read_again(self) -> None:
        if self._keeper:
            self._keeper.want_all()
            self._context.with_sync(lambda live: live.nudge(_STEP))


class TodayBanner(Bar):
    def __init__(self, context: AppContext) -> None:
        super().__init__(id="today")
        self.context = context
        context.shared(TodaySync)

    def reload(self) -> None:
        store, agent = self.context.store, self.context.session.agent
        headline, since = cached_headline(store), seen.last_looked(store)
        number = count_waiting_since(store, since, agent)
        label, *parts = headline_parts(
            headline,
            agent,
            headline and store.fetched_at(TODAY, headline.env),
            new_cases_words(number, since) if number else "",
        )
        key = key_name("go.today", "0")
        # Those that do not fit go whole, from the right.
        items = [Item((*_lead(label, is_first=not at), part), key) for at, part in enumerate(parts)]
        self.show(items, [Item(((f"  {key} ", "key"), ("opens ", "muted")), key)])


def _lead(label: Span, *, is_first: bool) -> tuple[Span, ...]:
    return ((" ", "plain"), label, (" ", "plain")) if is_first else ((" · ", "muted"),)
