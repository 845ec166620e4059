"""A proof's two sides, on the real gateway."""

from contextlib import closing

import pytest

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.groups.sides import fingerprints, open_sides
from pinecall_tui.actions.runs.play import Plan, play
from pinecall_tui.actions.runs.preflight import read_agent_parts
from pinecall_tui.actions.runs.suite import of_files, project_goldens
from pinecall_tui.actions.settings import edit, write
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.settings.versions import TEAM, YOURS
from pinecall_tui.project.base_copies import copies_folder
from tests.support.org import ApiError
from tests.support.repositories import git, new_repository, own_git_settings, snapshot  # noqa: F401
from tests.support.sessions import session_at
from tests.support.waiting import until

AGENT = "front-desk"
PRICE = "A cleaning costs 60 euros."


@pytest.fixture
def session(org):
    with closing(session_at(org.url, org.admin)) as opened:
        opened.store.prepare()
        yield opened


def save(session, corner, **knobs):
    write.write(session, edit.read_corner(session, AGENT, corner).changed(knobs))


def apps(org):
    return [app["app"] for app in org.api()("GET", "/v1/apps")["apps"]]


def test_the_bases_code_plays_beside_the_working_trees(org, project, session):
    new_repository(project)
    base = git(project, "rev-parse", "--short=7", "HEAD")
    goldens = of_files(project_goldens(session.project, AGENT))
    suite = [golden for golden in goldens if golden.name == "invents-no-price"]
    file = project / "agents" / AGENT / "agent.py"
    with AgentPool(session) as pool:
        with open_sides(pool, AGENT) as same:
            assert same.has_same_code
            assert apps(org) == [same.before.process.app] == [same.after.process.app]
            assert "the same in code and settings" in same.notes[0]

        fixed = file.read_text().replace("Be brief,", f"{PRICE} Be brief,")
        file.write_text(fixed.replace("def free_slots", "def open_slots"))
        untouched = snapshot(project)
        with open_sides(pool, AGENT) as sides:
            before, after = sides.before, sides.after
            assert (before.words, after.words, sides.notes) == (
                f"the team's v1, on main at {base}",
                "the team's v1, on your working tree",
                (),
            )
            assert (before.fingerprint, after.fingerprint) == fingerprints(session, AGENT)
            assert same.after.fingerprint == before.fingerprint != after.fingerprint
            assert play(session, Plan(AGENT, suite, before.process)).has_broken
            assert play(session, Plan(AGENT, suite, after.process)).has_held
            assert "open_slots" in read_agent_parts(session, AGENT).tools
            with pytest.raises(ApiError, match="404"):
                org.api()("POST", "/v1/evals/run", {"agent": AGENT, "goldens": [suite[0].golden]})
        until(lambda: apps(org) == [after.process.app])
    assert not list(copies_folder().glob("copy-*"))
    assert snapshot(project) == untouched


def test_before_has_the_teams_settings_unless_a_version_is_named(org, session):
    org.hold(org.admin)
    save(session, YOURS, knowledge="A first try.")
    save(session, YOURS, knowledge=PRICE)
    expected = fingerprints(session, AGENT)
    with AgentPool(session) as pool:
        with open_sides(pool, AGENT) as sides:
            versions = edit.read_versions(session, AGENT, YOURS, offline=False)
            configs = {version.number: version.config for version in versions}
            assert configs[sides.before.version] == {}
            assert configs[sides.after.version] == {"knowledge": PRICE} == versions[0].config
            assert (sides.before.fingerprint, sides.after.fingerprint) == expected
            assert "the same code, since this folder does not have" in sides.notes[0]
        with open_sides(pool, AGENT, before_version=1) as sides:
            assert sides.before.version == 1
            assert sides.before.words.startswith("your v1 over the team's v1, on your process")
    assert fingerprints(session, AGENT, offline=True) == expected
    with pytest.raises(Problem, match="--before 9: your corner has no v9"):
        fingerprints(session, AGENT, before_version=9)

    save(session, TEAM, temperature=0.3)
    assert not set(fingerprints(session, AGENT)) & set(expected)
