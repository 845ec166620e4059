"""Reading what people's editors save, and writing without leaving half a file."""

import json
import os
from pathlib import Path
from typing import Any

from pinecall_tui.core.errors import Problem

MOST_BYTES = 4 * 1024 * 1024
MOST_DEPTH = 64


def read_text(path: Path, *, errors: str = "strict") -> str:
    """UTF-8, 16 or 32, with or without a BOM; every line ends in a bare newline."""
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if len(raw) > MOST_BYTES:
        raise Problem(f"{path} is over the limit of {MOST_BYTES >> 20} MiB. Split it.")
    try:
        text = raw.decode(json.detect_encoding(raw), errors)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise Problem(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path) -> Any:
    too_deep = Problem(f"{path} nests deeper than the limit of {MOST_DEPTH}. Flatten it.")

    def refuse_constant(name: str) -> None:
        raise Problem(f"{path}: {name} is not a JSON value. Write a number, or put it in quotes.")

    def refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, value in pairs:
            if name in found:
                raise Problem(f'{path}: "{name}" stands twice in one object. Keep one of them.')
            found[name] = value
        return found

    try:
        value = json.loads(
            read_text(path), parse_constant=refuse_constant, object_pairs_hook=refuse_repeats
        )
    except json.JSONDecodeError as error:
        where = f"{path}, line {error.lineno}, column {error.colno}"
        raise Problem(f"{where}: not valid JSON ({error.msg}). Correct it there.") from None
    except ValueError:
        raise Problem(f"{path} holds a number too long to read. Put it in quotes.") from None
    except RecursionError:
        raise too_deep from None
    if _nests_deeper(value, MOST_DEPTH):
        raise too_deep
    return value


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(one, levels - 1) for one in inner)


def json_text(value: object) -> str:
    """JSON as the official CLI writes it: two spaces, accents as they are, a final newline."""
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def write_text(path: Path, text: str, *, mode: int = 0o666) -> None:
    """Write under another name, then rename, so that a reader never meets half of it."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(text.encode(errors="backslashreplace"))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Problem(
            f"{path} cannot be written: {error.strerror}. Check the folder and its free space."
        ) from None


def make_private_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
