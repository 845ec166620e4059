"""What the Memory screen has read from the gateway. It stays in memory, and is never stored."""

from collections.abc import Callable
from typing import TypeVar

from pinecall_tui.actions.agents.first_run import explain_refusal
from pinecall_tui.actions.memory import facts as memory
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.memory.facts import ContactPage, Fact
from pinecall_tui.screens.frame.context import AppContext, catching, in_thread

T = TypeVar("T")


class MemoryReader:
    """One search in one scope. Another gets a new reader, so a late reply lands out of sight."""

    def __init__(
        self, context: AppContext, session: Session, words: str, changed: Callable[[], object]
    ) -> None:
        self.session = session
        self._context, self.words, self._changed = context, words, changed
        self.texts: dict[str, list[str]] = {}
        self.histories: dict[str, list[Fact]] = {}
        # By contact; None is the key of the contact list.
        self.problems: dict[str | None, str] = {}
        self.is_listed = False
        self.next: str | None = None
        self._pending: set[str | None] = set()

    def read_page(self) -> None:
        def keep(page: ContactPage) -> None:
            for contact, texts in page.texts_by_contact.items():
                self.texts.setdefault(contact, []).extend(texts)
            self.is_listed, self.next = True, page.next

        if self.next or not self.is_listed:
            self._request(
                None, lambda: memory.browse_contacts(self.session, self.words, self.next), keep
            )

    def read_contact(self, contact: str) -> None:
        def keep(facts: list[Fact]) -> None:
            self.histories[contact] = facts

        def read() -> list[Fact]:
            return list(map(Fact.from_wire, memory.read_history(self.session, contact)))

        if contact not in self.histories:
            self._request(contact, read, keep)

    def current_texts(self, contact: str) -> list[str]:
        """Those that the search found, less any that have ended since; else all that were read."""
        listed = self.texts.get(contact, [])
        if (facts := self.histories.get(contact)) is None:
            return listed
        current = [fact.text for fact in facts if fact.is_current]
        return [text for text in listed if text in current] if listed else current

    def _request(
        self, subject: str | None, read: Callable[[], T], keep: Callable[[T], None]
    ) -> None:
        if subject in self._pending or subject in self.problems:
            return

        def answered(result: T) -> None:
            self._pending.discard(subject)
            keep(result)
            self._changed()

        def failed(problem: Problem) -> None:
            self._pending.discard(subject)
            self.problems[subject] = explain_refusal(self.session, problem)
            self._changed()

        self._pending.add(subject)
        in_thread(self._context.app, read, answered, catching(Problem, failed))
