"""Deciding and undoing, with the words that say what happened: for cases and for groups."""

from collections.abc import Sequence

from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases.case import APPROVED, DISMISSED, STATUS_NAMES, Case
from pinecall_tui.models.cases.decisions import CONFLICT, PAST_TENSE, Decision, Verdict
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.lines import Line, fit, line


def decide(context: AppContext, seen: Sequence[Case], verdict: Verdict, *, also: str = "") -> None:
    made = context.decision_queue.decide(seen, verdict)
    if conflicts := [decision for decision in made if decision.state == CONFLICT]:
        who = context.session.name_of(conflicts[0].found_by)
        cases = count(len(conflicts), "case")
        context.say(
            f"{cases} decided first by {who}, so yours was not sent. "
            f"{key_name('app.outbox', 'U')} to overrule.",
            "warn",
        )
    elif not made:
        context.say(f"Nothing to do: already {PAST_TENSE[verdict.status]}, or gone. {also}")
    else:
        what = (
            f"“{fit(seen[0].opening_line, 30).rstrip()}”"
            if len(seen) == 1
            else count(len(made), "case")
        )
        undo = context.key_for_action("undo")
        sentences = (f"{what} {verdict.words}.", also, undo and f"{undo} undoes it.")
        context.say(" ".join(filter(None, sentences)), "good")


def why_not_undo(context: AppContext) -> str | None:
    return None if context.decision_queue.can_undo else "There is nothing to undo."


def undo(context: AppContext) -> Decision:
    """The first of the decisions taken back, for putting the cursor on."""
    undone = context.decision_queue.undo()
    first = (undone.withdrawn + undone.reversed)[0]
    case = context.inbox.case_by_id(first.case_id)
    if not undone.reversed and case and case.status != first.seen_status:
        who = context.session.name_of(case.decided_by)
        theirs = f"{PAST_TENSE.get(case.status, case.status)} by {who}"
        context.say(f"Yours is withdrawn. The case stays {theirs}.")
        return first
    if not undone.reversed:
        context.say(f"Undone: {count(len(undone.withdrawn), 'decision')}, never sent.", "good")
        return first
    labels = sorted(
        {judge for decision in undone.reversed for judge in decision.verdict.wrong_judges}
    )
    if case and context.session.config.label_approvals and first.verdict.status == APPROVED:
        labels = list(case.judges)
    stays = (
        f"The label on {listed(labels)} stays"
        if labels
        else "It still shows you as the last to decide it"
    )
    tab = STATUS_NAMES.get(first.seen_status, first.seen_status)
    context.say(f"Already sent, so it goes back to {tab}. {stays}.", "warn" if labels else "good")
    return first


def decision_notice(context: AppContext, decision: Decision) -> Line:
    """A decision's state, for the top of a case's preview."""
    note = decision.verdict.note
    wanted = decision.verdict.words + (f", noting “{note}”" if note else "")
    if decision.has_failed:
        words = f"You {wanted}; sending it failed, and is tried again. {decision.problem}"
        return line((words, "bad"), gutter=[("↑ ", "bad")])
    if decision.is_unsent:
        return line((f"You {wanted}; not sent yet.", "warn"), gutter=[("↑ ", "warn")])
    if decision.is_in_doubt:
        words = f"You {wanted}. {decision.problem}"
    elif decision.state == CONFLICT:
        theirs = PAST_TENSE.get(decision.found_status or DISMISSED, decision.found_status)
        who = context.session.name_of(decision.found_by)
        words = f"Already {theirs} by {who}, so yours ({wanted}) was not sent."
    else:
        words = f"Yours ({wanted}) was refused. {decision.problem}"
    return line((words, "bad"), gutter=[("! ", "bad")])
