"""Canaries in production: who gets the candidate, and a client that dies at any request."""

from contextlib import contextmanager

from pinecall_tui.gateway.client import Gateway
from tests.support.callers import AGENT, call_at


class Killed(BaseException):
    """No handler of ours catches it, so nothing is tidied up, as after `kill -9`."""


@contextmanager
def killed_after(monkeypatch, writes):
    """The client dies once the gateway has acted on that many writes. A read changes nothing."""
    ask, sent = Gateway.ask, []

    def ask_then_die(self, route, /, **values):
        reply = ask(self, route, **values)
        sent.extend([route] * (route.method != "GET"))
        if len(sent) == writes:
            raise Killed
        return reply

    with monkeypatch.context() as patch:
        patch.setattr(Gateway, "ask", ask_then_die)
        yield


def knowledge_at(org, *places):
    """By the gateway's word, for the calls at those places. A share of 10 takes places 0 to 9."""
    org.hold(env="production")
    api = org.api(org.production_token, "production")
    path = f"/v1/agents/{AGENT}/config?for_call="
    return [api("GET", path + call_at(place))["knowledge"] for place in places]


def version_of(org, call):
    return org.api(env="production")("GET", f"/v1/calls/{call}/settings")["config_version"]
