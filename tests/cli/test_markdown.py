"""`--markdown` on the verbs that show a case, a group, a call and a diff."""

from pathlib import Path

from tests.support import lines
from tests.support.made_runs import play_a_fix
from tests.support.sessions import session_at


def test_a_case_its_group_and_its_call_are_saved_and_an_erasure_takes_the_files(org, cli):
    case = org.case()
    call = case["source_call"]
    verbs = {
        Path("case.md"): ("cases", "show", case["name"]),
        Path("group.md"): ("cases", "show", org.groups()[0]["id"]),
        Path("call.md"): ("calls", "show", call),
    }
    for path, verb in verbs.items():
        assert cli(*verb, "--markdown", path).code == 0
        assert f"| caller | `{lines.GROUNDED}` |\n| **▶ agent** | `A cleaning" in path.read_text()
        assert cli(*verb, "--markdown", "-").out == path.read_text()
    assert "both print" in cli("calls", "show", call, "--markdown", "-", "--json").err
    assert "is not a file" in cli("calls", "show", call, "--markdown", ".").err

    org.api(env="production")("DELETE", f"/v1/calls/{call}")
    assert cli("sync").code == 0
    assert [path for path in verbs if path.exists()] == []


def test_a_diff_has_both_calls_and_the_line_that_changed_and_keeps_its_exit_code(org, cli):
    before, after = play_a_fix(org, session_at(org.url, org.admin))
    fixed = cli("runs", "diff", before.id, after.id, "--markdown", "-", "--offline")
    assert fixed.code == 0
    assert "| ▲ fixed | `price` | ✗ broken `grounded: " in fixed.out
    assert "| ≠ **agent** `A cleaning costs 45" in fixed.out
    assert f"\n+ {lines.CURES['grounded']}" in fixed.out
    assert cli("runs", "diff", after.id, before.id, "--markdown", "diff.md").code == 1

    org.api()("DELETE", f"/v1/calls/{before.cells['price', 'declared'].plays[0].call}")
    cli("sync")
    assert not Path("diff.md").exists()
    cli("runs", "diff", before.id, after.id, "--markdown", "diff.md")
    assert "45 euros" not in Path("diff.md").read_text()
