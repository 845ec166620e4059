"""`cases shrink`."""

from pathlib import Path

from tests.support import lines


def test_a_fault_on_half_the_plays_shrinks_to_a_golden_that_breaks(org, project, model, cli):
    case = org.case(*lines.RAMBLING_PRICE[8:11])
    model.luck(grounded=0.5)
    shrunk = cli("cases", "shrink", case["name"], "--json")
    assert shrunk.code == 0
    assert "at most 60 calls of up to 3 turns" in shrunk.err
    assert (shrunk.json["golden"]["turns"], shrunk.json["from_turns"]) == (
        [{"say": lines.GROUNDED}],
        3,
    )
    assert len(shrunk.json["dropped"]) == 2
    assert Path(shrunk.json["path"]).parent == project / "agents/front-desk/test/goldens"
    model.luck()
    assert cli("test", shrunk.json["path"]).code == 1
    assert org.cases() == [case]


def test_a_case_that_does_not_break_is_exit_2_and_saves_nothing(org, model, cli):
    case = org.case()
    org.hold()
    model.luck(grounded=0)
    shrunk = cli("cases", "shrink", case["name"], "--max-plays", "2", "--json")
    assert (shrunk.code, shrunk.json["path"], shrunk.json["plays"]) == (2, None, 2)
    assert "did not break grounded in 2 plays" in shrunk.err
    assert not list(Path.cwd().rglob("*.json"))
    assert "Drop --prod" in cli("cases", "shrink", case["name"], "--prod").err


def test_a_cap_that_comes_before_any_cut_saves_no_copy_of_the_case(org, cli):
    case = org.case("Hello.", lines.GROUNDED)
    org.hold()
    shrunk = cli("cases", "shrink", case["name"], "--max-plays", "2", "--json")
    assert (shrunk.code, shrunk.json["ending"], shrunk.json["path"]) == (2, "cap", None)
    assert "The plays ran out before a shorter cut" in shrunk.err
