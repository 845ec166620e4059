"""A draft as a file for the user's own editor. It stays until what it says has been taken."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.actions.goldens.draft import Draft
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import OWN_FOLDER, json_text, read_json, write_text
from pinecall_tui.core.text import Json
from pinecall_tui.project.goldens import in_todays_form
from pinecall_tui.store import written_files


@dataclass(frozen=True)
class DraftFile:
    draft: Draft
    path: Path

    @classmethod
    def of(cls, session: Session, draft: Draft) -> "DraftFile":
        # In our own folder, erasure removes it even after the user has changed it.
        name = hashlib.sha256(draft.key.encode(errors="replace")).hexdigest()[:12]
        return cls(draft, session.project.root / OWN_FOLDER / "drafts" / f"golden-{name}.json")

    @property
    def has_edits(self) -> bool:
        with suppress(Problem):
            return bool(read_json(self.path) != self.draft.golden)
        return self.path.exists()

    def write(self) -> None:
        text, quotes = json_text(self.draft.golden), self.draft.quotes
        if quotes is None:
            write_text(self.path, text, mode=0o600)
        elif not written_files.write(self.draft.store, self.path, text, quotes):
            raise Problem("Its call has been erased, so no file is made of it.")

    def read(self) -> Json:
        golden = read_json(self.path)
        if not isinstance(golden, dict):
            raise Problem(f"{self.path} must contain one golden, in {{ }}. Correct it.")
        # A new golden is asked for its name when it is saved.
        name = golden.get("name") or self.draft.golden["name"]
        named = {"name": name} | golden | {"name": name or "new"}
        return in_todays_form(named, str(self.path)) | {"name": name}

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
