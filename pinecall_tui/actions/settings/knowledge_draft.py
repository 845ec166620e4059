"""Knowledge in the user's editor. The file outlives the editor, and goes when it is saved."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pinecall_tui.actions.session import Session
from pinecall_tui.actions.text_editor import edit_file
from pinecall_tui.core.files import read_text, write_text
from pinecall_tui.core.text import composed
from pinecall_tui.models.settings.knobs import KNOWLEDGE
from pinecall_tui.models.settings.versions import Change, Corner

# An editor that opens a window may return at once, and its user is then still typing.
UNCHANGED = (
    "The knowledge is unchanged. If your editor is still open, save there and edit again. To have "
    "it waited for, add its flag to VISUAL or EDITOR, as in `code --wait`."
)


def knowledge_of(corner: Corner) -> str:
    return composed(str(corner.in_effect.get(KNOWLEDGE) or "")).rstrip()


def _words_in(path: Path, errors: str = "strict") -> str:
    return composed(read_text(path, errors=errors)).rstrip()


@dataclass(frozen=True)
class Draft:
    path: Path

    @classmethod
    def of(cls, session: Session, corner: Corner) -> "Draft":
        name = f"{quote(corner.agent, safe='')}-{corner.name}-knowledge.md"
        return cls(session.store.data_folder / "drafts" / name)

    @property
    def _base_path(self) -> Path:
        return self.path.with_suffix(".base")

    @property
    def text(self) -> str:
        return _words_in(self.path)

    @property
    def base(self) -> str:
        """The knowledge that it was started from."""
        return _words_in(self._base_path) if self._base_path.exists() else ""

    @property
    def has_edits(self) -> bool:
        return self.path.exists() and _words_in(self.path, errors="replace") != self.base

    @property
    def where(self) -> str:
        return f"Your draft is kept in {self.path}, and is offered at the next edit."

    def start(self, corner: Corner) -> None:
        text = knowledge_of(corner)
        for path in (self.path, self._base_path):
            write_text(path, text and text + "\n", mode=0o600)

    def is_behind(self, corner: Corner) -> bool:
        """Whether saving it would replace words that its writer did not start from."""
        return knowledge_of(corner).splitlines() not in (
            self.base.splitlines(),
            self.text.splitlines(),
        )

    def change_to(self, corner: Corner, note: str = "") -> Change:
        """An empty draft takes the knowledge out."""
        return corner.changed({KNOWLEDGE: self.text or None}, note)

    def mark_saved(self, text: str) -> None:
        """The editor may still be open. Whatever it writes from now on is an edit of `text`."""
        write_text(self._base_path, text, mode=0o600)
        if not self.has_edits:
            self.path.unlink(missing_ok=True)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._base_path.unlink(missing_ok=True)

    def edit(self, *, stdout: int | None = None) -> None:
        """Blocks until the editor closes."""
        edit_file(self.path, stdout=stdout)
