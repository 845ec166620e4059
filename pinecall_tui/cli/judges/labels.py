"""`judges label`, and `judges try --labelled`."""

import argparse

from pinecall_tui.actions.judges import edit, labels
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.judges.judge import Draft, Trial
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.views.judges import labels as views
from pinecall_tui.views.judges.report import cost_line
from pinecall_tui.views.lines import paragraphs


def label(args: argparse.Namespace, session: Session) -> int:
    made, judgment = labels.label_now(
        session, args.name, args.call, held=args.verdict == Outcome.HELD
    )
    document = {
        "call": made.call,
        "judge": made.judge,
        "agent": made.agent,
        "env": made.env,
        "label": args.verdict,
        "verdict": judgment.verdict if judgment else None,
    }
    done = output.done((made.call, "accent"), f" is labelled {args.verdict}, in {made.env}")
    return output.answer(args, document, lambda: [done, views.reveal_line(made, judgment)])


def try_on_labels(
    args: argparse.Namespace, session: Session, agent: str, asked: Draft | str
) -> Trial:
    judge = edit.find_judge(edit.read_judges(session, agent), agent, args.name)
    draft = asked if isinstance(asked, Draft) else None
    if reason := labels.why_not_try(session, agent, judge, draft):
        raise Problem(reason)
    output.note(edit.cost_words(labels.calls_to_try(session, agent, judge)))
    output.progress("Asking the judge")
    trial, comparison, unreadable = labels.try_on_labels(session, agent, judge, draft)
    output.answer(
        args,
        {**trial.wire, **views.comparison_json(comparison), "unreadable": unreadable},
        lambda: paragraphs(
            views.comparison_lines(comparison, unreadable),
            views.disagreement_lines([pair for pair in comparison.after if pair.is_disagreement]),
            [cost_line(trial)],
        ),
    )
    return trial
