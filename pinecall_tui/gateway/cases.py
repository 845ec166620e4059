"""Cases and groups. They are the org's, the same under either environment."""

import itertools
from collections.abc import Callable
from contextlib import closing

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway, checked
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.cases.case import DEFAULT_CAP, DISMISSED, PENDING, Case, CaseListing, Group
from pinecall_tui.models.wire.cases import CaseList, CaseRow, GroupList, GroupRow, GroupWhole
from pinecall_tui.models.wire.personas import GroupPersonas

MODEL_TIMEOUT_S = 180.0
_CASES_A_BATCH = 500


_CASE, _GROUP = "/v1/evals/cases/{id}", "/v1/evals/groups/{id}"
_CHANGES = ("status", "judge_was_wrong", "note")
LIST = Route("GET", "/v1/evals/cases", CaseList, query=("agent", "status"))
LIST_WHOLE = Route("GET", "/v1/evals/cases", CaseList, query=("agent", "status"), timeout_s=120)
CHANGE = Route("PATCH", _CASE, CaseRow, body=(*_CHANGES, "held_out", "kept_in_repo"))
KEEP = Route("POST", "/v1/evals/cases", CaseRow, body=("call", "name", "expect", "held_out"))
WRITE = Route("PUT", "/v1/agents/{slug}/cases/{name}", CaseRow, body=("golden", "held_out"))
FORGET = Route("DELETE", _CASE)
GROUPS = Route("GET", "/v1/evals/groups", GroupList, query=("agent",))
GROUP = Route("GET", _GROUP, GroupWhole)
CHANGE_GROUP = Route("PATCH", _GROUP, GroupRow, body=_CHANGES)
PROPOSE = Route("POST", f"{_GROUP}/propose", GroupRow, timeout_s=MODEL_TIMEOUT_S)
PERSONA = Route("POST", f"{_GROUP}/persona", GroupPersonas, timeout_s=MODEL_TIMEOUT_S)


def list_cases(
    gateway: Gateway, *, agent: str | None = None, status: str | None = None
) -> CaseListing:
    """Unpaged: any list but the pending one can run to megabytes."""
    route = LIST if status == PENDING else LIST_WHOLE
    return _inbox_of(gateway.ask(route, agent=agent, status=status))


def stream_cases(gateway: Gateway, take: Callable[[list[Case]], object]) -> int:
    """Every case, a batch at a time. It returns the cap, and only if the list was whole."""
    others: dict[str, object] = {}
    with closing(gateway.stream_items(LIST_WHOLE, "cases", others)) as wires:
        while batch := list(itertools.islice(wires, _CASES_A_BATCH)):
            take(_inbox_of(checked(LIST_WHOLE, {"cases": batch, "pending": 0})).cases)
    return _inbox_of(checked(LIST_WHOLE, others | {"cases": []})).cap


def all_case_ids(gateway: Gateway) -> set[str]:
    ids: set[str] = set()
    stream_cases(gateway, lambda batch: ids.update(case.id for case in batch))
    return ids


def poll_waiting(gateway: Gateway, known: bytes | None) -> tuple[bytes, CaseListing | None]:
    """None when the reply is the known one, which then costs no parsing."""
    body, reply = gateway.ask_again(LIST, known, status=PENDING)
    return body, _inbox_of(reply) if reply else None


def _inbox_of(reply: CaseList) -> CaseListing:
    cases = [Case.from_wire(wire) for wire in reply["cases"]]
    return CaseListing(cases, reply["pending"], reply.get("pending_at_most", DEFAULT_CAP))


def set_status(gateway: Gateway, case_id: str, status: str) -> Case:
    """There is no precondition: the last writer wins. 409 when the case already has it."""
    return Case.from_wire(gateway.ask(CHANGE, id=case_id, status=status))


def call_judge_wrong(gateway: Gateway, case_id: str, judge: str, note: str | None = None) -> Case:
    """Dismiss and label. The gateway must be in the environment of the case's call."""
    reply = gateway.ask(CHANGE, id=case_id, status=DISMISSED, judge_was_wrong=judge, note=note)
    return Case.from_wire(reply)


def mark_kept_in_repo(gateway: Gateway, case_id: str) -> Case:
    return Case.from_wire(gateway.ask(CHANGE, id=case_id, kept_in_repo=True))


def keep_call(
    gateway: Gateway, call: str, name: str, expect: Json | None = None, *, held_out: bool = False
) -> Case:
    """In the call's environment. It is born approved; with no `expect`, what broke is checked."""
    return Case.from_wire(gateway.ask(KEEP, call=call, name=name, expect=expect, held_out=held_out))


def write_case(gateway: Gateway, agent: str, golden: Json, *, held_out: bool = False) -> Case:
    reply = gateway.ask(WRITE, slug=agent, name=golden["name"], golden=golden, held_out=held_out)
    return Case.from_wire(reply)


def forget_case(gateway: Gateway, case_id: str) -> None:
    gateway.ask(FORGET, id=case_id)


def list_groups(gateway: Gateway, *, agent: str | None = None) -> list[Group]:
    """No route deletes a group, so one stays behind when a test's case is removed: not listed."""
    groups = map(Group.from_wire, gateway.ask(GROUPS, agent=agent)["groups"])
    return [group for group in groups if group.size or group.status != DISMISSED]


def read_group(gateway: Gateway, group_id: str) -> tuple[Group, list[Case]]:
    reply = gateway.ask(GROUP, id=group_id)
    return Group.from_wire(reply["group"]), [Case.from_wire(wire) for wire in reply["cases"]]


def call_group_wrong(gateway: Gateway, group_id: str, note: str | None = None) -> Group:
    """Dismisses whatever waits in it at that moment, and labels every call of it."""
    reply = gateway.ask(
        CHANGE_GROUP, id=group_id, status=DISMISSED, judge_was_wrong=True, note=note
    )
    return Group.from_wire(reply)


def propose(gateway: Gateway, group_id: str) -> Group:
    """Costs an eval each time."""
    return Group.from_wire(gateway.ask(PROPOSE, id=group_id))


def make_persona(gateway: Gateway, group_id: str) -> GroupPersonas:
    """Costs an eval each time; the persona is saved."""
    return gateway.ask(PERSONA, id=group_id)
