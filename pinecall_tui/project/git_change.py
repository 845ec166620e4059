"""An agent's code in the working tree, beside its code at the git base."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.project.agent_code import ENVIRONMENTS, Code, Tree, read_code
from pinecall_tui.project.contents import is_dotenv
from pinecall_tui.project.git import NoRepository, Repository
from pinecall_tui.project.git_base import Base, find_base
from pinecall_tui.project.layout import AGENT_FILES
from pinecall_tui.project.walk import files_below


@dataclass(frozen=True)
class BaseCode:
    base: Base
    repository: Repository
    tree: Tree
    # The project's folder and the agent's class file, from the repository's top.
    root: PurePosixPath
    file: PurePosixPath
    code: Code


@dataclass(frozen=True)
class CodeChange:
    after: Code
    before: BaseCode | None = None
    # Why there is no `before`, as a clause.
    why_no_base: str = ""

    @property
    def changed(self) -> list[str]:
        before, after = self.before.code if self.before else self.after, self.after
        differing = {path for path, _ in ids_of(before).items() ^ ids_of(after).items()}
        # One blob reads differently on disk when git filters it.
        same = {path for path in before.keys() & after.keys() if before[path].id == after[path].id}
        return sorted(differing - same)


def ids_of(code: Code) -> dict[str, str]:
    return {path: content.tokens_id or content.id for path, content in code.items()}


def read_change(root: Path, file: Path, typed_base: str | None) -> CodeChange:
    """`file` is the agent's class. It starts nothing, and reads again only what was saved."""
    root, file = real_path(root), real_path(file.parent) / file.name
    try:
        repository = Repository.around(root)
    except NoRepository as missing:
        return without_base(read_folder(root, file), str(missing), typed_base)
    top = repository.top
    if not file.is_relative_to(top):
        why = f"{file} is outside the project's repository"
        return without_base(read_folder(root, file), why, typed_base)
    project, class_file = (PurePosixPath(path.relative_to(top).as_posix()) for path in (root, file))
    files, shared = repository.working_paths(ENVIRONMENTS)
    if any(class_file.is_relative_to(entry) for entry in shared):
        return without_base(read_folder(root, file), f"git ignores {class_file}", typed_base)
    home = class_file.parent
    after = read_code(Tree(top, repository, files, {}, shared), project, home)
    try:
        base = find_base(repository, typed_base)
    except NoRepository as missing:
        return CodeChange(after, None, str(missing))
    blobs = repository.blobs_at(base.commit)
    spellings = (class_file, *(home / name for name in AGENT_FILES if file.name in AGENT_FILES))
    if not (old_file := next((path for path in spellings if str(path) in blobs), None)):
        return without_base(after, f"{class_file} does not exist in {base.words}", typed_base)
    # A .env that the base lacks is the environment, even if nothing tells git to ignore it.
    dotenvs = [path for path in files if is_dotenv(path.rpartition("/")[2]) and path not in blobs]
    tree = Tree(top, repository, dotenvs, blobs, [entry for entry in shared if entry not in blobs])
    before = BaseCode(base, repository, tree, project, old_file, read_code(tree, project, home))
    return CodeChange(after, before)


def without_base(code: Code, why: str, typed_base: str | None) -> CodeChange:
    if typed_base is not None:
        raise Problem(f"--base cannot be played, since {why}. Drop --base, or correct that first.")
    return CodeChange(code, None, why)


def read_folder(root: Path, file: Path) -> Code:
    """With no repository to list the files."""
    root, home = real_path(root), real_path(file.parent)
    dotenvs = (dotenv for folder in (root, home) for dotenv in folder.glob(".env*"))
    files = {*files_below(root), *files_below(home), *dotenvs}
    listed = [Path(os.path.relpath(path, root)).as_posix() for path in files]
    own = PurePosixPath(Path(os.path.relpath(home, root)).as_posix())
    return read_code(Tree(root, None, listed), PurePosixPath(), own)
