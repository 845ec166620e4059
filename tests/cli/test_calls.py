"""The `calls` and `eval` verbs."""

import json
from pathlib import Path

import pytest
from websockets.sync.client import connect

from pinecall_tui.actions.calls.follow import follow_call
from pinecall_tui.core.errors import Problem
from pinecall_tui.project.policy import read_policy
from tests.support import lines


def ids(outcome):
    return [row["call"] for row in outcome.json["calls"]]


def test_calls_are_listed_read_checked_and_judged_again(org, cli, model):
    broke, held = org.chat(lines.GROUNDED), org.chat(*lines.HOLDS)
    assert "0 calls of your sandbox corner" in cli("calls").out
    assert ids(cli("calls", "--prod", "--broke", "--json")) == [broke]
    assert cli("calls", "--prod", "--limit", 1, "--json").json["next"] == held
    assert ids(cli("calls", "--prod", "--before", held, "--json")) == [broke]
    assert ids(cli("calls", "--prod", "--channel", "phone", "--json")) == []
    assert "erased or mistyped" in cli("calls", "--prod", "--before", "call_none").err

    cli("sync")
    shown = cli("calls", "show", held).out
    assert all(words in shown for words in (lines.HOLDS[0], "$0.0", "median first token"))
    assert cli("calls", "show", held, "--offline").out == shown
    assert ids(cli("calls", "--prod", "--offline", "--search", held, "--json")) == [held]

    checked = cli("eval", broke)
    assert checked.code == 0
    assert "· register  skipped" in checked.out
    assert "not checked" in checked.out
    Path("policy.json").write_text(json.dumps({"banned": [" cleaning "]}))
    assert cli("eval", broke, "--policy", "policy.json").code == 1
    for budget, code in [
        ({"llm_node_ttft": 60}, 0),
        ({"e2e_latency": 0.0001}, 2),
        ({"e2e_latency": 60, "llm_node_ttft": 60}, 2),
    ]:
        Path("policy.json").write_text(json.dumps({"budget": budget}))
        checked = cli("eval", broke, "--policy", "policy.json")
        assert (checked.code, "e2e_latency" in checked.out) == (code, bool(code))

    assert "--yes" in cli("calls", "judge", broke).err
    assert [cli("calls", "judge", call, "--yes").code for call in (broke, held)] == [1, 0]
    model.fail("judge")
    assert cli("calls", "judge", held, "--yes").code == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[]", "is not a policy"),
        ('{"baned": []}', "Did you mean banned?"),
        ('{"banned": "cheap"}', "a list of words"),
        ('{"budget": {"e2e_latncy": 1}}', "Did you mean e2e_latency?"),
        ('{"budget": {"e2e_latency": 1e999}}', "policy.json: 1e999 is too large a number"),
        ('{"budget": {"e2e_latency": -1}}', "takes seconds"),
        ('{"budget": {"talk_share": 70}}', "from 0 to 1"),
    ],
)
def test_a_policy_that_would_check_nothing_is_refused(text, said):
    Path("policy.json").write_text(text)
    with pytest.raises(Problem) as refused:
        read_policy(Path("policy.json"))
    assert said in str(refused.value)


def test_following_a_live_call_prints_each_line_once(org, cli, monkeypatch):
    org.hold(env="production")
    address = f"{org.url.replace('http', 'ws')}/v1/chat?agent=front-desk"
    headers = {"Authorization": f"Bearer {org.admin}", "pinecall-env": "production"}
    with connect(address, additional_headers=headers, max_queue=None) as chat:
        call = json.loads(chat.recv())["call"]

        def talk_then_follow(*arguments):
            chat.send(json.dumps({"text": lines.CONSENT}))
            next(frame for frame in chat if "anything else" in frame and "turn.agent" in frame)
            chat.send('{"hangup": true}')
            return follow_call(*arguments)

        monkeypatch.setattr("pinecall_tui.cli.calls.follow_call", talk_then_follow)
        out = cli("calls", "show", call, "--follow").out
    said = (lines.CONSENT, "tool  book_visit(", "✗ consent")
    assert [out.count(words) for words in said] == [1, 1, 1]


def test_calls_are_listed_by_the_filters_of_the_app(org, cli):
    promised, guessed = org.chat(lines.PROMISES), org.chat(lines.GROUNDED)

    def listed(*words):
        return cli("calls", "list", "--prod", "--json", *words)

    assert ids(listed("judge:promises", "since:1h")) == [promised]
    assert listed("verdict:broken", "--limit", 1).json["next"] == guessed
    assert ids(listed("verdict:broken", "--before", guessed)) == [promised]
    assert "Did you mean friday?" in listed("since:firday").err
    cli("sync")
    assert ids(listed("judge:grounded", "--offline")) == [guessed]
    org.chat("Hello.")
    listed()
    assert "1 call may match too" in listed("version:1", "--offline").err
    assert "Did you mean promises?" in listed("judge:promsies").err
    assert "Did you mean promises?" in cli("cases", "search", "judge:promsies").err
