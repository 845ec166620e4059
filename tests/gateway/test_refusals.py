import pytest

from pinecall_tui.gateway import client

SENT_AT = {"Date": "Mon, 01 Jan 2024 00:00:00 GMT"}


@pytest.mark.parametrize(
    ("status", "body", "headers", "message"),
    [
        (409, {"detail": "it moved"}, {}, "Not possible right now: it moved."),
        (429, {"detail": "3 at once"}, {"Retry-After": "15"}, "Try again in 15 s."),
        (429, {"detail": "slow"}, {"Retry-After": "9" * 400}, "Try again in 600 s."),
        (429, {"detail": "slow"}, {"Retry-After": "-5"}, "at a limit: slow. Try again."),
        (429, "", {"Retry-After": f"Mon, 01 Jan {10**30} 00:00:00 GMT"}, "limit. Try again."),
        (503, {"detail": "busy"}, {"Retry-After": "2.0"}, "busy. Try again in 2 s."),
        (503, "<p>", SENT_AT | {"Retry-After": "Mon Jan  1 00:01:30 2024"}, "again in 90 s."),
        (429, {"detail": "no evals left"}, {}, "A quota is spent"),
        (503, {"detail": "the database is busy"}, {}, "not ready (HTTP 503)"),
        (502, "<html>Bad gateway</html>", {}, "a web page (HTTP 502)"),
        (200, "<html>Sign in</html>", {}, "a proxy wants you to sign in"),
        (200, {"cases": 3}, {}, "cannot be read (cases"),
        (400, {"detail": "bad pc_live_0123456789abcdef\x1b[2J"}, {}, "bad pc_live_…␛[2J"),
    ],
)
def test_each_failure_is_one_sentence(cli, shared_org, proxy, status, body, headers, message):
    proxy.answer(status, body, headers=headers)
    ran = cli("cases", "--json", url=proxy.url)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err
    assert shared_org.admin not in ran.err


def test_the_gateways_own_refusals(cli, shared_org):
    assert "refused the key" in cli("cases", key="pc_live_not-a-real-key").err
    assert "no production access" in cli("cases", "--prod", key=shared_org.qa).err
    assert "Drop --prod" in cli("cases", "--prod", key=shared_org.sandbox_token).err


def test_a_time_out(cli, shared_org, proxy, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_S", 0.05)
    proxy.stall()
    assert "did not answer in time" in cli("cases", "groups", url=proxy.url).err


@pytest.mark.parametrize("url", ["http://[::1", "http://127.0.0.1:99999", "http://127..0.1"])
def test_an_address_that_cannot_be(cli, url):
    ran = cli("cases", key="pc_live_made-up", url=url)
    assert (ran.code, "PINECALL_URL" in ran.err or "address" in ran.err) == (2, True)


def test_a_newer_gateways_fields_are_kept(cli, shared_org, proxy):
    proxy.rewrite("/evals/cases", lambda reply: reply["cases"][0].update(mood=1, status="parked"))
    assert cli("cases", "--json", url=proxy.url).json["cases"][0]["mood"] == 1
    assert "parked 1" in cli("cases", url=proxy.url).out
