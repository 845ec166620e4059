"""`w`: the judge was wrong. It labels the call, so it needs a call that this key can read."""

from collections import Counter
from collections.abc import Callable, Sequence

from pinecall_tui import store, widgets
from pinecall_tui.actions.cases import decide_now
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases.case import DISMISSED, Case, Group
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.groups.labels import whole_group_words
from pinecall_tui.views.lines import BLANK, Span, line

# Called with the cases, the verdict, and a sentence on those that were left waiting.
Decide = Callable[[Sequence[Case], Verdict, str], object]
_NOTE_HINT = "A note for the judge's calibration (optional)"
_NEEDS_CALL = "Calling a judge wrong labels the call, and this key cannot read it."


def ask_about_cases(context: AppContext, seen: Sequence[Case], decide: Decide) -> None:
    judges = [
        judge for judge, _ in Counter(judge for case in seen for judge in case.judges).most_common()
    ]
    if not judges:
        raise Problem(
            "No judge broke this case: a person kept it. Press "
            f"{key_name('cases.dismiss', 'd')} to dismiss it."
        )
    if why := _why_unreadable(context, [case for case in seen if case.judges]):
        plainly = widgets.dialogs.Answer(
            "d", "Dismiss without a label", lambda: decide(seen, Verdict(DISMISSED), "")
        )
        context.app.push_screen(
            widgets.dialogs.Dialog("The judge was wrong", [line(_NEEDS_CALL), line(why)], [plainly])
        )
    else:
        _pick_judge(context, seen, judges, decide, is_bulk=len(seen) > 1)


def ask_about_group(
    context: AppContext, group: Group, seen: Sequence[Case], decide: Decide
) -> None:
    why = _why_unreadable(context, decide_now.split_by_judge(seen, group.judge)[0])
    if why is None:
        _pick_judge(context, seen, [group.judge], decide, is_bulk=True)
        return

    plan = decide_now.plan_whole_group(group, store.inbox.cases_of_group(context.store, *group.ids))
    unsent = {decision.group for decision in context.inbox.decisions if decision.is_unsent}
    if unsent.intersection(group.ids):
        raise Problem("A decision on this group is still on its way. Wait for it, then try again.")
    if {case.id for case in plan.meant} - {case.id for case in seen}:
        raise Problem("A case has only just arrived. Look, then press again.")

    def send(_judge: str) -> None:
        verdict = Verdict(DISMISSED, (group.judge,), picker.note)
        context.work(
            f"Dismissing the {group.judge} group",
            lambda: decide_now.decide_group_now(context.session, plan, verdict),
            report,
        )

    def report(done: decide_now.GroupOutcome) -> None:
        picker.drop_draft()
        dismissed = f"{count(len(done.decided), 'case')} dismissed: {group.judge} was wrong."
        context.say(f"{dismissed} {_left_waiting(done.still_waiting)}", "good")

    lines = [
        line(f"{_NEEDS_CALL} {why}"),
        BLANK,
        line("The gateway can do it for the whole group instead, at once."),
        line(whole_group_words(group.judge, plan.meant, plan.labelled)),
    ]
    options = [(group.judge, _option(group.judge, ""))]
    picker = widgets.note_picker.NotePicker(
        "The judge's mistake",
        options,
        send,
        lines=lines,
        verb="Dismiss the group now",
        note_hint=_NOTE_HINT,
        quotes=store.written_files.Quotes(groups=[group.id]),
    )
    context.app.push_screen(picker)


def _why_unreadable(context: AppContext, cases: Sequence[Case]) -> str | None:
    return next(
        filter(None, (decide_now.why_unreadable(context.session, case) for case in cases)), None
    )


def _option(judge: str, detail: str) -> list[Span]:
    return [(judge, "strong"), (f"  {detail}", "muted")]


def _left_waiting(skipped: Sequence[Case]) -> str:
    return f"{len(skipped)} left waiting, broken by another judge." if skipped else ""


def _pick_judge(
    context: AppContext, seen: Sequence[Case], judges: list[str], decide: Decide, *, is_bulk: bool
) -> None:
    def chosen(wrong: tuple[str, ...]) -> None:
        meant, skipped = decide_now.split_by_judge(seen, wrong[0]) if is_bulk else (list(seen), [])
        if not meant:
            raise Problem("Another judge broke each of these too. Decide them one by one.")
        decide(meant, Verdict(DISMISSED, wrong, picker.note), _left_waiting(skipped))
        picker.drop_draft()

    options: list[tuple[tuple[str, ...], list[Span]]]
    if is_bulk:
        words = "Cases that only this judge broke are dismissed. The others keep waiting."
        sizes = {judge: len(decide_now.split_by_judge(seen, judge)[0]) for judge in judges}
        total = count(len(seen), "case")
        options = [((judge,), _option(judge, f"{sizes[judge]} of {total}")) for judge in judges]
    else:
        words = f"“{seen[0].opening_line}” is dismissed."
        options = [((broke.judge,), _option(broke.judge, broke.reason)) for broke in seen[0].broke]
        if len(judges) > 1:
            options.append((tuple(judges), _option("all of them", listed(judges))))
    lines = [line(f"{words} The judge gets a calibration label, which stays once it is sent.")]
    title = "Which judge was wrong?" if len(options) > 1 else "The judge was wrong"
    picker = widgets.note_picker.NotePicker(
        title,
        options,
        chosen,
        lines=lines,
        verb="Dismiss",
        note_hint=_NOTE_HINT,
        quotes=store.written_files.Quotes(cases=sorted(case.id for case in seen)),
    )
    context.app.push_screen(picker)
