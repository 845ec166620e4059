"""Where a copy of the base would still run today's code, through what the two sides share."""

import csv
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.project.agent_code import is_within, package_field
from pinecall_tui.project.contents import is_dotenv
from pinecall_tui.project.git_change import BaseCode
from pinecall_tui.project.walk import files_below

_FOR_NODE = re.compile(r"\.[mc]?[tj]sx?")
_BUILT = (".js", ".mjs", ".cjs")
_ENTRY_FIELDS = ("main", "exports")
_DEPENDENCIES = re.compile(
    r"(package\.json|pyproject\.toml|Gemfile|requirements.*\.txt|.*\.lock|.*-lock\.\w+)"
)


def refuse_if_mixed(before: BaseCode, changed: Sequence[str]) -> None:
    reasons = (
        *_named_in_full(before, changed),
        *_installed_by_pip(before, changed),
        *_built_for_node(before, changed),
    )
    if reasons:
        raise Problem(f"The code of {before.base.words} cannot be played on its own: {reasons[0]}")


def changed_dependencies(changed: Sequence[str]) -> list[str]:
    return [path for path in changed if _DEPENDENCIES.fullmatch(path.rpartition("/")[2])]


def _named_in_full(before: BaseCode, changed: Sequence[str]) -> Iterator[str]:
    top = before.tree.top
    for path, content in before.code.items():
        for named in (real_path(Path(full)) for full in content.full_paths if "\0" not in full):
            # In code, "/app" is more often a route than the folder that we happen to be in.
            if top in named.parents or (named == top and is_dotenv(PurePosixPath(path).name)):
                place = named.relative_to(top).as_posix()
                if any(is_within(file, place) for file in changed):
                    yield (
                        f"{path} names {named} by its full path, so it would read your change. "
                        "Make that path relative."
                    )


def _installed_by_pip(before: BaseCode, changed: Sequence[str]) -> Iterator[str]:
    """An install that is not editable is a copy, of whatever was there at the time."""
    top = before.tree.top
    for record in (top / before.root).glob(".venv/lib/*/site-packages/*/direct_url.json"):
        with suppress(OSError, ValueError, LookupError):
            origin = json.loads(record.read_bytes())
            source = real_path(Path(unquote(urlsplit(origin["url"]).path)))
            if origin["dir_info"].get("editable") or not source.is_relative_to(top):
                continue
            rows = csv.reader(record.with_name("RECORD").read_text("utf-8").splitlines())
            copied = [row[0] for row in rows if row]
            for file in (top / path for path in changed):
                # Python finds a package in the project's folder before an installed one.
                if file.is_relative_to(source) and any(
                    file.as_posix().endswith(f"/{name}") and file != top / before.root / name
                    for name in copied
                ):
                    yield (
                        f".venv has its own copy of {file.relative_to(top)}, which both sides "
                        f"would import. Install {source} with `pip install --editable`."
                    )


def _built_for_node(before: BaseCode, changed: Sequence[str]) -> Iterator[str]:
    if not _FOR_NODE.fullmatch(before.file.suffix):
        return
    for source in (PurePosixPath(path) for path in changed):
        manifests = (str(folder / "package.json") for folder in source.parents)
        manifest = next(
            (path for path in manifests if path in before.tree.in_commit), "package.json"
        )
        if copied := _copy_in_node_modules(before, manifest):
            yield (
                f"{copied} is a copy of the package that has {source}, and both sides would "
                "import it. Link the package as a workspace."
            )
        if _FOR_NODE.fullmatch(source.suffix) and (built := _build_of(before, source, manifest)):
            yield (
                f"it imports {built}, which git ignores and which may be built from your change "
                f"to {source}. Import the source files, or commit what is built."
            )


def _copy_in_node_modules(before: BaseCode, manifest: str) -> Path | None:
    top, name = before.tree.top, package_field(before.tree.read([manifest]).get(manifest), "name")
    if isinstance(name, str) and not before.root.is_relative_to(PurePosixPath(manifest).parent):
        places = (top / folder / "node_modules" / name for folder in before.file.parents)
        found = next(filter(os.path.exists, places), None)
        if found and real_path(found) != (top / manifest).parent:
            return found.relative_to(top)
    return None


def _build_of(before: BaseCode, source: PurePosixPath, manifest: str) -> str | None:
    tree, package = before.tree, PurePosixPath(manifest).parent
    is_a_dependency = not before.root.is_relative_to(package)
    fields = tree.read([manifest]).get(manifest) if is_a_dependency else None
    entry_points = json.dumps([package_field(fields, name) for name in _ENTRY_FIELDS])
    programs = (code for path, code in before.code.items() if _FOR_NODE.search(path[-4:]))
    names = set(re.split(r'["/]', entry_points)).union(*(code.names for code in programs))
    for entry in map(PurePosixPath, tree.shared):
        if entry.suffix in _BUILT and entry.with_suffix("") == source.with_suffix(""):
            return str(entry)
        # The agent's own folder is run as it is written.
        if (
            entry.is_relative_to(package)
            and entry.name in names - {"node_modules"}
            and not source.is_relative_to(before.file.parent)
            and (tree.top / entry).is_dir()
            and any(file.suffix in _BUILT for file in files_below(tree.top / entry))
        ):
            return str(entry)
    return None
