"""Reading the user's repository with the git command. Nothing here writes to it."""

import io
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import one_line

# A hook that runs us sets these, for a repository or a folder that may not be the one we ask.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_VARIABLES = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
# Each of these would write under .git, run a hook, leave files out or fail on line endings.
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "core.safecrlf=false",
    "submodule.recurse=false",
)
_PATHS_A_COMMAND = 200
_LINK, _SUBMODULE = "120000", "160000"


class NoRepository(Problem):
    """Its text is a clause, to follow "since"."""


@dataclass(frozen=True)
class Blob:
    repository: "Repository"
    id: str
    size: int
    is_link: bool


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        try:
            done = _git(folder, ["rev-parse", "--show-toplevel"])
        except FileNotFoundError:
            raise NoRepository("git is not installed") from None
        if b"not a git repository (or any" in done.stderr:
            raise NoRepository("the project is not in a git repository")
        return cls(Path(os.fsdecode(_output_of(done, folder)).removesuffix("\n")))

    def run(self, *words: str, stdin: bytes = b"", **variables: str) -> bytes:
        return _output_of(_git(self.top, words, stdin, variables), self.top)

    def ask(self, *words: str) -> str:
        """Empty when git's answer is no."""
        done = _git(self.top, words)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()

    def commit_of(self, name: str) -> str:
        if name.startswith(("-", "^")):
            return ""
        found = self.ask("rev-parse", "--verify", "--quiet", name)
        return found and self.ask("rev-parse", "--verify", "--quiet", f"{found}^{{commit}}")

    def working_paths(self, also_ignored: Sequence[str]) -> tuple[list[str], list[str]]:
        """The files that a commit of everything would have, and the ignored files and folders."""
        others = ["--others", "--exclude-standard", *(f"--exclude={name}" for name in also_ignored)]
        ignored = _names(self.run("ls-files", "-z", *others, "--ignored", "--directory"))
        paths = _names(self.run("ls-files", "-z", *others))
        nested = [path for path in paths if path.endswith("/")]
        for row in _names(self.run("ls-files", "-z", "--stage")):
            path = row.partition("\t")[2]
            (nested if row.startswith(_SUBMODULE) else paths).append(path)
        for folder in (path.rstrip("/") for path in nested):
            if inner := self._nested(folder):
                inner_paths, inner_ignored = inner.working_paths(also_ignored)
                paths += (f"{folder}/{path}" for path in inner_paths)
                ignored += (f"{folder}/{path}" for path in inner_ignored)
        files = [path for path in paths if not path.endswith("/")]
        return files, [path.rstrip("/") for path in ignored]

    def blobs_at(self, commit: str) -> dict[str, Blob]:
        """With those of the submodules that are checked out."""
        blobs = dict(_tree(self, commit)[0])
        for folder, inner, pinned in self._submodules_at(commit):
            blobs |= {f"{folder}/{path}": blob for path, blob in inner.blobs_at(pinned).items()}
        return blobs

    def read_blobs(self, ids: Sequence[str]) -> list[bytes]:
        output = io.BytesIO(self.run("cat-file", "--batch", stdin="\n".join(ids).encode()))
        return [output.read(int(output.readline().split()[2]) + 1)[:-1] for _ in ids]

    def ids_of(self, paths: Sequence[str]) -> list[str]:
        """What each file's id would be in a commit, so after its filters and line endings."""
        starts = range(0, len(paths), _PATHS_A_COMMAND)
        batches = (paths[start : start + _PATHS_A_COMMAND] for start in starts)
        return b"".join(self.run("hash-object", "--", *batch) for batch in batches).decode().split()

    def write_out(self, commit: str, folder: Path, index: Path) -> None:
        """As a checkout would. `git archive` leaves files out, and a worktree is noted in .git."""
        folder.mkdir(parents=True, exist_ok=True)
        scratch = {"GIT_INDEX_FILE": str(index)}
        self.run("read-tree", commit, stdin=b"", **scratch)
        self.run("checkout-index", "--all", f"--prefix={folder}/", stdin=b"", **scratch)
        index.unlink()
        for path, inner, pinned in self._submodules_at(commit):
            inner.write_out(pinned, folder / path, index)

    def _nested(self, path: str) -> "Repository | None":
        return Repository(self.top / path) if os.path.lexists(self.top / path / ".git") else None

    def _submodules_at(self, commit: str) -> list[tuple[str, "Repository", str]]:
        found = []
        for path, pinned in _tree(self, commit)[1].items():
            if inner := self._nested(path):
                if not inner.commit_of(pinned):
                    raise Problem(
                        f"The submodule {path} lacks commit {pinned[:7]}, which the base uses. "
                        f"Run `git fetch` in {inner.top}, or name another commit with --base."
                    )
                found.append((path, inner, pinned))
        return found


@lru_cache(maxsize=16)
def _tree(repository: Repository, commit: str) -> tuple[dict[str, Blob], dict[str, str]]:
    """A commit's own files, and the commit of each submodule."""
    blobs, submodules = {}, {}
    for row in _names(repository.run("ls-tree", "-r", "-z", "--long", commit)):
        fields, _, path = row.partition("\t")
        mode, _, object_id, size = fields.split()
        if mode == _SUBMODULE:
            submodules[path] = object_id
        elif size.isdigit():
            blobs[path] = Blob(repository, object_id, int(size), mode == _LINK)
        else:
            raise Problem(f"git has lost {path} of commit {commit[:7]}. Run `git fsck`.")
    return blobs, submodules


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _git(
    folder: Path,
    words: Sequence[str],
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
) -> "subprocess.CompletedProcess[bytes]":
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    settings = (word for setting in _SETTINGS for word in ("-c", setting))
    return subprocess.run(
        ["git", "-C", str(folder), *settings, *words],
        input=stdin,
        capture_output=True,
        env={**inherited, **_VARIABLES, **(variables or {})},
        check=False,
    )


def _output_of(done: "subprocess.CompletedProcess[bytes]", folder: Path) -> bytes:
    if done.returncode:
        said = one_line(done.stderr.decode(errors="replace")).removeprefix("fatal: ")[:400]
        raise Problem(f"git cannot read the repository at {folder}: {said.rstrip('.')}.")
    return done.stdout
