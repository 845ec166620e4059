"""Each step of `ship`, from its question to its result.

A write to production takes `y`, so that an Enter typed ahead cannot reach it.
"""

from collections.abc import Callable
from functools import partial

from pinecall_tui.actions.ship import end
from pinecall_tui.actions.ship import start as starting
from pinecall_tui.actions.ship.deploy import mark_deployed
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.typed import moment_in, percent_in
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.settings.versions import CORNER_NAMES, TEAM, YOURS
from pinecall_tui.models.ship.notes import DEFAULT_SHARE, WIDEST_SHARE, WORSE
from pinecall_tui.models.ship.plan import StartPlan
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.ship.auto import AutoShip
from pinecall_tui.views.lines import Line, line, paragraphs, warning_line
from pinecall_tui.views.ship import report as views
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.form import Blank, Form, Values

_SOURCES = {source: CORNER_NAMES[source] for source in (YOURS, TEAM)}
_AUTO = (
    "If the candidate proves better, every real caller gets it. If it proves worse, it is taken "
    "away. Neither asks again, and a colleague's save switches auto off."
)
_WHILE_OPEN = "Auto goes on behind the other screens. When you quit, the canary stays as it is."


def _confirm(
    context: AppContext,
    question: str,
    lines: list[Line],
    verb: str,
    then: Callable[[], object],
    key: str = "y",
) -> None:
    """The question leads the text, since a title would be cut."""
    text = paragraphs([line((question, "bad"))], lines)
    context.app.push_screen(Dialog("Production", text, [Answer(key, verb, then)]))


def _write(context: AppContext, doing: str, step: Callable[[], ShipStatus]) -> None:
    context.work(doing, step, lambda now: context.say(f"{views.state_words(now)}.", "good"))


def _share_in(values: Values, least: int) -> int:
    percent = percent_in(values["share"])
    if percent is None or not least <= percent <= WIDEST_SHARE:
        raise Problem(f"The share is a whole number from {least} to {WIDEST_SHARE}.")
    return percent


def ask_to_start(context: AppContext, last: ShipStatus, group: Group | None, source: str) -> None:
    session, agent = context.session, last.agent

    def read_plan(values: Values) -> StartPlan:
        share, note = _share_in(values, 1), values["note"]
        return starting.plan_start(session, agent, group, share, source=values["from"], note=note)

    def confirm(plan: StartPlan) -> None:
        def start() -> None:
            form.drop_draft()
            _write(
                context, f"Starting the canary of {agent}", lambda: starting.start(session, plan)
            )

        again = last.shipment and last.shipment.candidate.config == plan.change.config
        warnings = [warning_line(f"An earlier canary of these settings was worse. {last.reason}")]
        lines = paragraphs(
            warnings if again and last.verdict == WORSE else [],
            views.plan_lines(plan, session.name_of, is_proof_first=True),
        )
        _confirm(context, views.start_question(plan), lines, "Start the canary", start)

    blanks = [
        Blank(
            "share", "Share, in %", str(DEFAULT_SHARE), help="A wider one gets a verdict sooner."
        ),
        Blank("from", "Settings of", source, options=_SOURCES),
        Blank("note", "Note", hint="the reason, for the history"),
    ]
    form = Form(
        f"Start a canary of {agent}",
        blanks,
        lambda values: context.work(
            f"Reading the settings of {agent}", partial(read_plan, values), confirm
        ),
        verb="Show what changes",
        check=lambda values: _share_in(values, 1),
        subject=(group and group.id, source),
    )
    context.app.push_screen(form)


def ask_for_share(context: AppContext, seen: ShipStatus) -> None:
    def check(values: Values) -> None:
        if reason := end.why_not_share(seen, _share_in(values, 0), in_app=True):
            raise Problem(reason)

    def confirm(values: Values) -> None:
        form.drop_draft()
        percent = _share_in(values, 0)
        step = partial(end.share, context.session, seen, percent)
        _confirm(
            context,
            views.share_question(seen, percent),
            paragraphs(views.summary_lines(seen), views.save_lines(seen)),
            "Change the share",
            lambda: _write(context, f"Changing the share of {seen.agent}", step),
        )

    form = Form(
        f"Change the share of v{seen.rollout.canary_version.number}",
        [Blank("share", "Share, in %", hint="50", help="50 gets a verdict soonest. 0 pauses it.")],
        confirm,
        lines=[line(f"{views.state_words(seen)}.")],
        verb="Go on",
        check=check,
    )
    context.app.push_screen(form)


def ask_to_end(context: AppContext, seen: ShipStatus, *, promotes: bool) -> None:
    """A colleague's save is asked about first."""
    is_forced = promotes and seen.verdict == WORSE

    def write(keeps: bool | None) -> None:
        context.shared(AutoShip).switch_off(seen.agent)
        step = partial(end.promote, force=is_forced) if promotes else end.stop
        doing = f"{'Promoting' if promotes else 'Stopping'} the canary of {seen.agent}"
        _write(context, doing, lambda: step(context.session, seen, keeps_saves=keeps))

    def confirm(keeps: bool | None = None) -> None:
        question = (views.promote_question if promotes else views.stop_question)(seen)
        lines = paragraphs(
            [line(seen.reason)] if seen.reason else [],
            views.ending_lines(seen, promotes=promotes, keeps_saves=bool(keeps)),
        )
        verb = "Promote it anyway" if is_forced else "Promote it" if promotes else "Stop it"
        _confirm(context, question, lines, verb, partial(write, keeps), "F" if is_forced else "y")

    if not seen.saves:
        confirm()
        return
    answers = [
        Answer("K", "Keep the save", partial(confirm, True)),
        Answer("D", "Drop the save", partial(confirm, False)),
    ]
    title = "Should every call get this save when the canary ends?"
    context.app.push_screen(Dialog(title, views.save_lines(seen), answers))


def ask_to_watch(context: AppContext, seen: ShipStatus) -> None:
    _confirm(
        context,
        f"Promote or stop the canary of {seen.agent} by itself?",
        paragraphs([line(_AUTO)], [line((_WHILE_OPEN, "muted"))]),
        "Switch auto on",
        lambda: context.shared(AutoShip).switch_on(seen),
    )


def ask_when_deployed(context: AppContext, agent: str, group: Group | None) -> None:
    def moment(values: Values) -> float:
        if (at := moment_in(values["at"] or "now")) is None:
            raise Problem("Type now, 3h for that long ago, or a time such as 2026-05-01T14:30.")
        return at

    def done(now: ShipStatus) -> None:
        form.drop_draft()
        context.say(f"{views.state_words(now)}.", "good")

    lead = (
        f"A fix in the code has no canary. Say when it reached production, and the calls of "
        f"{agent} before and since are compared. Nothing is written to the gateway."
    )
    form = Form(
        "Mark the code as deployed",
        [Blank("at", "When", hint="now", help="Or 3h for that long ago, or 2026-05-01T14:30.")],
        lambda values: context.work(
            f"Counting the calls of {agent}",
            partial(mark_deployed, context.session, agent, group, moment(values)),
            done,
        ),
        lines=paragraphs([line(lead)], [warning_line(views.WEAKER_EVIDENCE)]),
        verb="Mark it",
        check=moment,
        subject=(agent, group and group.id),
    )
    context.app.push_screen(form)
