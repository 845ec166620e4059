"""`judges add`, `on`, `off`, `rm` and `try`."""

import argparse

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.judges import edit
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.judges import labels
from pinecall_tui.cli.judges.read import agent_of
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.judges.judge import Draft, Judge, check_draft
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.views.judges.report import trial_lines

_DEFAULT_CALLS = 10


def add(args: argparse.Namespace, session: Session) -> int:
    draft, agent = _draft_of(args), _agent_to_write(args, session)
    try:
        now = edit.save(session, agent, draft)
    except edit.NameTaken:
        output.confirm(args, f"Replace the judge {draft.name} of {edit.whose(agent)}?")
        now = edit.save(session, agent, draft, replace=True)
    return _answer(args, now, f"is saved for {edit.whose(agent)}")


def switch(args: argparse.Namespace, session: Session) -> int:
    agent = _agent_to_write(args, session)
    now = edit.switch(session, agent, args.name, on=args.sub_verb == "on")
    return _answer(args, now, f"is {args.sub_verb} for {edit.whose(agent)}")


def remove(args: argparse.Namespace, session: Session) -> int:
    agent = _agent_to_write(args, session)
    edit.find_removable(session, agent, args.name)
    output.confirm(args, f"Delete the judge {args.name} of {edit.whose(agent)}, for good?")
    return _answer(args, edit.remove(session, agent, args.name), "is deleted")


def try_judge(args: argparse.Namespace, session: Session) -> int:
    fields = (args.question, args.asks, args.answer, args.when, args.reads)
    judge = args.name if all(field is None for field in fields) else _draft_of(args)
    calls, last = _words_of(args.calls), args.last or _DEFAULT_CALLS
    if args.calls is not None and not calls:
        raise Problem("--calls names no call. Give their ids, joined by commas.")
    agent = choose_agent(session)
    if args.labelled:
        trial = labels.try_on_labels(args, session, agent, judge)
    else:
        output.note(edit.cost_words(len(calls) or last))
        output.progress("Asking the judge")
        trial = edit.try_judge(session, agent, judge, last=last, calls=calls)
        output.answer(args, trial.wire, lambda: trial_lines(trial))
    judgments = (judgment for _, judgment, _ in trial.rows if judgment)
    return (
        0
        if any(
            judgment.answer or judgment.verdict in (Outcome.HELD, Outcome.BROKEN, "na")
            for judgment in judgments
        )
        else 2
    )


def _agent_to_write(args: argparse.Namespace, session: Session) -> str | None:
    agent = agent_of(args, session)
    output.note(edit.SHARED)
    return agent


def _answer(args: argparse.Namespace, now: list[Judge], words: str) -> int:
    document = {"judges": [judge.wire for judge in now], "done": f"{args.name} {words}"}
    return output.answer(args, document, lambda: [output.done((args.name, "accent"), f" {words}")])


def _draft_of(args: argparse.Namespace) -> Draft:
    if args.question is not None and args.asks is not None:
        raise Problem("The question is given twice. Keep either QUESTION or --asks.")
    answer, _, choices = (args.answer or "verdict").partition(":")
    when, _, trigger = (args.when or "always").partition(":")
    return check_draft(
        Draft(
            name=args.name,
            question=args.question or args.asks or "",
            answer=answer,
            choices=_words_of(choices),
            when=when,
            trigger=trigger.strip() or None,
            reads=_words_of(args.reads),
        )
    )


def _words_of(typed: str | None) -> tuple[str, ...]:
    """Each once, since a call that is named twice would be paid for twice."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, (typed or "").split(",")))))
