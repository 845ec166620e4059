"""`drift`, on the real gateway. Each call lies days from a window's edge, so midnight is safe."""

from pinecall_tui.gateway.calls import list_calls
from tests.support import lines
from tests.support.waiting import until

DAY = 86_400


def grounded_of(outcome):
    return next(judge for judge in outcome.json["judges"] if judge["judge"] == "grounded")


def test_drift_counts_every_call_and_matches_numbers_worked_by_hand(org, cli, proxy, monkeypatch):
    # Short pages, so that a few calls put the baseline several pages back.
    monkeypatch.setitem(list_calls.__kwdefaults__, "limit", 4)

    def drift(*flags, **who):
        return cli("drift", "--prod", "--agent", "front-desk", *flags, **who)

    def copy(call, times, days):
        ages = [days * DAY + step for step in range(times)]
        return org.gateway.control("copy_call", call=call, ages_s=ages)

    def verdicts_counted():
        days = org.api(env="production")("GET", "/v1/insights/series?days=7")["series"]
        return sum(j["judged"] for day in days for j in day["judges"] if j["name"] == "grounded")

    held, broken = org.chat(*lines.HOLDS), org.chat(lines.GROUNDED)
    until(lambda: verdicts_counted() == 2)
    alone = drift()
    assert (alone.code, "too little data: no baseline" in alone.out) == (2, True)
    assert "Not measured" in alone.out

    copy(held, 3, days=3)
    copy(held, 9, days=15)
    copy(broken, 1, days=25)
    copy(broken, 5, days=40)  # before the baseline
    # 9 of 10 is 90%, and 4 of 5 is 80%. The intervals are Wilson's, at z = 1.96.
    by_hand = {
        "judge": "grounded",
        "before": {"held": 9, "settled": 10, "percent": 90, "interval": [59.6, 98.2]},
        "now": {"held": 4, "settled": 5, "percent": 80, "interval": [37.6, 96.4]},
        "delta": -10,
        "withinNoise": True,
        "off": False,
    }
    for spans in ([], ["--window", "168h", "--baseline", "720h"]):
        found = drift("--json", *spans)
        assert (found.code, grounded_of(found), found.json["worst"]) == (0, by_hand, -10)
        assert (found.json["window"], found.json["baseline"]) == (7 * DAY, 30 * DAY)
        assert found.json["calls"] == {"now": 5, "before": 10}
        assert found.json["notJudged"] == {"now": 0, "before": 0}
        assert [broken_call["call"] for broken_call in found.json["broke"]] == [broken]

    past = cli("runs", "drift", "--prod", "--agent", "front-desk", "--threshold", "9.9")
    assert past.code == 1
    assert "▼ -10.0 points, within noise, past the threshold" in past.out
    assert "90.0% of 10 (60-98%)     → 80.0% of 5 (38-96%)" in past.out
    assert "v1 went live in production" in past.out
    assert grounded_of(drift("--json", "--baseline", "45d"))["before"]["settled"] == 15
    cut = drift("--json", "--limit", "3")
    assert (cut.code, cut.json["cutShort"], cut.json["worst"]) == (2, True, None)

    def silence_grounded(reply):
        for day in reply["series"][-7:]:
            day["judges"] = [judge for judge in day["judges"] if judge["name"] != "grounded"]

    proxy.rewrite("/insights/series", silence_grounded)
    quiet = drift(url=proxy.url)
    assert (quiet.code, "grounded had verdicts before" in quiet.out) == (2, True)
    org.api()("PUT", "/v1/agents/front-desk/judges/grounded", {"on": False})
    off = drift("--json", url=proxy.url)
    assert (off.code, [j["judge"] for j in off.json["judges"] if j["off"]]) == (0, ["grounded"])

    empty = cli("drift", "--agent", "front-desk", key=org.qa)
    assert empty.code == 2
    assert "in sandbox, counting your corner" in empty.out
    assert "this key may not read their versions" in empty.out


def test_drift_refuses_flags_that_cannot_work(org, cli):
    for flags, said in (
        (["--window", "7"], "such as 12h"),
        (["--window", "0d"], "such as 12h"),
        (["--window", "30d"], "must be longer"),
        (["--threshold", "nan"], "0 to 100"),
        (["--offline"], "needs the gateway"),
    ):
        refused = cli("drift", "--agent", "front-desk", *flags)
        assert (refused.code, said in refused.err) == (2, True)
