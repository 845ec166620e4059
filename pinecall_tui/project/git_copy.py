"""A private copy of the repository at the base, which shares the project's environment."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import make_private_folder, real_path
from pinecall_tui.project.agent_code import NEVER_SHARED, link_target
from pinecall_tui.project.agent_command import serve_command
from pinecall_tui.project.base_copies import copies_folder
from pinecall_tui.project.git_change import BaseCode
from pinecall_tui.project.serve_process import Launch
from pinecall_tui.project.sources import is_program

_PYTHON_MAIN = Path(__file__).with_name("base_main.py")
_NODE_MODULES = "node_modules"
# These may lie in the repository, and say nothing of where the agent's code is.
_KEPT_VARIABLES = re.compile(r"HOME|PATH|TMPDIR|VIRTUAL_ENV|XDG_.*")


@contextmanager
def copy_of(before: BaseCode) -> Iterator[Path]:
    """The copy's top folder, until the block ends."""
    with ExitStack() as stack:
        try:
            make_private_folder(folder := copies_folder())
            with FileLock(folder / "lock"):
                made = tempfile.TemporaryDirectory("", "copy-", folder, ignore_cleanup_errors=True)
                scratch = real_path(Path(stack.enter_context(made)))
                stack.enter_context(FileLock(scratch / "lock"))
            copy = scratch / "tree" / before.tree.top.name
            before.repository.write_out(before.base.commit, copy, scratch / "index")
            _Sharer(before.tree.top, copy).fill(before)
        except OSError as error:
            raise Problem(
                f"The code of {before.base.words} cannot be copied to {copies_folder()}: "
                f"{error.strerror}. Check the folder and its free space."
            ) from None
        yield copy


def launch_of(before: BaseCode, copy: Path, agent: str, variables: Mapping[str, str]) -> Launch:
    """It answers only runs that name it, so it never takes a call."""
    top, root = before.tree.top, copy / before.root
    command = serve_command(root, copy / before.file, agent)
    if before.file.suffix == ".py":
        python, _, *module_and_flags = command
        command = [python, str(_PYTHON_MAIN), str(top), str(copy), *module_and_flags]
    in_the_tree = re.compile(rf"(?<![^{os.pathsep}]){re.escape(str(top))}(?![^/{os.pathsep}])")
    moved = {
        name: in_the_tree.sub(lambda _: str(copy), value)
        for name, value in os.environ.items()
        if not _KEPT_VARIABLES.fullmatch(name)
    }
    return Launch(agent, command, root, {**moved, "PWD": str(root), **variables})


class _Sharer:
    def __init__(self, top: Path, copy: Path) -> None:
        self._top, self._copy = top, copy

    def fill(self, before: BaseCode) -> None:
        tree = before.tree
        for path, content in tree.read([p for p, b in tree.in_commit.items() if b.is_link]).items():
            (self._copy / path).unlink()
            (self._copy / path).symlink_to(
                self._moved(link_target(self._top, path, content.link or ""))
            )
        # Node resolves a file's imports from where it really is, so a link would not do.
        for path in before.code.keys() - tree.in_commit.keys():
            twin = self._copy / path
            if is_program(twin) and self._is_ours_to_write(twin):
                twin.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self._top / path, twin)
        for entry in sorted([*tree.shared, *tree.on_disk]):
            if not set(NEVER_SHARED).intersection(entry.split("/")):
                self._share(self._top / entry, self._copy / entry)
        # Both are also looked for above the repository.
        for name in (_NODE_MODULES, ".env"):
            above = (folder / name for folder in self._top.parents)
            if found := next(filter(os.path.exists, above), None):
                self._share(found, self._copy.parent / name)

    def _share(self, original: Path, twin: Path) -> None:
        if twin.name in NEVER_SHARED or twin.is_symlink() or not self._is_ours_to_write(twin):
            return
        # A workspace's packages are links in these two, which must lead into the copy.
        is_opened = twin.name == _NODE_MODULES or (
            twin.name.startswith("@") and twin.parent.name == _NODE_MODULES
        )
        if original.is_dir() and (is_opened or twin.is_dir()):
            for child in original.iterdir():
                self._share(child, twin / child.name)
        elif not twin.exists():
            twin.parent.mkdir(parents=True, exist_ok=True)
            real = real_path(original)
            leads_to_code = original.is_symlink() and _NODE_MODULES not in real.parts
            twin.symlink_to(self._moved(real) if leads_to_code else original)

    def _is_ours_to_write(self, twin: Path) -> bool:
        """Below a link that is made already, it would be written into the user's folders."""
        is_below_a_file = any(folder.is_file() for folder in twin.parents)
        return real_path(twin.parent).is_relative_to(self._copy.parent) and not is_below_a_file

    def _moved(self, path: Path) -> Path:
        return self._copy / path.relative_to(self._top) if path.is_relative_to(self._top) else path
