"""A gateway that goes silent under a long command, without closing anything."""

import json
from pathlib import Path

import pytest

from pinecall_tui.actions import stalls
from pinecall_tui.cli import output
from pinecall_tui.gateway.client import Gateway

HELLO = {"turns": [{"say": "Hello"}], "expect": {"not": ["zebra"]}}


@pytest.mark.parametrize(
    ("verb", "starts"),
    [("test hello.json", "/v1/evals/run"), ("simulate --persona brief", "/v1/simulations")],
)
def test_a_stall_is_reported_and_the_result_is_not_lost(cli, org, proxy, monkeypatch, verb, starts):
    org.hold()
    Path("hello.json").write_text(json.dumps(HELLO))
    persona = {"goal": '"Hello."', "style": "Brief."}
    org.api()("PUT", "/v1/agents/front-desk/personas/brief", persona)
    ask, warn = Gateway.ask, output.warn

    def stall_at_the_start(self, route, /, **values):
        if (route.method, route.path) == ("POST", starts):
            proxy.stall()
        return ask(self, route, **values)

    def end_it_once_reported(words):
        warn(words)
        if "not answering" in words:
            proxy.go_online()

    monkeypatch.setattr(stalls, "ASK_EVERY_S", 0.2)
    monkeypatch.setattr(stalls, "PATIENCE_S", 1)
    monkeypatch.setattr(Gateway, "ask", stall_at_the_start)
    monkeypatch.setattr(output, "warn", end_it_once_reported)
    ran = cli(*verb.split(), "--agent", "front-desk", url=proxy.url)
    assert (ran.code, "The gateway is not answering" in ran.err) == (0, True)
