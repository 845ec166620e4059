"""A good call is kept, pulled and promoted with checks that hold."""

import json

from tests.support import lines


def test_each_verb_gives_a_good_call_checks_that_hold_when_it_is_played_again(org, cli, tmp_path):
    call, out = org.chat(*lines.HOLDS, env="sandbox"), tmp_path / "out"
    org.api()("POST", "/v1/evals/cases", {"call": call, "name": "empty"})
    assert "we took some from its call" in cli("cases", "pull", "empty", "--out", str(out)).err
    assert "up to date" in cli("cases", "pull", "empty", "--out", str(out)).out
    cli("runs", "promote", call, "--name", "promoted", "--out", str(out))
    pulled, promoted = (json.loads(path.read_text()) for path in sorted(out.glob("*.json")))
    assert pulled["turns"][1]["then"] == [{"tool": "book_visit"}]
    assert promoted == pulled | {"name": "promoted"}
    kept = json.loads(cli("cases", "keep", call, "--name", "kept", "--json").out)
    assert kept["golden"]["expect"]["tools"] == ["free_slots", "book_visit"]
    played = cli("test", str(out / "empty.json"), "--case", "kept", "--agent", "front-desk")
    assert played.code == 0 and "2 held" in played.out, played
