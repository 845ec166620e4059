"""The files that make an agent behave as it does, in the working tree or in a commit.

One too few, and a proof outlives the code that it was about. One too many, and saving a note
starts a proof afresh. So the rule goes by names and content, never by what git has been told.
"""

import json
import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from pinecall_tui.core import paths
from pinecall_tui.core.files import OWN_FOLDER, real_path
from pinecall_tui.project import contents
from pinecall_tui.project.contents import Content, as_module, is_dotenv
from pinecall_tui.project.git import Blob, Repository
from pinecall_tui.project.layout import AGENT_FILES
from pinecall_tui.project.sources import is_program, is_scratch
from pinecall_tui.project.walk import NOT_OURS, files_below

# Installed, so both sides share them whether or not git ignores them.
ENVIRONMENTS = (".venv", "venv", "node_modules", ".bundle")
NEVER_SHARED = ("__pycache__", OWN_FOLDER, ".git")
MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "Gemfile")
_NEVER_READ = frozenset([*ENVIRONMENTS, *NEVER_SHARED, "test", "tests", "__tests__"])
_TEST_FILE = re.compile(r".*\.(spec|test)\.\w+|test_.*\.py|conftest\.py")
_DOCUMENTS = ("", ".md", ".rst", ".html", ".xml", ".json")
_READ_BY_NODE = re.compile(r"package(-lock)?\.json|tsconfig.*\.json")

Code = dict[str, Content]


@dataclass(frozen=True)
class Tree:
    """One side's files. Each path is from `top`, with forward slashes."""

    top: Path
    repository: Repository | None = None
    on_disk: Collection[str] = ()
    in_commit: Mapping[str, Blob] = field(default_factory=dict)
    # Files and folders on disk that git ignores. Both sides have them.
    shared: Collection[str] = ()

    def read(self, wanted: Collection[str]) -> Code:
        blobs = {path: self.in_commit[path] for path in wanted if path in self.in_commit}
        rest = [path for path in wanted if path not in blobs]
        return contents.of_blobs(blobs) | contents.of_files(self.top, rest, self.repository)

    def read_shared(self, entries: Iterable[str]) -> Code:
        """Through links, and through folders."""
        found: Code = {}
        for entry in entries:
            start = self.top / entry
            files = {
                posixpath.normpath(f"{entry}/{file.relative_to(start).as_posix()}"): real_path(file)
                for file in files_below(start, skipped=NOT_OURS | _NEVER_READ)
                if not is_scratch(file.name)
            }
            read = contents.of_files(self.top, map(str, files.values()), None)
            found |= {path: read[str(file)] for path, file in files.items() if str(file) in read}
        return {path: content for path, content in found.items() if path not in self.in_commit}


def read_code(tree: Tree, root: PurePosixPath, home: PurePosixPath) -> Code:
    """`root` is the project's folder and `home` the agent's, both from the tree's top."""
    rule = _Rule(tree, root, home)
    waiting = {path: rule.names_of(PurePosixPath(path)) for path in rule.candidates(rule.files)}
    shared = {
        path: rule.names_of_shared(PurePosixPath(path)) for path in rule.candidates(tree.shared)
    }
    code: Code = {}
    lookalikes: dict[tuple[str, str], Content] = {}
    names: set[str] = set()
    linked: list[str] = []
    leaving: list[str] = []

    def take(keyed: dict[str, set[str] | None]) -> list[str]:
        taken = [
            path
            for path, keys in keyed.items()
            if keys is None or keys & names or any(is_within(path, place) for place in linked)
        ]
        for path in taken:
            del keyed[path]
        return taken

    while found := tree.read(take(waiting)) | tree.read_shared([*take(shared), *leaving]):
        leaving = []
        for path, content in found.items():
            name = posixpath.basename(path)
            if content.is_about_tests:
                lookalikes[name, path] = content
            else:
                code[path] = content
                names |= content.names
            if content.link is not None:
                target = link_target(tree.top, path, content.link)
                if target.is_relative_to(tree.top):
                    linked.append(target.relative_to(tree.top).as_posix())
                else:
                    leaving.append(str(target))
    # An agent's own script may have a golden's shape.
    return code | {path: content for (name, path), content in lookalikes.items() if name in names}


def is_within(path: str, place: str) -> bool:
    return place == "." or f"{path}/".startswith(f"{place}/")


def link_target(top: Path, path: str, link: str) -> Path:
    """Where a link at this path leads. Its first step only, unless that is outside `top`."""
    target = Path(os.path.normpath((top / path).parent / link))
    return target if target.is_relative_to(top) else real_path(target)


def package_field(manifest: Content | None, name: str) -> object:
    with suppress(ValueError, AttributeError, RecursionError):
        return json.loads(manifest.text if manifest else "").get(name)
    return None


class _Rule:
    """For each file: None if it always counts, else the names by which code would reach it."""

    def __init__(self, tree: Tree, root: PurePosixPath, home: PurePosixPath) -> None:
        self._tree, self._root, self._home = tree, root, home
        self.files = {*tree.on_disk, *tree.in_commit}

    def candidates(self, found: Iterable[str]) -> Iterator[str]:
        top = self._tree.top
        folders = map(real_path, (paths.cache_folder(), paths.data_folder()))
        ours = [folder.relative_to(top).as_posix() for folder in folders if top in folder.parents]
        for path in found:
            parts = path.split("/")
            # The project itself may lie in a folder called `tests`.
            own = parts[len(self._root.parts) :] if is_within(path, str(self._root)) else parts
            is_skipped = is_scratch(parts[-1]) or _TEST_FILE.fullmatch(parts[-1])
            is_ours = any(is_within(path, folder) for folder in ours)
            is_never_read = _NEVER_READ.intersection(own) - {self._home.name}
            if not (is_skipped or is_ours or is_never_read):
                yield path

    def names_of(self, file: PurePosixPath) -> set[str] | None:
        if self._is_own_dotenv(file):
            return None
        if not (file.is_relative_to(self._root) or file.is_relative_to(self._home)):
            return self._names_from_outside(file)
        inner = file.relative_to(self._root if file.is_relative_to(self._root) else self._home)
        if hidden := {part for part in inner.parts if part.startswith(".")}:
            return hidden
        if self._is_always_read(file):
            return None
        if inner.parts[0] == "agents" and self._is_an_agent(inner.parts[1:2]):
            return {inner.parts[1]}
        if file.suffix.lower() in _DOCUMENTS and not _READ_BY_NODE.fullmatch(file.name):
            return {*inner.parts, file.stem, file.suffix} - {"agents", ""}
        return None

    def names_of_shared(self, entry: PurePosixPath) -> set[str] | None:
        """Most of what git ignores is some tool's output, so it counts only if it is named."""
        is_hidden = entry.name.startswith(".")
        if self._is_own_dotenv(entry) or (self._is_always_read(entry) and not is_hidden):
            return None
        if entry.is_relative_to(self._root):
            folders = () if is_hidden else entry.relative_to(self._root).parts
            return {entry.name, entry.stem, *folders} - {"agents"}
        return {entry.name} if entry.parent in self._root.parents else set()

    def _is_own_dotenv(self, file: PurePosixPath) -> bool:
        return is_dotenv(file.name) and self._home.is_relative_to(file.parent)

    def _is_always_read(self, file: PurePosixPath) -> bool:
        return file.is_relative_to(self._home) or file.is_relative_to(self._root / "lib")

    def _is_an_agent(self, name: tuple[str, ...]) -> bool:
        folder = self._root.joinpath("agents", *name)
        return any(str(folder / file) in self.files for file in AGENT_FILES)

    def _names_from_outside(self, file: PurePosixPath) -> set[str]:
        """Elsewhere in the repository: by its package's name, else by the folder beside ours."""
        folders = [folder for folder in file.parents if folder not in self._root.parents]
        package = next((folder for folder in folders if folder in self._packages), None)
        names = set(self._packages[package] if package else [(file, *folders)[-1].name])
        modules = [folder.name for folder in file.parents if f"{folder}/__init__.py" in self.files]
        if modules or file.suffix == ".py":
            names.add(as_module(modules[-1] if modules else file.stem))
        elif is_program(file) and not folders:
            names.add(file.stem)
        return names

    @cached_property
    def _packages(self) -> dict[PurePosixPath, set[str]]:
        manifests = [
            path
            for path in self.files
            if path.rpartition("/")[2] in MANIFESTS or path.endswith(".gemspec")
        ]
        packages: dict[PurePosixPath, set[str]] = {}
        for path, manifest in self._tree.read(manifests).items():
            folder, name = PurePosixPath(path).parent, package_field(manifest, "name")
            names = packages.setdefault(folder, {folder.name})
            if isinstance(name, str):
                names.add(name.rpartition("/")[2])
        return packages
