"""Reading what people's editors save, and writing without leaving half a file."""

import json
import math
import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, composed

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 64
# In a project it contains callers' words, and in the home folder a key.
OWN_FOLDER = ".pinecall"
_LONGEST_SHOWN = 20
# Hidden files, and the metadata and lock files of macOS, Emacs and Office.
_IGNORED_PREFIXES = (".", "~$")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    if len(raw) > MAX_BYTES:
        limit = f"{MAX_BYTES >> 20} MiB"
        raise Problem(f"{path} is over the limit of {limit}. Check the path, or shorten the file.")
    return raw


def read_text(path: Path, *, errors: str = "strict") -> str:
    """UTF-8, 16 or 32, with or without a BOM; every line ends in a bare newline."""
    return decoded(read_bytes(path), path, errors=errors)


def decoded(raw: bytes, path: Path | str, *, errors: str = "strict") -> str:
    """As `read_text`, for what is not a file. `path` names it in the error."""
    try:
        text = raw.decode(json.detect_encoding(raw), errors)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        encoding = error.encoding.upper()
        raise Problem(f"{path}, line {line}: this is not {encoding}. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unreadable(path: Path, error: OSError) -> Problem:
    return Problem(f"{path} cannot be read: {error.strerror}. Check the path.")


def read_json(path: Path) -> Any:
    """Strict JSON with no repeated key, which a request can carry as it is."""

    def refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> Json:
        values: Json = {}
        for key, value in pairs:
            if key in values:
                raise Problem(f'{path}: "{key}" appears twice in one object. Keep one.')
            values[key] = value
        return values

    def finite(written: str) -> float:
        if math.isfinite(number := float(written)):
            return number
        shown = written if len(written) <= _LONGEST_SHOWN else f"{written[:_LONGEST_SHOWN]}…"
        fault = "is too large a number" if written[-1].isdigit() else "is not a number in JSON"
        raise Problem(f"{path}: {shown} {fault}. Write an ordinary number, or put it in quotes.")

    def whole(written: str) -> int:
        finite(written)
        return int(written)

    if not (text := read_text(path)).strip():
        raise Problem(f"{path} is empty. Write its JSON, or remove the file.")
    try:
        document = json.loads(
            text,
            object_pairs_hook=refuse_repeated_keys,
            parse_float=finite,
            parse_int=whole,
            parse_constant=finite,
        )
        # Python reads lone surrogates, which would fail later, when they are sent.
        json.dumps(document, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        found = repr(text[error.pos]) if error.pos < len(text) else "the end of the file"
        raise Problem(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON at {found} "
            f"({error.msg.removesuffix(' at')}). Correct it there."
        ) from None
    except UnicodeEncodeError as error:
        half = f"\\u{ord(error.object[error.start]):04x}"
        raise Problem(
            f"{path}: {half} is only half of a character. Write the whole character, or remove it."
        ) from None
    except RecursionError:
        raise too_deep(path) from None
    if _is_deeper_than(document, MAX_DEPTH):
        raise too_deep(path)
    return document


def _is_deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper_than(child, levels - 1) for child in children)


def too_deep(path: Path) -> Problem:
    return Problem(f"{path} nests deeper than the limit of {MAX_DEPTH}. Flatten it.")


def files_at(path: Path, endings: tuple[str, ...]) -> list[Path]:
    """A folder's files with such an ending, sorted by name. Anything else is taken as a file."""
    try:
        if not path.is_dir():
            return [path]
        found = (file for file in path.iterdir() if is_listed(file, endings))
        return sorted(found, key=lambda file: composed(file.name))
    except OSError as error:
        raise _unreadable(path, error) from None


def is_listed(path: Path, endings: tuple[str, ...]) -> bool:
    return path.name.lower().endswith(endings) and not path.name.startswith(_IGNORED_PREFIXES)


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, but with no crash on a link that leads back to itself."""
    return Path(os.path.realpath(path))


def each_once(files: Iterable[Path]) -> list[Path]:
    """Without duplicates; each file keeps the path by which it was first named."""
    by_real_path: dict[Path, Path] = {}
    for file in files:
        by_real_path.setdefault(real_path(file), file)
    return list(by_real_path.values())


def as_on_disk(path: Path) -> Path:
    """A name from macOS may have decomposed accents: it looks the same, but is another name."""
    spellings = (Path(unicodedata.normalize(form, str(path))) for form in ("NFC", "NFD"))
    return next(filter(os.path.lexists, (path, *spellings)), path)


def json_text(value: object) -> str:
    """JSON as the official CLI writes it: two spaces, accents as they are, a final newline."""
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def write_text(path: Path, text: str, *, mode: int = 0o666) -> None:
    """Write under another name, then rename, so that a reader never sees a partial file."""
    own_folder, path = own_folder_of(path), real_path(path)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if own_folder:
            hide_from_git(own_folder)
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


def own_folder_of(path: Path) -> Path | None:
    return next((folder for folder in path.parents if folder.name == OWN_FOLDER), None)


def hide_from_git(folder: Path) -> None:
    """An ignore file that is there already is the user's. A missing folder is not made."""
    with suppress(OSError), (folder / ".gitignore").open("x", encoding="utf-8") as file:
        file.write("*\n")
