"""The draft as JSON, in the user's own editor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pinecall_tui.actions.goldens.draft_file import DraftFile
from pinecall_tui.actions.text_editor import edit_file
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import Json
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.suspend import lend_terminal
from pinecall_tui.views.lines import line, paragraphs
from pinecall_tui.widgets.dialogs import Answer, Dialog


@dataclass(frozen=True)
class OwnEditor:
    context: AppContext
    file: DraftFile
    # Given the changed golden, and what to do once the draft has it.
    change: Callable[[Json, Callable[[], object]], object]

    def begin(self) -> None:
        if not self.file.has_edits:
            self._start_from_draft()
            return
        self._ask(
            "A file is left from last time",
            "It differs from the draft, and may have changes that the draft did not take.",
            Answer("enter", "Open that file", self._edit),
            Answer("x", "Replace it with the draft", self._start_from_draft),
        )

    def _ask(self, title: str, words: str, *answers: Answer) -> None:
        where = (
            f"The file is {self.context.short(self.file.path)}, and "
            f"{key_name('editor.own-editor', 'E')} offers it again."
        )
        lines = paragraphs([line(words)], [line((where, "muted"))])
        self.context.app.push_screen(Dialog(title, lines, answers))

    def _start_from_draft(self) -> None:
        self.file.write()
        self._edit()

    def _edit(self) -> None:
        edit = partial(edit_file, self.file.path)
        failure = lend_terminal(self.context.app, edit, "Use the editor's own keys.")
        if self.file.has_edits and failure:
            self._ask(
                "The draft is unchanged", str(failure), Answer("enter", "Open it again", self._edit)
            )
        elif failure:
            self.file.remove()
            raise failure
        elif self.file.has_edits:
            self._take()
        else:
            # An editor that opens a window may return at once, and its user is then still typing.
            words = "Nothing has changed. If your editor is still open, save the file there first."
            self._ask(
                "The editor has returned", words, Answer("enter", "Read it again", self._take)
            )

    def _take(self) -> None:
        try:
            golden = self.file.read()
        except Problem as problem:
            words = str(problem).replace(str(self.file.path), "The file")
            self._ask("The draft is unchanged", words, Answer("enter", "Correct it", self._edit))
        else:
            self.change(golden, self.file.remove)
