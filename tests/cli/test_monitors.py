"""`monitors`, against the real gateway."""

ADD = ("monitors", "add", "verdicts", "--metric", "held_rate")


def stored(org, env="sandbox"):
    return org.api(env=env)("GET", "/v1/monitors")["monitors"]


def test_a_refusal_changes_nothing(org, cli):
    for words, *argv in [
        ("write 0.9", *ADD, "--below", "90"),
        ("plain number", *ADD, "--below", "90%"),
        ("0 or more", *ADD, "--above", "nan"),
        ("not allowed with", *ADD, "--above", "1", "--below", "1"),
        ("--days", *ADD, "--below", "1", "--days", "2"),
        ("--yes", *ADD, "--below", "0.9", "--prod"),
        ("no monitor", "monitors", "rm", "verdicts"),
    ]:
        refused = cli(*argv)
        assert refused.code == 2 and words in refused.err, argv
    assert stored(org) == stored(org, "production") == []


def test_add_list_and_remove(org, cli):
    first = cli(*ADD, "--below", "0.9", "--json").json
    second = cli(*ADD, "--above", "0", "--days", "30", "--agent", "billing", "--json").json
    assert stored(org) == [first, second] == cli("monitors", "--json").json
    fields = ("above", "threshold", "window_days", "agent")
    assert [first[name] for name in fields] == [False, 0.9, 7, None]
    assert [second[name] for name in fields] == [True, 0, 30, "billing"]
    offline = cli("monitors", "--offline", "--agent", "front-desk")
    assert "no data" in offline.out and "below 90% over 7 days" in offline.out
    assert "billing" not in offline.out and "your own corner" in offline.err

    assert second["id"] in cli("monitors", "rm", "verdicts").err
    assert cli("monitors", "rm", first["id"], "--json").json == {"id": first["id"]}
    assert cli("monitors", "rm", "verdicts").code == 0
    assert stored(org) == [] == cli("monitors", "--offline", "--json").json
