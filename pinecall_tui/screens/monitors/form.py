"""Adding a monitor: its metric is picked, then the rest is typed."""

from collections.abc import Sequence

from pinecall_tui.actions.agents.choose import known_agents
from pinecall_tui.actions.monitors import add_monitor
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.monitors import DEFAULT_WINDOW, METRICS, WINDOWS, Rule, parse_threshold
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.views import monitors as views
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.widgets.dialogs import Answer, Dialog, Picker
from pinecall_tui.widgets.form import Blank, Form

_HINTS = {
    "rate": "a share from 0 to 1, such as 0.9",
    "seconds": "in seconds, such as 2.5",
    "dollars": "in dollars, such as 20",
    "count": "such as 100",
}


def ask_for_monitor(context: AppContext, session: Session) -> None:
    options: list[tuple[str, list[Span]]] = [
        (name, [(f"{name:<19}", "plain"), (metric.meaning, "muted")])
        for name, metric in METRICS.items()
    ]
    context.app.push_screen(
        Picker("Which metric?", options, lambda metric: _ask_for_rule(context, session, metric))
    )


def _ask_for_rule(
    context: AppContext, session: Session, metric: str, refusal: Sequence[Line] = ()
) -> None:
    agents = {"": "every agent"} | {name: name for name in sorted(known_agents(session))}
    blanks = [
        Blank("threshold", "Threshold", hint=_HINTS[METRICS[metric].unit]),
        Blank(
            "side",
            "Fires when",
            "below" if metric == "held_rate" else "above",
            options={"above": "above it", "below": "below it"},
        ),
        Blank(
            "days",
            "Over",
            str(DEFAULT_WINDOW),
            options={str(days): count(days, "day") for days in WINDOWS},
        ),
        Blank("agent", "Agent", session.agent or "", options=agents),
        Blank("name", "Name", hint=metric),
    ]
    form: Form = Form(
        f"A new monitor in {session.env}",
        blanks,
        lambda typed: _confirm(context, session, _rule_of(metric, typed), form),
        subject=metric,
        lines=[line((metric, "accent"), f": {METRICS[metric].meaning}"), *refusal],
        verb="Add",
        check=lambda typed: _rule_of(metric, typed),
    )
    context.app.push_screen(form)


def _rule_of(metric: str, typed: dict[str, str]) -> Rule:
    side, days = typed["side"], typed["days"]
    name, threshold = typed["name"] or metric, parse_threshold(typed["threshold"])
    rule = Rule(name, metric, side == "above", threshold, int(days), typed["agent"] or None)
    rule.check()
    return rule


def _confirm(context: AppContext, session: Session, rule: Rule, form: Form) -> None:
    def added(_: object) -> None:
        form.drop_draft()
        context.say(f"Added {rule.name}. It is checked whenever a call ends.", "good")

    def refused(problem: Problem) -> None:
        _ask_for_rule(context, session, rule.metric, [line((f"Not added. {problem}", "bad"))])

    def add() -> None:
        context.work(
            f"Adding {rule.name}",
            lambda: add_monitor(session, rule),
            added,
            catching(Problem, refused),
        )

    if session.env != PRODUCTION:
        add()
        return
    words = line(f"It fires on {views.rule_words(rule)}, for {views.whose(rule)}.")
    context.app.push_screen(
        Dialog(f"Add {rule.name} to production?", [words], [Answer("y", "Add it", add)])
    )
