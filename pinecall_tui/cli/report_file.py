"""Writing a report where the user asked for it."""

from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import write_text
from pinecall_tui.store import written_files
from pinecall_tui.store.files import Store
from pinecall_tui.store.written_files import Quotes

_TEST_SUFFIXES = (".json", ".yaml", ".yml")


def write_report(
    path: Path, text: str, store: Store | None = None, quotes: Quotes | None = None
) -> bool:
    """With the store, it is removed when what it quotes is erased. False if that was just now."""
    # A report takes its file's place, which must never happen to a device or a pipe.
    if path.is_dir() or path.is_char_device() or path.is_block_device() or path.is_fifo():
        raise Problem(f"{path} is not a file, so no report can be written there. Name one.")
    # As in `test --junit goldens/a.json`, where the flag's own path was left out.
    if path.suffix.lower() in _TEST_SUFFIXES and path.exists():
        raise Problem(f"A report would replace {path}. Give the flag an .xml or .md file.")
    if store and quotes and (quotes.calls or quotes.cases):
        return written_files.write(store, path, text, quotes, mode=0o666)
    write_text(path, text)
    return True
