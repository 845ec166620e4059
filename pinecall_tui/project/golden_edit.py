"""Changing one golden of a file, and nothing else in it."""

import json
import os
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_bytes, read_json, read_text
from pinecall_tui.core.text import Json, composed
from pinecall_tui.project.goldens import GOLDEN, in_todays_form
from pinecall_tui.project.json_edit import rewrite_file
from pinecall_tui.project.named_tests import read_named

_OLDER = ("input", "events")


class ChangedMeanwhile(Problem):
    """Somebody changed it after it was opened, so saving would undo their change."""


@dataclass(frozen=True)
class FileEntry:
    path: Path
    name: str
    # Exactly as the file has it: in an older form, perhaps, or with no name.
    written: Json

    @property
    def golden(self) -> Json:
        """Named and with `turns`, but with its phrases as they were typed."""
        named = {"name": self.name} | deepcopy(self.written) | {"name": self.name}
        return in_todays_form(named, str(self.path))

    def changes_form(self, golden: Json) -> bool:
        """`input` has no place for a turn's steps."""
        is_older = any(field in self.written for field in _OLDER)
        return is_older and any(turn.get("then") for turn in golden.get("turns") or ())


def read_entry(path: Path, name: str) -> FileEntry:
    names = [golden["name"] for golden, _ in read_named(path, GOLDEN)]
    if composed(name) not in names:
        raise Problem(f"{path} has no golden named {name} now. Look at the file.")
    document = read_json(path)
    items = document if isinstance(document, list) else [document]
    return FileEntry(path, composed(name), items[names.index(composed(name))])


def rewrite_entry(entry: FileEntry, golden: Json) -> FileEntry:
    """A change that was made meanwhile to another golden of the file is kept."""
    path = entry.path
    if not os.path.lexists(path):
        raise ChangedMeanwhile(f"{path} was moved or removed after you opened it.")
    raw, text = read_bytes(path), read_text(path)
    names = [named["name"] for named, _ in read_named(path, GOLDEN)]
    document = json.loads(text)
    items = document if isinstance(document, list) else [document]
    at = names.index(entry.name) if entry.name in names else None
    if at is None or items[at] != entry.written:
        raise ChangedMeanwhile(f"{entry.name} was changed in {path} after you opened it.")
    if composed(golden["name"]) in names[:at] + names[at + 1 :]:
        raise Problem(f"The name {golden['name']} is taken in {path}. Choose another name.")
    items[at] = _as_written(entry, golden)
    if read_bytes(path) != raw:
        raise ChangedMeanwhile(f"{path} was changed just now.")
    rewrite_file(path, raw, items if isinstance(document, list) else items[at])
    return FileEntry(path, composed(golden["name"]), items[at])


def _as_written(entry: FileEntry, golden: Json) -> Json:
    written, fields = entry.written, dict(golden)
    if written.get("name") is None and golden["name"] == entry.name:
        fields = {key: value for key, value in fields.items() if key != "name"}
    if not any(field in written for field in _OLDER) or entry.changes_form(golden):
        return fields
    older = _older_turns(golden.get("turns") or [], written)
    return {
        name: inner
        for key, value in fields.items()
        for name, inner in (older if key == "turns" else {key: value}).items()
    }


def _older_turns(turns: list[Json], written: Json) -> Json:
    names_zero = any(event.get("after_turn") == 0 for event in written.get("events") or ())
    older: Json = {"input": [], "events": []}
    for turn in turns:
        if event := turn.get("event"):
            after = len(older["input"])
            older["events"].append(event | ({"after_turn": after} if after or names_zero else {}))
        else:
            older["input"].append(turn["say"])
    return {field: items for field, items in older.items() if items or field in written}
