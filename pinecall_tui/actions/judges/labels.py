"""Labelling one call at once, and trying a judge against the user's labels."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pinecall_tui import gateway, store
from pinecall_tui.actions.calls.find import find_ended_call
from pinecall_tui.actions.judges import edit
from pinecall_tui.actions.judges.label_queue import record_label, why_not_label
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_call
from pinecall_tui.core.errors import Problem, StoreProblem
from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.judges.calibration import Comparison
from pinecall_tui.models.judges.judge import MOST_TRIED, Draft, Judge, Trial
from pinecall_tui.models.judges.labels import SENT, Label, current_judgment, draft_key, held_by


class LabelledTrial(NamedTuple):
    trial: Trial
    comparison: Comparison
    # Labels whose calls are erased, or out of this key's reach.
    unreadable: int


def label_now(
    session: Session, name: str, call_id: str, *, held: bool
) -> tuple[Label, Judgment | None]:
    """With what the judge said. The call decides the agent and the environment."""
    asked_at = time.time()
    call = find_ended_call(session, call_id)
    agent = call.entries[0].get("agent") or ""
    judge = edit.find_judge(edit.read_judges(session, agent), agent, name)
    if reason := why_not_label(judge):
        raise Problem(reason)
    # First, since a label that could not be kept here would be in no matrix.
    session.store.prepare_state()
    gateway.judges.label_call(session.gateway.in_env(call.env), call.id, name, held=held)
    label = record_label(session.store, call, Label(call.id, name, agent, call.env, held, 0, SENT))
    store.labels.update(session.store, label)
    cache_call(session, call, asked_at)
    return label, current_judgment(call, judge)


def calls_to_try(session: Session, agent: str, judge: Judge) -> int:
    """The most that `try_on_labels` pays for."""
    labelled = store.labels.read_labelled(session.store, judge, agent, session.env)
    return min(len(labelled.pairs), MOST_TRIED)


def why_not_try(session: Session, agent: str, judge: Judge, draft: Draft | None) -> str | None:
    if reason := why_not_label(replace(judge, answer=draft.answer) if draft else judge):
        return reason
    if calls_to_try(session, agent, judge):
        return None
    return (
        f"You have labelled no {session.env} call of {agent} for {judge.name}. "
        "Label some on the Judges screen, or with `pinecall-tui judges label`."
    )


def try_on_labels(
    session: Session, agent: str, judge: Judge, draft: Draft | None = None
) -> LabelledTrial:
    """The draft, or else the saved judge, on the newest labels. Paid for, so never retried."""
    if reason := why_not_try(session, agent, judge, draft):
        raise Problem(reason)
    newest = store.labels.read_labelled(session.store, judge, agent, session.env).pairs[:MOST_TRIED]
    # One call that has gone would fail the whole trial, after the others were paid for.
    before = [pair for pair in newest if gateway.calls.is_readable(session.gateway, pair.call)]
    if not before:
        raise Problem("The labelled calls are erased, or this key cannot read them. Label others.")
    trial = edit.try_judge(
        session, agent, draft or judge.name, calls=[pair.call for pair in before]
    )
    verdicts = {call: held_by(judgment) for call, judgment, _ in trial.rows}
    # They become the judge's matrix once it is worded so. An outage replaces no verdict.
    answered = {
        call: verdicts[call]
        for call, judgment, _ in trial.rows
        if judgment and (verdicts[call] is not None or judgment.verdict == "na")
    }
    with suppress(StoreProblem):
        wording = draft_key(draft or Draft.of(judge))
        store.labels.save_verdicts(session.store, judge.name, wording, answered)
    after = [pair._replace(verdict=verdicts.get(pair.call)) for pair in before]
    return LabelledTrial(trial, Comparison(before, after), len(newest) - len(before))
