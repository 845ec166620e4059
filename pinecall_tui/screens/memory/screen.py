"""Contacts and their facts. Alone among the screens, it asks the gateway and keeps nothing."""

from textual.app import ComposeResult
from textual.timer import Timer

from pinecall_tui import sync
from pinecall_tui.actions.memory import facts as memory
from pinecall_tui.actions.memory.forget import forget_contact
from pinecall_tui.actions.settings import edit
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import count, one_line
from pinecall_tui.models.calls.call_lists import CallFilter
from pinecall_tui.models.memory.contacts import calls_by_contact
from pinecall_tui.models.memory.facts import Fact, Forgetting
from pinecall_tui.models.settings.versions import CORNERS
from pinecall_tui.screens.agents import picker
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.memory.reader import MemoryReader
from pinecall_tui.store.call_lists import nearest_list
from pinecall_tui.store.settings import cached_settings
from pinecall_tui.sync import events
from pinecall_tui.views.lines import Line, Span, line, paragraphs
from pinecall_tui.views.memory.contacts import LEGEND, ContactRow, call_lines, contact_columns
from pinecall_tui.views.memory.facts import (
    contact_lines,
    forgotten_words,
    remaining_lines,
    tally_words,
)
from pinecall_tui.widgets.dialogs import Answer, Dialog, Picker
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table

# Every read is audited, so nothing is asked until the cursor or the typing has paused this long.
REST_S = 0.35
_NEXT_PAGE_WITHIN = 10
_OFFLINE = "Memory needs the gateway: its facts are personal, and are never saved on this machine."


class MemoryScreen(Frame):
    BINDINGS = [
        bind("memory.end-fact", "x,d", "End one of the contact's facts", footer="end a fact"),
        bind("memory.forget", "X,D", "Erase all about the contact", footer="forget contact"),
        bind("memory.policy", "e,s", "Edit the memory policy, in Settings", footer="edit policy"),
        bind("memory.read-again", "r", "Read from the gateway again", footer="refresh"),
        bind("memory.copy", "y", "Copy the contact"),
    ]
    SEARCH_HINT = "words of a fact, or a contact"
    LEGEND = LEGEND
    WATCHES = True

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.rows: Table[ContactRow] = Table(
            self._moved, self._opened, id="contacts", classes="list"
        )
        self.page = Page(id="facts", classes="detail")
        self.reader = MemoryReader(context, self.session_in_view, "", self.reload)
        self._rest: Timer | None = None
        self._was_offline = False
        self._policy_agent: str | None = None
        self._policy_words: Span | None = None

    def compose_panes(self) -> ComposeResult:
        yield self.rows
        yield self.page

    @property
    def contact(self) -> str | None:
        return row.contact if (row := self.rows.selected) else None

    @property
    def facts(self) -> list[Fact] | None:
        """None until the contact under the cursor has been read."""
        return self.reader.histories.get(self.contact or "")

    def _why_closed(self) -> str | None:
        is_offline = self.context.status.state == events.OFFLINE
        return memory.why_not_open(self.reader.session) or (_OFFLINE if is_offline else None)

    def _start_over(self) -> None:
        self.reader = MemoryReader(
            self.context, self.session_in_view, self.search_text.strip(), self.reload
        )
        self.rows.cursor = 0

    def scope_changed(self) -> None:
        self._start_over()

    def searched(self) -> None:
        if self.search_text.strip() != self.reader.words:
            self._start_over()
            self._moved()
            self.reload()

    def on_screen_suspend(self) -> None:
        if self.app.current_mode != "memory":
            self._start_over()

    def _moved(self) -> None:
        if self._rest:
            self._rest.stop()
        self._rest = self.set_timer(REST_S, self._rested)
        self._preview()
        self.paint_bars()

    def _rested(self) -> None:
        self._rest = None
        self.reload()

    def _opened(self) -> None:
        if self.contact and self.facts is None and not self._why_closed():
            self.reader.problems.pop(self.contact, None)
            self.reader.read_contact(self.contact)
        else:
            self.set_focus(self.page)

    def reload(self) -> None:
        is_offline = self.context.status.state == events.OFFLINE
        if self._was_offline and not is_offline:
            self._start_over()
        self._was_offline = is_offline
        self._list()
        self._preview()
        self._follow_policy()
        self.paint_bars()
        if self._rest is None and self.is_active and not self._why_closed():
            self._read_what_is_in_view()

    def _read_what_is_in_view(self) -> None:
        if self.rows.cursor + _NEXT_PAGE_WITHIN >= len(self.reader.texts):
            self.reader.read_page()
        # A contact with no listed fact, or half a typed number, is looked up only on Enter.
        if self.contact and self.contact in self.reader.texts:
            self.reader.read_contact(self.contact)

    def _contact_rows(self) -> list[ContactRow]:
        """Those with a current fact, then the other callers of the cached calls."""
        reader, typed = self.reader, self.reader.words
        if memory.why_not_open(reader.session):
            return []
        cached = nearest_list(self.context.store, CallFilter(self.env_in_view, self.session.agent))
        calls = calls_by_contact(cached[0].rows if cached else ())
        is_offline = bool(self._why_closed())
        notes = dict.fromkeys([] if is_offline else reader.texts, "no current fact")
        # Not sooner, or the cursor would rest on a caller that the gateway's list pushes down.
        if is_offline or reader.is_listed:
            is_whole = not (is_offline or reader.next or typed)
            for contact in calls:
                if typed in contact and not memory.why_not_sent(contact):
                    notes.setdefault(contact, "no current fact" if is_whole else "not read yet")
        # A contact with no current fact is in no list, and can only be asked for by name.
        if reader.is_listed and not (is_offline or memory.why_not_sent(typed)):
            notes.setdefault(typed, "⏎ look up as a contact")
        notes |= {
            contact: "no current fact"
            for contact in reader.histories
            if contact in notes and not is_offline
        }
        return [
            ContactRow(
                contact,
                [] if is_offline else reader.current_texts(contact),
                calls.get(contact, ()),
                note,
            )
            for contact, note in notes.items()
        ]

    def _list(self) -> None:
        reader, rows = self.reader, self._contact_rows()
        columns = contact_columns(with_calls=any(row.calls for row in rows))
        self.rows.show_rows(rows, columns, lambda row: row.contact, empty=self._why_empty())
        known = sum(bool(row.calls) or row.contact in reader.texts for row in rows)
        self.rows.set_title(f"Contacts {known}{'+' * bool(reader.next)}" if rows else "Contacts")
        is_cut_short = rows and None in reader.problems
        caption: Span = ("the rest could not be read: refresh", "warn")
        self.rows.set_caption(caption if is_cut_short else ("reads are audited", "muted"))

    def _why_empty(self) -> list[Line]:
        if reason := self._why_closed() or self.reader.problems.get(None):
            return [line(("Memory cannot be read.", "strong")), line(reason)]
        if not self.reader.is_listed:
            return [line(("Asking the gateway…", "muted"))]
        if self.reader.words:
            return [line(("Nothing matches.", "strong"))]
        return [
            line((f"Nothing is remembered in {self.env_in_view}.", "strong")),
            line(("Facts come from calls with a contact, as the memory policy allows.", "muted")),
            line(
                (self.context.key_of("app.scope"), "key"),
                (" switches the agent or the environment.", "muted"),
            ),
        ]

    def _preview(self) -> None:
        contact, facts = self.contact, self.facts
        self.page.set_title(one_line(contact or ""))
        self.page.set_caption((tally_words(facts) if facts else "", "muted"))
        if contact is None:
            lines = []
        elif reason := self._why_closed():
            lines = [line((reason, "warn"))]
        elif facts is not None:
            lines = contact_lines(contact, facts)
        elif problem := self.reader.problems.get(contact):
            lines = [line((problem, "warn"))]
        elif contact in self.reader.texts:
            lines = [line(("Asking the gateway…", "muted"))]
        else:
            lines = [
                line(
                    (
                        (f"Press {key_name('list.open', 'enter')} to look this up as a contact."),
                        "muted",
                    )
                )
            ]
        calls = row.calls if (row := self.rows.selected) else ()
        self.page.show(paragraphs(lines, call_lines(calls)), contact)

    def _follow_policy(self) -> None:
        agent = picker.chosen_agent(self.context)
        if agent is None or edit.why_not_read(self.session):
            self._policy_words = None
            return
        if agent != self._policy_agent:
            self._policy_agent = agent
            self.context.keep_fresh(
                "the memory policy",
                lambda sync_context: sync.settings.pull_settings(sync_context, agent),
            )
        read = cached_settings(self.context.store, agent)
        if read is None:
            self._policy_words = None
            return
        policy = read.in_effect(edit.corner_meant(self.reader.session)).get("memory") or {}
        kept, never = (", ".join(policy.get(name) or ()) for name in ("remember", "forget"))
        words = f"{agent} remembers {kept or 'nothing'}" + f" · never {never}" * bool(never)
        self._policy_words = (one_line(words), "muted")

    def default_message(self) -> Span | None:
        return self._policy_words

    def why_not(self, action: str) -> str | None:
        if action == "policy":
            return edit.why_not_read(self.session)
        if action not in ("end_fact", "forget", "copy", "read_again"):
            return None
        if (reason := self._why_closed()) or action == "read_again":
            return reason
        if self.contact is None:
            return "There is no contact here."
        return None if action == "copy" else self._why_not_erase(action)

    def _why_not_erase(self, action: str) -> str | None:
        if self.facts is None:
            return "This contact has not been read yet."
        if action == "end_fact" and not any(fact.is_current for fact in self.facts):
            return "This contact has no current fact."
        return None if self.facts else "Nothing is remembered about this contact."

    def action_forget(self) -> None:
        contact, reader = self.contact or "", self.reader

        def forgotten(done: Forgetting) -> None:
            reader.histories[contact] = []
            self.reload()
            self.context.say(forgotten_words(contact, done), "good")
            if remaining := remaining_lines(done):
                self.app.push_screen(Dialog("What remains", remaining, []))

        def forget() -> None:
            doing = f"Forgetting {one_line(contact)}"
            self.context.work(doing, lambda: forget_contact(reader.session, contact), forgotten)

        lines = [
            line(memory.forget_question(reader.session, contact)),
            line(
                (
                    f"{count(len(self.facts or ()), 'fact')} will be erased. There is no undo.",
                    "warn",
                )
            ),
        ]
        self.app.push_screen(Dialog(f"Forget {contact}", lines, [Answer("y", "Forget", forget)]))

    def action_end_fact(self) -> None:
        contact, reader = self.contact or "", self.reader

        def ended(_: None) -> None:
            reader.histories.pop(contact, None)
            reader.read_contact(contact)
            self.context.say("The fact has ended. It stays in the history.", "good")

        def end(fact: Fact) -> None:
            self.context.work("Ending a fact", lambda: memory.end_fact(reader.session, fact), ended)

        options: list[tuple[Fact, list[Span]]] = [
            (fact, [(one_line(fact.text), "plain")]) for fact in self.facts or () if fact.is_current
        ]
        lines = [line(f"No agent in {reader.session.env} will recall it again. There is no undo.")]
        title = f"End a fact about {contact}"
        self.app.push_screen(Picker(title, options, end, lines=lines, verb="End it"))

    def action_policy(self) -> None:
        corner = edit.corner_meant(self.reader.session)
        settings = self.context.go("settings")
        settings.follow_scope()
        settings.show_tab(CORNERS.index(corner))
        settings.set_search("memory")

    def action_read_again(self) -> None:
        self._start_over()
        self.reload()

    def action_copy(self) -> None:
        self.context.copy(self.contact or "", "the contact")
