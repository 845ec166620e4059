"""Reading what people's editors save, and writing without leaving half a file."""

import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import composed

MOST_BYTES = 4 * 1024 * 1024
MOST_DEPTH = 64
MOST_VALUES = 200_000
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
# Hidden files, and the twins and locks of macOS, Emacs and Office.
_DROPPINGS = (".", "~$")


def read_text(path: Path, *, errors: str = "strict") -> str:
    """UTF-8, 16 or 32, with or without a BOM; every line ends in a bare newline."""
    try:
        with open(path, "rb", opener=_open_without_waiting) as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    if len(raw) > MOST_BYTES:
        limit = f"{MOST_BYTES >> 20} MiB"
        raise Problem(f"{path} is over the limit of {limit}. Check the path, or shorten the file.")
    if not raw and path.is_fifo():
        raise Problem(f"{path} is a pipe that nothing was written to. Name a file.")
    try:
        text = raw.decode(json.detect_encoding(raw), errors)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        encoding = error.encoding.upper()
        raise Problem(f"{path}, line {line}: this is not {encoding}. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _open_without_waiting(name: str, flags: int) -> int:
    """Opening a named pipe waits for a writer, who may never come."""
    if sys.platform == "win32":
        return os.open(name, flags)
    descriptor = os.open(name, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def _unreadable(path: Path, error: OSError) -> Problem:
    if isinstance(error, IsADirectoryError):
        return Problem(f"{path} is a folder, where a file is expected. Move it, or name a file.")
    if is_broken_link(path):
        return Problem(why_broken(path))
    return Problem(f"{path} cannot be read: {error.strerror}. Check the path.")


def is_broken_link(path: Path) -> bool:
    # os.path: it answers False for a folder that we may not enter, where pathlib raises.
    return os.path.islink(path) and not os.path.exists(path)  # noqa: PTH110, PTH114


def why_broken(link: Path) -> str:
    return f"{link} is a broken link to {link.readlink()}. Mend it, or remove it."


def read_json(path: Path) -> Any:
    """Within the limits, and with every text as it was written."""

    def refuse_constant(name: str) -> None:
        raise Problem(f"{path}: {name} is not a JSON value. Write a number, or put it in quotes.")

    if not (text := read_text(path)).strip():
        raise Problem(f"{path} is empty. Write its JSON, or remove the file.")
    try:
        # Objects come as tuples of pairs, so that a repeated name is still there to be seen.
        value = json.loads(text, parse_constant=refuse_constant, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        from pinecall_tui.core.slips import json_slip

        cause = json_slip(text, error.pos) or f"not valid JSON ({error.msg}). Correct it there."
        raise Problem(f"{path}, line {error.lineno}, column {error.colno}: {cause}") from None
    except ValueError:
        raise _too_large(path) from None
    except RecursionError:
        raise too_deep(path) from None
    return _Tidying(path).tidy(value, MOST_DEPTH)


def too_deep(path: Path) -> Problem:
    return Problem(f"{path} nests deeper than the limit of {MOST_DEPTH}. Flatten it.")


def _too_large(path: Path) -> Problem:
    return Problem(f"{path} holds a number over the limit of 1e308. Write a smaller one.")


class _Tidying:
    def __init__(self, path: Path) -> None:
        self._path, self._values = path, 0

    def tidy(self, value: Any, levels: int) -> Any:
        if isinstance(value, str):
            return self._text(value)
        if not isinstance(value, list | tuple):
            if value and abs(value) > 1e308:
                raise _too_large(self._path)
            return value
        if levels == 0:
            raise too_deep(self._path)
        self._values += len(value)
        if self._values > MOST_VALUES:
            raise Problem(f"{self._path} is over the limit of {MOST_VALUES:,} values. Split it.")
        if isinstance(value, list):
            return [self.tidy(one, levels - 1) for one in value]
        found = {}
        for written, inner in value:
            if (name := self._text(written)) in found:
                raise Problem(f'{self._path}: "{name}" stands twice in one object. Keep one.')
            found[name] = self.tidy(inner, levels - 1)
        return found

    def _text(self, text: str) -> str:
        if half := _HALF_A_CHARACTER.search(text):
            escape = f"\\u{ord(half[0]):04x}"
            raise Problem(f"{self._path}: {escape} is half of a character. Delete or complete it.")
        return text


def files_at(path: Path, endings: tuple[str, ...]) -> list[Path]:
    """What a folder holds with such an ending, by name. Anything else is taken as a file."""
    try:
        if not path.is_dir():
            return [path]
        found = (one for one in path.iterdir() if is_listed(one, endings))
        return sorted(found, key=lambda one: composed(one.name))
    except OSError as error:
        raise _unreadable(path, error) from None


def is_listed(path: Path, endings: tuple[str, ...]) -> bool:
    return path.name.lower().endswith(endings) and not path.name.startswith(_DROPPINGS)


def real_path(path: Path) -> Path:
    """`Path.resolve`, less its crash on a link that leads back to itself."""
    return Path(os.path.realpath(path))


def each_once(files: Iterable[Path]) -> list[Path]:
    """As it was first named."""
    by_real_path: dict[Path, Path] = {}
    for file in files:
        by_real_path.setdefault(real_path(file), file)
    return list(by_real_path.values())


def as_on_disk(path: Path) -> Path:
    """A name from macOS may have its accents apart, which looks the same and is another name."""
    spellings = (Path(unicodedata.normalize(form, str(path))) for form in ("NFC", "NFD"))
    return next(filter(os.path.lexists, (path, *spellings)), path)


def json_text(value: object) -> str:
    """JSON as the official CLI writes it: two spaces, accents as they are, a final newline."""
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def write_text(path: Path, text: str, *, mode: int = 0o666) -> None:
    """Write under another name, then rename, so that a reader never meets half of it."""
    path = real_path(path)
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
