"""Which commit is "before"."""

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.project.git import Repository
from pinecall_tui.project.git_base import find_base
from tests.support.repositories import commit, git, new_repository, own_git_settings  # noqa: F401


def base_of(folder, typed=None):
    base = find_base(Repository.around(folder), typed)
    return base.name, base.commit


@pytest.fixture
def origin(tmp_path):
    return new_repository(tmp_path / "origin", {"a": "1"})


def clone(origin, *options):
    git(origin.parent, "clone", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


def test_a_branch_is_compared_with_where_it_left_main_also_detached_or_in_a_worktree(origin):
    fork = commit(origin)
    git(origin, "worktree", "add", "-b", "fix", worktree := origin.parent / "worktree")
    commit(worktree, {"a": "fix"})
    commit(origin, {"b": "a colleague's"})
    assert base_of(worktree) == ("main", fork)
    git(worktree, "switch", "--detach")
    assert base_of(worktree) == ("main", fork)


def test_a_commit_that_was_not_pushed_is_part_of_the_change(origin):
    pushed, mine = git(origin, "rev-parse", "HEAD"), clone(origin)
    commit(mine, {"a": "fix"})
    assert base_of(mine) == ("origin/main", pushed)
    git(mine, "remote", "set-head", "origin", "--delete")
    assert base_of(mine) == ("origin/main", pushed)


def test_the_remotes_default_branch_wins_over_main(origin):
    git(origin, "switch", "-c", "develop")
    newest = commit(origin, {"a": "2"})
    assert base_of(clone(origin)) == ("origin/develop", newest)


def test_a_default_branch_with_another_name_is_the_only_one_or_the_configured_one(tmp_path):
    folder = new_repository(tmp_path, branch="trunk")
    assert base_of(folder)[0] == "trunk"
    git(folder, "switch", "-c", "fix")
    with pytest.raises(Problem, match="default branch was not found"):
        base_of(folder)
    git(folder, "config", "init.defaultBranch", "trunk")
    assert base_of(folder)[0] == "trunk"


def test_a_shallow_clone_of_the_work_alone_is_never_its_own_base(origin):
    git(origin, "switch", "-c", "fix")
    commit(origin, {"a": "fix"})
    git(origin, "switch", "main")
    mine = clone(origin, "--depth=1", "--branch=fix")
    with pytest.raises(Problem, match="default branch was not found"):
        base_of(mine)
    git(mine, "fetch", "--depth=1", "origin", "main:refs/remotes/origin/main")
    with pytest.raises(Problem, match="git fetch --unshallow"):
        base_of(mine)


def test_a_typed_base_is_that_very_commit(origin):
    first = git(origin, "rev-parse", "HEAD")
    git(origin, "tag", "--annotate", "--message=One", "v1")
    commit(origin, {"a": "2"})
    assert base_of(origin, "v1") == ("v1", first)
    assert base_of(origin, "HEAD~1") == ("HEAD~1", first)
    for wrong in ("mian", "", "--all", "HEAD:a", "v1..main"):
        with pytest.raises(Problem, match="is no commit, branch or tag"):
            base_of(origin, wrong)
