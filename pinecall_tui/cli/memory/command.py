"""`memory`: a contact's facts, forgetting them, and the verb's other sub-verbs."""

import argparse

from pinecall_tui.actions.memory import facts as memory
from pinecall_tui.actions.memory.forget import forget_contact
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import run_sub_verb
from pinecall_tui.cli.memory import evaluate, policy
from pinecall_tui.cli.parsing import SubVerbs
from pinecall_tui.core.text import one_line, suggestion
from pinecall_tui.models.memory.facts import Fact
from pinecall_tui.views.lines import line
from pinecall_tui.views.memory.facts import (
    contact_lines,
    forgotten_words,
    remaining_lines,
    tally_words,
)

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="show", takes_bare_word=True)
    for sub_verb in (
        verbs.add("show", "show what is remembered about a contact", show),
        verbs.add("forget", "erase what is remembered about a contact; asks first", forget),
    ):
        sub_verb.add_argument(
            "contact", metavar="CONTACT", help="a phone number, or the contact's id in your app"
        )
    policy.add_to(verbs)
    evaluate.add_to(verbs)
    parser.set_defaults(sub_verbs=list(verbs.parsers))


def show(args: argparse.Namespace, session: Session) -> int:
    rows = memory.read_history(session, args.contact)
    facts = [Fact.from_wire(row) for row in rows]
    about = f" · {session.env} · {tally_words(facts)}"
    heading = [line((one_line(args.contact), "accent"), (about, "muted"))] if facts else []
    document = {"contact": args.contact, "facts": rows}
    output.answer(args, document, lambda: [*heading, *contact_lines(args.contact, facts)])
    if not facts:
        output.note(f"Looked in {session.env}.{suggestion(args.contact, args.sub_verbs)}")
    return 0


def forget(args: argparse.Namespace, session: Session) -> int:
    output.confirm(args, memory.forget_question(session, args.contact))
    done = forget_contact(session, args.contact)
    heading = (output.done if done.count else line)(forgotten_words(args.contact, done))
    document = {
        "forgotten": done.count,
        "calls": done.calls,
        "cases": done.cases,
        "warnings": [words for words in (done.unreached, done.problem) if words],
    }
    output.answer(args, document, lambda: [heading, *remaining_lines(done)])
    if not done.count:
        output.note(f"Looked in {session.env}.")
    return 2 if done.problem else 0
