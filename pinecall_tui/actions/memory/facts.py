"""Reading and erasing what is remembered of contacts. None of it passes through the store."""

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.memory.facts import ContactPage, Fact
from pinecall_tui.models.wire.memory import FactRow


def why_not_open(session: Session) -> str | None:
    """One permission covers reading and erasing."""
    return session.identity.lacks("memory") or session.identity.barred_from(session.env)


def why_not_sent(contact: str) -> str | None:
    if "/" in contact or contact.strip() in ("", ".", ".."):
        return (
            f"The contact {contact!r} cannot be sent: no route of the gateway takes one that is "
            "empty, only dots, or has a slash. Give the number or the id that the call carried."
        )
    return None


def check_contact(contact: str) -> str:
    if reason := why_not_sent(contact):
        raise Problem(reason)
    return contact


def read_history(session: Session, contact: str) -> list[FactRow]:
    """Every fact ever kept of the contact, by any agent, as the gateway words it."""

    return gateway.memory.read_history(session.gateway, check_contact(contact))


def browse_contacts(session: Session, words: str = "", after: str | None = None) -> ContactPage:

    page = gateway.memory.list_current(session.gateway, session.agent, words, after)
    texts: dict[str, list[str]] = {}
    for row in page["facts"]:
        texts.setdefault(row["contact"], []).append(row["text"])
    return ContactPage(texts, page.get("next"))


def forget_question(session: Session, contact: str) -> str:
    place = f"for every agent in {session.env}"
    return f"Erase all that is remembered about {check_contact(contact)}, {place}, for good?"


def end_fact(session: Session, fact: Fact) -> None:
    """It is no longer recalled, and stays in the contact's history."""

    gateway.memory.end_fact(session.gateway, fact.id or "")
