"""What we need to know of a file's content, on disk or in a commit. Each is read only once."""

import hashlib
import io
import os
import re
import stat
import time
import tokenize
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from pinecall_tui.core.text import REPORT_MARK
from pinecall_tui.project.git import Blob, Repository
from pinecall_tui.project.goldens import has_goldens_shape
from pinecall_tui.project.sources import is_program

_MAX_TEXT_BYTES = 1 << 20
_MOST_REMEMBERED = 50_000
# Most files are the same on both sides.
_MOST_TOKENIZED = 2_000
# A file this young may be saved again within one tick of the file system's clock.
_SETTLED_NS = 2 * 10**9
_CONFIGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")
_TEMPLATES = (".jinja", ".j2")
# These name a README or a build's folder, which says nothing of what the agent reads.
_LISTS_OF_PACKAGES = re.compile(r"package\.json|pyproject\.toml|setup\.(py|cfg)|.*-lock\.\w+")
_BETWEEN_NAMES = re.compile(r"""["'`/\\\n=:,]""")
_IMPORT = re.compile(r"^\s*(?:from\s+[\w.]+\s+import\s+(?:\([^)]*|.*)|import\s.*)", re.MULTILINE)
_FULL_PATH = re.compile(r"""["'`=]\s*(/[^"'`\n]+)""")
_SPEC = re.compile(r"^workflow:", re.MULTILINE)
_GOLDENS_KEY = re.compile(r'"(turns|input)"\s*:')
_JUNIT_ROOT = '<testsuites name="pinecall-tui"'
_MAX_NAME_CHARS = 100


@dataclass(frozen=True)
class Content:
    id: str
    # Where it leads, if it is a link.
    link: str | None = None
    # What it may import or open: `prompt.txt`, `prompt`, and `.txt` for a pattern like `*.txt`.
    names: frozenset[str] = field(default=frozenset(), repr=False)
    full_paths: frozenset[str] = frozenset()
    # A golden, a spec or a report of ours, wherever it lies.
    is_about_tests: bool = False
    # Only of a package.json.
    text: str = field(default="", repr=False)
    # Only of Python: the same whatever its comments and spacing.
    tokens_id: str = ""


_remembered: dict[object, Content] = {}


def of_blobs(blobs: Mapping[str, Blob]) -> dict[str, Content]:
    found: dict[str, Content] = {}
    unread: dict[Repository, list[str]] = {}
    for path, blob in blobs.items():
        if known := _remembered.get((path, blob)):
            found[path] = known
        elif blob.is_link or _is_read(path, blob.size):
            unread.setdefault(blob.repository, []).append(path)
        else:
            found[path] = Content(blob.id)
    for repository, paths in unread.items():
        raws = repository.read_blobs([blobs[path].id for path in paths])
        for path, raw in zip(paths, raws, strict=True):
            blob = blobs[path]
            found[path] = _link(os.fsdecode(raw)) if blob.is_link else _parse(path, blob.id, raw)
            _remember((path, blob), found[path])
    return found


def of_files(top: Path, paths: Iterable[str], repository: Repository | None) -> dict[str, Content]:
    """Less those that are gone or locked. With a repository, ids compare with its commits'."""
    found: dict[str, Content] = {}
    keys: dict[str, object] = {}
    settled = time.time_ns() - _SETTLED_NS
    for path in paths:
        with suppress(OSError):
            status = (file := top / path).lstat()
            key = (file, repository, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            if known := _remembered.get(key):
                found[path] = known
            elif stat.S_ISLNK(status.st_mode):
                found[path] = _link(str(file.readlink()))
            elif stat.S_ISREG(status.st_mode):
                found[path] = _read(file, status.st_size)
                keys[path] = key if status.st_ctime_ns < settled else None
    if repository:
        for path, blob_id in zip(keys, repository.ids_of(list(keys)), strict=True):
            found[path] = replace(found[path], id=blob_id)
    for path, settled_key in keys.items():
        if settled_key:
            _remember(settled_key, found[path])
    return found


def as_module(name: str) -> str:
    """Among a file's `names` only if Python imports it: the string "app" does not reach app.py."""
    return f"import:{name}"


def is_dotenv(name: str) -> bool:
    return name.startswith(".env")


def _remember(key: object, content: Content) -> None:
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    _remembered[key] = content


def _link(target: str) -> Content:
    return Content(f"link to {target}", target)


def _read(file: Path, size: int) -> Content:
    """Its id is the one that git would give, so `git init` changes nothing."""
    digest = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    with file.open("rb") as opened:
        digest.update(raw := opened.read(_MAX_TEXT_BYTES))
        while more := opened.read(_MAX_TEXT_BYTES):
            digest.update(more)
    if not _is_read(file.name, size):
        return Content(digest.hexdigest())
    return _parse(file.name, digest.hexdigest(), raw)


def _is_read(path: str, size: int) -> bool:
    file = PurePosixPath(path)
    is_text = file.suffix.lower() in ("", ".md", ".xml", *_CONFIGS, *_TEMPLATES)
    return size <= _MAX_TEXT_BYTES and (is_text or is_program(file) or is_dotenv(file.name))


def _parse(path: str, content_id: str, raw: bytes) -> Content:
    file, text = PurePosixPath(path), raw.decode("utf-8-sig", errors="replace")
    suffix = file.suffix.lower()
    if _LISTS_OF_PACKAGES.fullmatch(file.name):
        return Content(content_id, text=text if file.name == "package.json" else "")
    if (
        text.rstrip().endswith(REPORT_MARK)
        or (suffix == ".xml" and _JUNIT_ROOT in text)
        or (suffix == ".json" and _GOLDENS_KEY.search(text) and has_goldens_shape(text))
        or (suffix in (".yaml", ".yml") and _SPEC.search(text))
    ):
        return Content(content_id, is_about_tests=True)
    if not (is_program(file) or is_dotenv(file.name) or suffix in (*_CONFIGS, *_TEMPLATES)):
        return Content(content_id)
    full_paths = frozenset(found.strip() for found in _FULL_PATH.findall(text))
    tokens_id = _tokens_id(raw) if suffix == ".py" else ""
    return Content(content_id, names=_names_in(text), full_paths=full_paths, tokens_id=tokens_id)


@lru_cache(maxsize=_MOST_TOKENIZED)
def _tokens_id(source: bytes) -> str:
    """So that a comment does not start a proof afresh. In other languages one may be the prompt."""
    lines = io.BytesIO(source.replace(b"\r\n", b"\n"))
    try:
        words = [
            "\n" if token.type == tokenize.NEWLINE else token.string
            for token in tokenize.tokenize(lines.readline)
            if token.type not in (tokenize.COMMENT, tokenize.NL)
        ]
    except (tokenize.TokenError, SyntaxError, ValueError):
        return ""
    return hashlib.sha256(repr(words).encode()).hexdigest()


def _names_in(text: str) -> frozenset[str]:
    """Whole strings, parts of paths and imports. A word in a prompt's sentence is none of them."""
    pieces = {piece.strip() for piece in _BETWEEN_NAMES.split(text)}
    names = {piece for piece in pieces if 0 < len(piece) <= _MAX_NAME_CHARS}
    for name in list(names):
        stem, dot, suffix = name.rpartition(".")
        if dot and suffix.isalnum():
            names.add(f".{suffix}" if re.search(r"[*}%]", stem) else stem)
    imported = re.findall(r"\w+", " ".join(_IMPORT.findall(text)))
    return frozenset(names.union(imported, map(as_module, imported)))
