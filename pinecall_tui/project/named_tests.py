"""Files that each contain one named test or a list of them: goldens and extraction cases."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json
from pinecall_tui.core.text import Json, composed
from pinecall_tui.project.spelling import with_accents_joined


@dataclass(frozen=True)
class Kind:
    noun: str
    article: str
    example: str


def read_named(path: Path, kind: Kind) -> Iterator[tuple[Json, str]]:
    """Each test, and its place in words. One with no name takes the file's, numbered in a list."""
    written = with_accents_joined(read_json(path))
    items = written if isinstance(written, list) else [written]
    if not items:
        raise Problem(
            f"{path} contains an empty list. Write one like {kind.example}, or remove it."
        )
    for at, item in enumerate(items, 1):
        number = f" #{at}" if len(items) > 1 else ""
        where = f"{path}, {kind.noun}{number}" if number else str(path)
        if not isinstance(item, dict) or not item:
            raise Problem(
                f"{where} is not {kind.article} {kind.noun}. Write one like {kind.example}."
            )
        name = composed(path.stem) + number if item.get("name") is None else item["name"]
        yield {"name": name} | item | {"name": name}, where


def refuse_shared_names(named: Iterable[tuple[str, Path]]) -> None:
    """The results of two tests of one name could not be told apart."""
    file_of: dict[str, Path] = {}
    for name, file in named:
        if name in file_of:
            raise Problem(f"{file}: the name {name} is taken in {file_of[name]}. Rename one.")
        file_of[name] = file
