"""What was typed and not saved, kept until it is: on disk, so that it outlives the app."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from textual.app import App
from textual.widget import Widget

from pinecall_tui.store import drafts
from pinecall_tui.store.files import Store
from pinecall_tui.store.written_files import Quotes

# By the field's name. Only those that were changed, so that the others follow a colleague's save.
Typed = dict[str, str]
_AUTOSAVE_S = 1

# For secrets, for forms that come before signing in, and for when the disk takes nothing.
_in_memory: WeakKeyDictionary[App[object], dict[str, Typed]] = WeakKeyDictionary()


class FormDraft:
    def __init__(
        self,
        app: App[object],
        key: tuple[str, object],
        quotes: Quotes | None = None,
        *,
        is_secret: bool = False,
    ) -> None:
        """`key` prints the same in every process. The draft is erased with what it `quotes`."""
        context = None if is_secret else getattr(app, "context", None)
        self._store: Store | None = context.store if context else None
        self._key, self._quotes = repr(key), quotes
        self._memory = _in_memory.setdefault(app, {})

    def read(self) -> Typed:
        if self._store is None or self._key in self._memory:
            return self._memory.get(self._key, {})
        return drafts.read_draft(self._store, self._key)

    def keep(self, typed: Typed) -> None:
        if self._store and drafts.keep_draft(self._store, self._key, typed, self._quotes):
            self._memory.pop(self._key, None)
        else:
            self._memory[self._key] = typed

    def autosave(self, dialog: Widget, read_typed: Callable[[], Typed]) -> None:
        """An app that is killed gets no chance to keep it on the way out."""
        kept = read_typed()

        def keep_changes() -> None:
            nonlocal kept
            # Once the dialog is closed, its draft may have been saved and dropped.
            if dialog in dialog.app.screen_stack and (typed := read_typed()) != kept:
                self.keep(kept := typed)

        dialog.set_interval(_AUTOSAVE_S, keep_changes)

    @property
    def kept_words(self) -> str:
        until = " until the app closes" if self._key in self._memory else ""
        return f"What you typed is kept in that form{until}."
