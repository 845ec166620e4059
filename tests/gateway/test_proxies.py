"""Proxies and certificates, for every kind of connection. Nothing here leaves loopback."""

import os
import socket
from contextlib import closing

import pytest

from pinecall_tui.actions.login import start_pairing
from pinecall_tui.core import network
from pinecall_tui.core.errors import Problem
from pinecall_tui.gateway import client
from pinecall_tui.gateway.accounts import whoami
from pinecall_tui.gateway.chat import open_chat
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.stream import OPENED, open_feed
from pinecall_tui.specs import dialogue, judges
from pinecall_tui.sync import whole_list
from tests.support.office import HOST, Office
from tests.support.pilot import open_app
from tests.support.sessions import session_at


@pytest.fixture
def office(gateway, tmp_path, monkeypatch):
    """Set up as it should be: the proxy with its password, and the authority."""
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *rest, **options):
        if host != "127.0.0.1":
            raise socket.gaierror(f"only the proxy knows {host}")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    for name in network.CERTIFICATE_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    with closing(Office(gateway.url, tmp_path)) as made:
        monkeypatch.setenv("HTTPS_PROXY", f"http://{made.signed_address}")
        monkeypatch.setenv("SSL_CERT_FILE", str(made.authority))
        yield made


def read_feed(gateway):
    with closing(iter(open_feed(gateway, ["call.score"]))) as entries:
        assert next(entries) == OPENED


def chat_with_nobody(gateway):
    with pytest.raises(Problem) as raised, open_chat(gateway, "nobody", "none") as chat:
        chat.next_entry(20)
    if "nobody" not in str(raised.value):  # else the gateway itself has answered
        raise raised.value


def outcomes(clients, monkeypatch, variables):
    """Each client's error under these variables, or "ok"; None unsets one."""
    messages = set()
    with monkeypatch.context() as patch:
        for name, value in variables.items():
            patch.delenv(name) if value is None else patch.setenv(name, str(value))
        for connect in clients:
            try:
                connect()
                messages.add("ok")
            except Problem as problem:
                messages.add(str(problem))
    assert "s3cret" not in str(messages)
    return messages


def setups(office):
    signed, no_file = office.signed_address, {"SSL_CERT_FILE": None}
    return [
        ({}, "ok"),
        ({"HTTPS_PROXY": signed}, "ok"),
        ({"HTTPS_PROXY": None, "all_proxy": f" http://{signed}/ "}, "ok"),
        ({"ALL_PROXY": "socks5://127.0.0.1:0", "HTTP_PROXY": "?", "NO_PROXY": "[::1], a:b"}, "ok"),
        (no_file | {"REQUESTS_CA_BUNDLE": office.authority, "NODE_EXTRA_CA_CERTS": "gone"}, "ok"),
        ({"SSL_CERT_FILE": office.stranger, "NODE_EXTRA_CA_CERTS": office.authority}, "ok"),
        ({"HTTPS_PROXY": office.address}, f"{office.address} (HTTPS_PROXY) wants a user"),
        ({"https_proxy": f"ana@{office.address}"}, "(https_proxy) wants a user"),
        ({"HTTPS_PROXY": "ana:s3cret@127.0.0.1:0"}, "through the proxy 127.0.0.1:0 (HTTPS_PROXY)"),
        ({"HTTPS_PROXY": "http://ana:s3cret/x@127.0.0.1:0"}, "HTTPS_PROXY is not a proxy's"),
        ({"HTTPS_PROXY": "http://ana:1#s3cret@127.0.0.1:0"}, "HTTPS_PROXY is not a proxy's"),
        ({"HTTPS_PROXY": None, "ALL_PROXY": f"socks5://{office.socks_address}"}, "ok"),
        ({"HTTPS_PROXY": f"socks4://{signed}"}, "HTTPS_PROXY must name an HTTP or SOCKS5 proxy"),
        ({"SSL_CERT_FILE": "gone.pem"}, "SSL_CERT_FILE names gone.pem"),
        ({"SSL_CERT_FILE": __file__}, "has no PEM certificate"),
        ({"SSL_CERT_FILE": office.stranger}, "not trusted by the authorities in SSL_CERT_FILE"),
        (no_file | {"SSL_CERT_DIR": "gone"}, "SSL_CERT_DIR cannot be read"),
    ]


def test_requests_streams_chats_and_login_use_the_same_proxy(office, shared_org, monkeypatch):
    def clients_for(url):
        def connected(use):
            with closing(Gateway(url, shared_org.admin)) as gateway:
                use(gateway)

        uses = (whoami, read_feed, chat_with_nobody)
        return [*(lambda use=use: connected(use) for use in uses), lambda: start_pairing(url)]

    # The gateway lets one address open only so many pairings.
    for number, (variables, expected) in enumerate(setups(office)):
        clients = clients_for(office.url)[: 3 if expected == "ok" and number else 4]
        messages = outcomes(clients, monkeypatch, variables)
        assert [expected in message for message in messages] == [True], (variables, messages)
    for url, expected in {
        "https://other.test": "is for another name",
        "https://barred.invalid": "would not connect to barred.invalid (HTTP 403)",
    }.items():
        assert [expected in message for message in outcomes(clients_for(url), monkeypatch, {})] == [
            True
        ]

    tunnels = office.tunnels
    for exempt in ("*", f"a.example, {HOST}", ".test", "*.test", office.url):
        messages = outcomes(clients_for(office.url), monkeypatch, {"NO_PROXY": exempt})
        assert [message.startswith(f"{HOST} cannot be reached.") for message in messages] == [
            True
        ], messages
    assert outcomes(clients_for(shared_org.url)[:3], monkeypatch, {"ALL_PROXY": "?"}) == {"ok"}
    assert office.tunnels == tunnels
    [message] = outcomes(clients_for(f"http://{HOST}"), monkeypatch, {"HTTP_PROXY": office.address})
    assert "(HTTP_PROXY) wants a user" in message


def test_a_socks_proxy_that_hangs_up_is_named(office, monkeypatch):
    with closing(Gateway("https://other.test", "key")) as gateway:
        variables = {"HTTPS_PROXY": f"socks5://{office.socks_address}"}
        [message] = outcomes([lambda: whoami(gateway)], monkeypatch, variables)
    assert f"{office.socks_address} (HTTPS_PROXY) would not connect to other.test" in message


def test_a_socks_proxy_that_never_answers_times_out(office, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_S", 0.05)
    with closing(Gateway(office.url, "key")) as gateway:
        variables = {"HTTPS_PROXY": f"socks5://{office.address}"}
        [message] = outcomes([lambda: whoami(gateway)], monkeypatch, variables)
    assert "did not answer in time" in message


def test_both_judges_use_the_same_proxy_and_certificates(office, judge_server, monkeypatch):
    monkeypatch.setattr(dialogue, "RETRIES", 0)
    for name in ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"):
        office.target_url = os.environ[name]
        monkeypatch.setenv(name, f"{office.url}/{office.target_url.split('/', 3)[3]}")

    def ask(provider):
        with closing(judges.open_judge(provider, '<workflow>\n1. Say "Hi"\n</workflow>')) as judge:
            judge.reply_to('{"agent_said": "Hi", "tool_calls": [], "call_ended": false}')

    for variables, expected in setups(office):
        messages = outcomes(
            [lambda: ask("anthropic"), lambda: ask("openai")], monkeypatch, variables
        )
        assert [expected in message for message in messages] == [True], (variables, messages)


def test_doctor_shows_the_proxy_and_syncs_child_uses_it(office, shared_org, cli, monkeypatch):
    def address_check():
        ran = cli("doctor", "--json", url=office.url)
        assert "s3cret" not in ran.out + ran.err
        return next(check for check in ran.json["checks"] if check["check"] == "address")

    suffix = f"through the proxy {office.address} (HTTPS_PROXY), trusting SSL_CERT_FILE"
    assert address_check()["detail"].endswith(suffix)
    monkeypatch.setattr(whole_list, "NICENESS", 0)
    with closing(session_at(office.url, shared_org.admin)) as session:
        session.store.prepare()
        assert whole_list.finish_child(whole_list.start_child(), session.sync_context)
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", "gone.pem")
    assert address_check()["state"] == "warning"
    monkeypatch.setenv("HTTPS_PROXY", office.address)
    assert address_check()["state"] == "blocked"


async def test_the_app_says_which_variable_keeps_it_offline(office, shared_org, monkeypatch):
    with closing(session_at(office.url, shared_org.admin)) as session:
        session.identify()
    monkeypatch.setenv("SSL_CERT_FILE", "gone.pem")
    async with open_app(shared_org, url=office.url, ready="○ offline") as user:
        await user.sees("SSL_CERT_FILE names gone.pem")
