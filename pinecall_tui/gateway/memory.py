"""Contacts' facts. The gateway records every read of them in the org's audit log."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.memory import CurrentReply, FactHistory, FactRow, ForgottenReply

PAGE_SIZE = 200
_LONGEST_SEARCH = 200
_PAGING = ("q", "after", "limit")

HISTORY = Route("GET", "/v1/contacts/{contact}/memory", FactHistory)
FORGET = Route("DELETE", "/v1/contacts/{contact}/memory", ForgottenReply)
OF_ORG = Route("GET", "/v1/memory", CurrentReply, query=_PAGING)
OF_AGENT = Route("GET", "/v1/agents/{slug}/memory", CurrentReply, query=_PAGING)
END = Route("DELETE", "/v1/memory/facts/{id}", ForgottenReply)


def read_history(gateway: Gateway, contact: str) -> list[FactRow]:
    """Current facts first. A contact that nobody knows has none."""
    return gateway.ask(HISTORY, contact=contact)["facts"]


def forget_contact(gateway: Gateway, contact: str) -> int:
    return gateway.ask(FORGET, contact=contact)["forgotten"]


def list_current(
    gateway: Gateway, agent: str | None, words: str, after: str | None
) -> CurrentReply:
    """One page of the facts that this agent's calls taught, or every agent's."""
    route, wanted = OF_AGENT if agent else OF_ORG, words[:_LONGEST_SEARCH] or None
    return gateway.ask(route, slug=agent, q=wanted, after=after, limit=PAGE_SIZE)


def end_fact(gateway: Gateway, fact_id: str) -> None:
    gateway.ask_or_none(END, id=fact_id)
