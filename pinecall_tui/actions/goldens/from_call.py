"""A golden made of a call, with checks suggested by what happened in it."""

from pinecall_tui import gateway
from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.runs.preflight import read_agent_parts
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import KeyRefused, Refused
from pinecall_tui.core.text import Json, slug_of
from pinecall_tui.models.calls.call import CALLER, Call
from pinecall_tui.models.cases.long_calls import cut_of, recalled_facts
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.goldens.suggest import suggestions_for, with_picked
from pinecall_tui.models.identity import SANDBOX


def golden_from_call(
    session: Session, call: Call, name: str | None = None, *, from_seq: int | None = None
) -> Json:
    """The call must have ended. Of one that is too long, the golden has the last turns.

    It may check nothing, when the call shows nothing to check: `save_golden` then warns.
    """
    client, cut = session.gateway.in_env(call.env), cut_of(call) if from_seq is None else None
    name = name or name_for(call)
    golden = gateway.calls.golden_of_call(client, call.id, name, cut.after_seq if cut else from_seq)
    if cut and (facts := recalled_facts(call)):
        golden["memory"] = facts
    return with_suggested_checks(session, golden, call)


def with_suggested_checks(session: Session, golden: Json, call: Call) -> Json:
    parts = parts_if_running(session, agent_of(session, call), call.env)
    return with_picked(golden, suggestions_for(golden, call, parts))


def name_for(call: Call) -> str:
    first = next((moment.text for moment in call.moments if moment.kind == CALLER), "")
    return f"{slug_of(first) or 'call'}-{call.id.removeprefix('call_')[:6]}"


def agent_of(session: Session, call: Call) -> str:
    return call.entries[0].get("agent") or choose_agent(session)


def parts_if_running(session: Session, agent: str, env: str = SANDBOX) -> AgentParts | None:
    """Of the sandbox, where goldens are played, else of `env`. None when no process runs it."""
    for place in dict.fromkeys([SANDBOX, env]):
        try:
            return read_agent_parts(session.pinned_to(place), agent)
        except KeyRefused:
            raise
        except Refused:
            continue
    return None
