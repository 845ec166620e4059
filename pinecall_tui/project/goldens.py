"""The one reader and writer of golden files. It needs no gateway."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import json_text, read_json, write_text
from pinecall_tui.core.text import Json, count
from pinecall_tui.project.layout import NOT_GOLDENS


class WouldOverwrite(Problem):
    """A file is there already, and says something else."""


@dataclass(frozen=True)
class FiledGolden:
    path: Path
    # Named, checked, and in the form that today's gateway takes.
    golden: Json
    # What an older form asked for that cannot be checked any more.
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.golden["name"])


def read_goldens(paths: Iterable[Path]) -> list[FiledGolden]:
    """Of files and folders. Two of one name are refused: their results could not be told apart."""
    files = {file.resolve(): file for path in paths for file in golden_files(path)}
    by_name: dict[str, FiledGolden] = {}
    for one in (one for file in files.values() for one in read_golden_file(file)):
        if (first := by_name.setdefault(one.name, one)) is not one:
            raise Problem(f"{one.path}: the name {one.name} is taken in {first.path}. Rename one.")
    return list(by_name.values())


def golden_files(path: Path) -> list[Path]:
    """A folder gives its own .json files, by name; anything else is taken as a file."""
    try:
        if not path.is_dir():
            return [path]
        named = (one for one in sorted(path.iterdir()) if one.suffix.lower() == ".json")
        return [one for one in named if one.name not in NOT_GOLDENS and one.name[0] != "."]
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def read_golden_file(path: Path) -> list[FiledGolden]:
    """One golden, or a list. One with no name takes the file's, numbered if there are several."""
    written = read_json(path)
    items = written if isinstance(written, list) else [written]
    if not items:
        raise Problem(f"{path} holds an empty list. Write a golden in it, or remove the file.")
    numbers = [f" #{at}" if len(items) > 1 else "" for at in range(1, len(items) + 1)]
    return [_checked(path, item, number) for item, number in zip(items, numbers, strict=True)]


def _checked(path: Path, written: Any, number: str) -> FiledGolden:
    from pinecall_tui.project.golden_shape import Golden, check_shape

    where = f"{path}, golden{number}" if number else str(path)
    if not isinstance(written, dict) or not written:
        raise Problem(f'{where} is not a golden. Write one like {{"turns": [{{"say": "Hello"}}]}}.')
    golden, warnings = {"name": None} | written, []
    if golden["name"] is None:
        golden["name"] = path.stem + number
    if "input" in golden or "events" in golden:
        golden = _from_older_form(golden, where)
    if isinstance(expect := golden.get("expect"), dict) and "replies" in expect:
        golden["expect"] = {name: value for name, value in expect.items() if name != "replies"}
        warnings.append(
            f"{where}: expect.replies is not checked, since the gateway no longer has it. "
            "Write a reply step in its place."
        )
    check_shape(Golden, golden, where)
    return FiledGolden(path, golden, tuple(warnings))


def _from_older_form(golden: Json, where: str) -> Json:
    """`input` and `events` become `turns`. An event's `after_turn` counts the lines before it."""
    from pinecall_tui.project.golden_shape import OlderTurns, check_shape

    if "turns" in golden:
        raise Problem(f"{where} has turns beside the older input or events. Keep only turns.")
    older = {name: golden[name] for name in ("input", "events") if name in golden}
    check_shape(OlderTurns, older, where)
    said = older.get("input", [])
    placed: list[tuple[float, Json]] = [(at + 0.5, {"say": one}) for at, one in enumerate(said)]
    for at, event in enumerate(older.get("events", [])):
        if (after := event.pop("after_turn", 0)) > len(said):
            raise Problem(
                f"{where}: events[{at}].after_turn is {after}, but input has "
                f"{count(len(said), 'line')}. Lower it."
            )
        placed.append((after, {"event": event}))
    turns = [turn for _, turn in sorted(placed, key=lambda one: one[0])]
    return {name: value for name, value in golden.items() if name not in older} | {"turns": turns}


def write_golden(path: Path, golden: Json, *, overwrite: bool) -> bool:
    """False when the file says the same already. One that says anything else is someone's work."""
    if os.path.lexists(path):
        with suppress(Problem):
            if read_json(path) == golden:
                return False
        if not overwrite:
            raise WouldOverwrite(
                f"{path} exists and differs from the case, so it was left as it is. "
                "Add --force to replace it, or --out to write elsewhere."
            )
    write_text(path, json_text(golden))
    return True
