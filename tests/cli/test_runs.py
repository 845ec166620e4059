"""`runs`, on the real gateway."""

import json
from pathlib import Path

from tests.support import lines
from tests.support.made_runs import play_a_fix
from tests.support.sessions import session_at


def test_diff_names_the_cell_that_a_setting_flipped_and_shows_the_line(org, cli):
    assert "No run has ended" in cli("runs", "diff").err
    assert "Nothing is cached" in cli("runs", "--offline").err
    before, after = play_a_fix(org, session_at(org.url, org.admin))

    for flags in (["--offline"], []):
        diff = cli("runs", "diff", *flags)
        assert diff.code == 0
        assert "▲ fixed  price" in diff.out
        assert "bye" not in diff.out
        assert f"knowledge changed\n    We open at nine.\n  + {lines.CURES['grounded']}" in diff.out
        assert diff.out.endswith("1 fixed, 1 still held\n")

    back = cli("runs", "diff", after.id, before.id, "--json")
    reason = "Nothing the agent read says 45 euros."
    moved = {"model": "declared", "golden": "price", "metric": "grounded", "reason": reason}
    assert (back.code, back.json["before"], back.json["after"]) == (1, after.id, before.id)
    assert back.json["moved"] == [moved | {"was": "held", "now": "broken"}]
    assert back.json["differences"][0] == {
        "model": "declared",
        "golden": "price",
        "p": 1,
        "beyond_chance": False,
        "before": {"held": 1, "of": 1},
        "after": {"held": 0, "of": 1},
    }
    assert "No earlier run" in cli("runs", "diff", before.id).err

    theirs = org.api()("GET", "/v1/evals/runs")["runs"]
    assert cli("runs", "--json").json == cli("runs", "--json", "--offline").json == theirs
    assert "▲1 fixed" in cli("runs", "list", "--limit", "1").out
    shown = cli("runs", "show", before.id, "--json")
    assert (shown.code, shown.json["run"], len(shown.json["latencies"])) == (1, theirs[1], 2)
    assert cli("runs", "show", after.id).code == 0
    assert "no run run_0 in sandbox" in cli("runs", "show", "run_0").err
    assert cli("runs", "list", "--limit", "0").code == 2

    colleagues = cli("runs", "diff", key=org.developer)
    assert colleagues.code == 2 and "fixed" not in colleagues.out
    assert "colleague's sandbox corner" in colleagues.out


def test_promote_writes_a_candidate_and_keeps_a_file_that_differs(org, cli):
    call = org.chat(lines.GROUNDED)
    promoted = cli("runs", "promote", call, "--name", "../price", "--json").json
    path = Path(promoted["path"])
    assert path.parent == Path.cwd() / "agents/front-desk/test/candidates"
    assert json.loads(path.read_text()) == promoted["candidate"]
    assert promoted["candidate"]["turns"] == [{"say": lines.GROUNDED}]
    path.write_text("{}")
    assert "--force" in cli("runs", "promote", call, "--name", "../price").err
    assert path.read_text() == "{}"
