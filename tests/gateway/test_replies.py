"""How a reply and a stream are read, without a gateway."""

import json

import httpx
import pytest

from pinecall_tui.core.errors import GatewayProblem
from pinecall_tui.gateway import calls, cases
from pinecall_tui.gateway.client import checked
from pinecall_tui.gateway.stream import entries_of

CASE = {
    "id": "case_1",
    "agent": "front-desk",
    "name": "a-visit",
    "status": "pending",
    "golden": {"turns": [{"say": "Hello", "then": []}]},
    "source_env": "sandbox",
    "created_at": 1,
}


def test_a_reply_keeps_the_fields_that_we_do_not_declare():
    reply = {"mood": "calm", **CASE}
    sent = json.dumps(reply)
    assert json.dumps(checked(cases.KEEP, reply)) == sent


@pytest.mark.parametrize(
    ("route", "reply"),
    [
        (cases.KEEP, CASE | {"source_version": "newest"}),
        (calls.LOG, {"entries": [{"seq": 1, "type": "new.kind", "data": {"text": 7}}]}),
    ],
)
def test_an_odd_detail_does_not_refuse_the_reply(route, reply):
    assert checked(route, reply) == reply


@pytest.mark.parametrize(
    ("route", "reply", "place"),
    [
        (cases.KEEP, CASE | {"id": None}, "id"),
        (cases.KEEP, CASE | {"golden": {"turns": "Hello"}}, "golden.turns"),
        (cases.KEEP, None, "the reply"),
        (calls.LOG, {"entries": [{"seq": 1, "type": "error", "data": "x"}]}, "entries.0.data"),
    ],
)
def test_a_misshapen_reply_is_refused_with_the_place(route, reply, place):
    with pytest.raises(GatewayProblem, match=rf"cannot be read \({place}: "):
        checked(route, reply)


def test_a_stream_gives_a_callers_line_separators_whole_and_skips_pings():
    entry = {"seq": 1, "type": "turn.user", "data": {"text": "sí\u2028no\u2029y\x85ya"}}
    event = f"id: 1\ndata: {json.dumps(entry, ensure_ascii=False)}\n\n"
    body = f": ping\n\n{event}: ping\n\ndata: [1]\n\n{event}data: {{".encode()
    response = httpx.Response(
        200,
        headers={"content-type": "text/event-stream"},
        content=(bytes([byte]) for byte in body),
    )
    assert list(entries_of(response)) == [entry, entry]
