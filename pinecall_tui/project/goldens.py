"""The one reader and writer of golden files. It needs no gateway."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.core.errors import Problem, Problems, sentences_of
from pinecall_tui.core.files import (
    as_on_disk,
    each_once,
    json_text,
    read_bytes,
    read_json,
    read_text,
    write_text,
)
from pinecall_tui.core.text import Json, composed, count
from pinecall_tui.models.goldens.preflight import faults_in_itself
from pinecall_tui.project import shapes
from pinecall_tui.project.json_edit import rewrite_file
from pinecall_tui.project.layout import NOT_GOLDENS
from pinecall_tui.project.named_tests import Kind, read_named, refuse_shared_names
from pinecall_tui.project.spelling import normalize_phrases, with_accents_joined
from pinecall_tui.project.walk import NOT_TESTS, files_below

# In JSON that may be damaged, or in YAML.
_HAS_TURN = re.compile(r"""\b(say["']?\s*:|input["']?\s*:\s*\[)""")
_HAS_CHECK = re.compile(r"""\b(expect|then)["']?\s*:""")
GOLDEN = Kind("golden", "a", '{"turns": [{"say": "Hello"}]}')


class WouldOverwrite(Problem):
    """A file with other contents is there already."""


@dataclass(frozen=True)
class FiledGolden:
    path: Path
    # Named, checked, and in the form that today's gateway takes.
    golden: Json
    # What it asks for that may not be what was meant.
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.golden["name"])


def read_goldens(paths: Iterable[Path]) -> list[FiledGolden]:
    """Of files and folders."""
    files = each_once(file for path in paths for file in golden_files(path))
    filed = [golden for file in files for golden in read_golden_file(file)]
    refuse_shared_names((golden.name, golden.path) for golden in filed)
    return filed


def golden_files(path: Path) -> list[Path]:
    """A file itself, or those in a folder and its subfolders."""
    files = files_below(path, skipped=NOT_TESTS, strict=True)
    return [file for file in files if file == path or _is_golden(file)]


def _is_golden(file: Path) -> bool:
    is_json = file.name.lower().endswith(".json")
    is_other = file.name in NOT_GOLDENS or file.name.endswith(".schema.json")
    return is_json and (not is_other or looks_like_golden(file))


def looks_like_golden(file: Path) -> bool:
    try:
        return has_goldens_shape(read_text(file, errors="replace"))
    except Problem:
        return False


def has_goldens_shape(text: str) -> bool:
    is_spec_or_schema = "workflow:" in text or '"$defs"' in text
    return bool(_HAS_TURN.search(text) and _HAS_CHECK.search(text)) and not is_spec_or_schema


def read_golden_file(path: Path) -> list[FiledGolden]:
    """An error names each bad golden of the file."""
    filed, faults = [], list[str]()
    for golden, where in read_named(path, GOLDEN):
        try:
            filed.append(_checked(path, golden, where))
        except Problem as problem:
            faults += sentences_of(problem)
    if faults:
        raise Problems(faults)
    return filed


def checked_golden(golden: Json, where: str) -> FiledGolden:
    """As it would be read from a file. `where` starts each error."""
    return _checked(Path(), with_accents_joined(deepcopy(golden)), where)


def in_todays_form(golden: Json, where: str) -> Json:
    """With its shape checked, and nothing else about it."""
    if "input" in golden or "events" in golden:
        golden = _from_older_form(golden, where)
    if isinstance(expect := golden.get("expect"), dict) and "replies" in expect:
        raise Problem(
            f"{where}: expect.replies cannot be checked, since the gateway no longer has it. "
            "Write a reply step or expect.says in its place."
        )
    shapes.golden.check_shape(shapes.golden.Golden, golden, where)
    return golden


def _checked(path: Path, golden: Json, where: str) -> FiledGolden:
    golden = in_todays_form(golden, where)
    golden.pop("$schema", None)
    if faults := [f"{where}: {fault.sentence}" for fault in faults_in_itself(golden)]:
        raise Problems(faults)
    warnings = [
        f"{where}: {phrase!r} has a curly quote or an odd space, so the gateway may stop at "
        "this step and skip the later ones. Retype it plainly, or move it to says_any."
        for phrase in normalize_phrases(golden)
    ]
    return FiledGolden(path, golden, tuple(warnings))


def _from_older_form(golden: Json, where: str) -> Json:
    """`input` and `events` become `turns`. An event's `after_turn` counts the lines before it."""
    if "turns" in golden:
        raise Problem(f"{where} has turns beside the older input or events. Keep only turns.")
    older = {name: golden[name] for name in ("input", "events") if name in golden}
    shapes.golden.check_shape(shapes.golden.OlderTurns, older, where)
    inputs = older.get("input", [])
    placed: list[tuple[float, Json]] = [(at + 0.5, {"say": text}) for at, text in enumerate(inputs)]
    for at, event in enumerate(older.get("events", [])):
        if (after := event.pop("after_turn", 0)) > len(inputs):
            raise Problem(
                f"{where}: events[{at}].after_turn is {after}, but input has "
                f"{count(len(inputs), 'line')}. Lower it."
            )
        placed.append((after, {"event": event}))
    turns = [turn for _, turn in sorted(placed, key=lambda pair: pair[0])]
    return dict(
        ("turns", turns) if name in older else (name, value) for name, value in golden.items()
    )


def write_golden(path: Path, golden: Json, *, overwrite: bool) -> bool:
    """False when the file already has this golden. A different file needs `overwrite`.

    In a file of several goldens, the others stay.
    """
    path = as_on_disk(path)
    merged = _among_others(path, golden)
    if os.path.lexists(path):
        with suppress(Problem):
            if read_json(path) == (merged or golden) or read_text(path) == json_text(golden):
                return False
        if not overwrite:
            raise WouldOverwrite(
                f"{path} exists and differs from the case, so it was left as it is. "
                "Add --force to replace it, or --out to write elsewhere."
            )
    if merged:
        rewrite_file(path, read_bytes(path), merged)
    else:
        write_text(path, json_text(golden))
    return True


def _among_others(path: Path, golden: Json) -> list[object] | None:
    """The file's list with this golden in its namesake's place, else last. None for no list."""
    with suppress(Problem):
        if isinstance(items := read_json(path), list) and len(items) > 1:
            names = [named["name"] for named, _ in read_named(path, GOLDEN)]
            name = composed(golden["name"])
            at = names.index(name) if name in names else len(names)
            return [*items[:at], golden, *items[at + 1 :]]
    return None
