"""The commit that everybody else has, which a proof plays as "before"."""

from dataclasses import dataclass

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import one_line
from pinecall_tui.project.git import NoRepository, Repository

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"


@dataclass(frozen=True)
class Base:
    commit: str
    # The branch that it is on, or what the user typed.
    name: str

    @property
    def words(self) -> str:
        short = self.commit[:7]
        return short if self.commit.startswith(self.name) else f"{self.name} at {short}"


def find_base(repository: Repository, typed: str | None) -> Base:
    """The commit that was typed, else the merge base with the default branch."""
    if typed is not None:
        if commit := repository.commit_of(typed):
            return Base(commit, one_line(typed))
        raise Problem(
            f"--base {typed!r} is no commit, branch or tag of {repository.top}. "
            "Check the name, or run `git fetch` first."
        )
    branch = _default_branch(repository)
    if branch and (commit := repository.ask("merge-base", "HEAD", branch)):
        return Base(commit, _short(branch))
    if not repository.commit_of("HEAD"):
        raise NoRepository("the repository has no commit yet")
    if branch is None:
        raise Problem(
            "The repository's default branch was not found, so the code before your change is not "
            "known. Name it with --base, or fetch it and run `git remote set-head origin --auto`."
        )
    if repository.ask("rev-parse", "--is-shallow-repository") == "true":
        raise Problem(
            f"This clone is too shallow to show where your work left {_short(branch)}. "
            "Run `git fetch --unshallow`, or name a commit with --base."
        )
    raise Problem(f"Your work shares no commit with {_short(branch)}. Name a commit with --base.")


def _default_branch(repository: Repository) -> str | None:
    """A remote's comes first: nobody else has a commit that was not pushed."""
    listing = repository.ask("for-each-ref", "--format=%(refname) %(symref)", _LOCAL, _REMOTE)
    rows = (row.partition(" ") for row in listing.split("\n") if row)
    refs = {name: target or name for name, _, target in rows}
    if head := refs.get(f"{_REMOTE}origin/HEAD"):
        return head
    remotes = {name.split("/")[2] for name in refs if name.startswith(_REMOTE)}
    names = ["main", "master", repository.ask("config", "init.defaultBranch")]
    candidates = [
        f"{_REMOTE}{remote}/{name}"
        for remote in sorted(remotes, key=lambda remote: (remote != "origin", remote))
        for name in ("HEAD", *names)
    ] + [f"{_LOCAL}{name}" for name in names]
    # A clone of one branch has no other either, but that one may be the work itself.
    only = next(iter(refs)) if len(refs) == 1 and not remotes else None
    return next((refs[name] for name in candidates if name in refs), only)


def _short(ref: str) -> str:
    return one_line(ref.removeprefix(_LOCAL).removeprefix(_REMOTE))
