"""Judges, which both environments share, and their calibration. An agent of None is the org."""

from collections.abc import Sequence
from dataclasses import asdict

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.judges.judge import Draft, Trial
from pinecall_tui.models.wire.judges import CalibrationReply, JudgeRow, JudgesReply, TriedReply

_DRAFT = ("question", "answer", "choices", "when", "trigger", "reads")
_AGENTS = "/v1/agents/{slug}/judges"
_ORGS = "/v1/org/judges"
LIST = Route("GET", _AGENTS, JudgesReply)
WRITE = Route("PUT", _AGENTS + "/{name}", JudgesReply, body=(*_DRAFT, "on"))
DELETE = Route("DELETE", _AGENTS + "/{name}", JudgesReply)
ORG_LIST = Route("GET", _ORGS, JudgesReply)
ORG_WRITE = Route("PUT", _ORGS + "/{name}", JudgesReply, body=(*_DRAFT, "on"))
ORG_DELETE = Route("DELETE", _ORGS + "/{name}", JudgesReply)
# One model request after another, for up to 50 calls.
TRY = Route(
    "POST", _AGENTS + "/try", TriedReply, body=("name", *_DRAFT, "last", "calls"), timeout_s=900
)
CALIBRATION = Route("GET", "/v1/evals/calibration", CalibrationReply, query=("agent",))
LABEL = Route("POST", "/v1/evals/calibration", body=("call", "judge", "held"))


def list_judges(gateway: Gateway, agent: str | None) -> list[JudgeRow]:
    return gateway.ask(LIST if agent else ORG_LIST, slug=agent)["judges"]


def write_judge(gateway: Gateway, agent: str | None, draft: Draft) -> list[JudgeRow]:
    """Overwrites one of that name without a word."""
    return gateway.ask(WRITE if agent else ORG_WRITE, slug=agent, **asdict(draft))["judges"]


def switch_judge(gateway: Gateway, agent: str | None, name: str, *, on: bool) -> list[JudgeRow]:
    return gateway.ask(WRITE if agent else ORG_WRITE, slug=agent, name=name, on=on)["judges"]


def delete_judge(gateway: Gateway, agent: str | None, name: str) -> list[JudgeRow]:
    return gateway.ask(DELETE if agent else ORG_DELETE, slug=agent, name=name)["judges"]


def try_judge(
    gateway: Gateway, agent: str, judge: Draft | str, last: int, calls: Sequence[str]
) -> Trial:
    """Paid for, and saves nothing. Calls that are named take the place of the last ones."""
    asked = {"name": judge} if isinstance(judge, str) else asdict(judge)
    which: Json = {"calls": list(calls)} if calls else {"last": last}
    return Trial.from_wire(gateway.ask(TRY, slug=agent, **asked, **which))


def read_calibration(gateway: Gateway, agent: str | None) -> CalibrationReply:
    return gateway.ask(CALIBRATION, agent=agent)


def label_call(gateway: Gateway, call: str, judge: str, *, held: bool) -> None:
    """What the judge should have answered. It replaces an earlier label of that call."""
    gateway.ask(LABEL, call=call, judge=judge, held=held)
