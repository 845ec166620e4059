"""Adding a monitor, whose metric is picked first, and changing one."""

from collections.abc import Sequence

from pinecall_tui.actions.agents.choose import known_agents
from pinecall_tui.actions.monitors import BothKept, add_monitor, replace_monitor
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.monitors import (
    DEFAULT_WINDOW,
    METRICS,
    WINDOWS,
    Monitor,
    Rule,
    parse_threshold,
)
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.store.series import cached_days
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


_REPLACES = "Saving replaces it with a new monitor, which has never fired."


def ask_for_monitor(context: AppContext, session: Session) -> None:
    options: list[tuple[str, list[Span]]] = [
        (name, [(f"{name:<19}", "plain"), (metric.meaning, "muted")])
        for name, metric in METRICS.items()
    ]
    context.app.push_screen(
        Picker("Which metric?", options, lambda metric: ask_for_rule(context, session, metric))
    )


def ask_for_rule(
    context: AppContext,
    session: Session,
    metric: str,
    old: Monitor | None = None,
    refusal: Sequence[Line] = (),
) -> None:
    """With `old`, it changes that monitor."""
    start = (
        old.rule
        if old
        else Rule("", metric, metric != "held_rate", 0, DEFAULT_WINDOW, session.agent)
    )
    agents = {"": "every agent"} | {name: name for name in sorted(known_agents(session))}
    blanks = [
        Blank(
            "threshold",
            "Threshold",
            str(start.threshold).removesuffix(".0") if old else "",
            hint=_HINTS[METRICS[metric].unit],
        ),
        Blank(
            "side",
            "Fires when",
            "above" if start.above else "below",
            options={"above": "above it", "below": "below it"},
        ),
        Blank(
            "days",
            "Over",
            str(start.window_days),
            options={str(days): count(days, "day") for days in WINDOWS},
        ),
        Blank("agent", "Agent", start.agent or "", options=agents),
        Blank("name", "Name", start.name, hint=metric),
    ]
    lines = [line((metric, "accent"), f": {METRICS[metric].meaning}"), *_now_lines(session, start)]
    form: Form = Form(
        f"Edit {start.name} in {session.env}" if old else f"A new monitor in {session.env}",
        blanks,
        lambda typed: _confirm(context, session, _rule_of(metric, typed), old, form),
        subject=old.id if old else metric,
        lines=[*lines, *[line((_REPLACES, "muted"))] * bool(old), *refusal],
        verb="Save" if old else "Add",
        check=lambda typed: _rule_of(metric, typed),
    )
    context.app.push_screen(form)


def _now_lines(session: Session, rule: Rule) -> list[Line]:
    """A threshold is easier to choose beside the value."""
    value = rule.value_of(cached_days(session.store, session.env, rule.agent))
    if value is None:
        return []
    scope = f" over {count(rule.window_days, 'day')}, for {views.whose(rule)}."
    return [line("It is ", (views.value_words(rule.metric, value), "strong"), scope)]


def _rule_of(metric: str, typed: dict[str, str]) -> Rule:
    side, days = typed["side"], typed["days"]
    name, threshold = typed["name"] or metric, parse_threshold(typed["threshold"])
    rule = Rule(name, metric, side == "above", threshold, int(days), typed["agent"] or None)
    rule.check()
    return rule


def _confirm(
    context: AppContext, session: Session, rule: Rule, old: Monitor | None, form: Form
) -> None:
    verb, doing, done = ("Save", "Saving", "Saved") if old else ("Add", "Adding", "Added")

    def saved(_: Monitor) -> None:
        form.drop_draft()
        context.say(f"{done} {rule.name}. It is checked whenever a call ends.", "good")

    def refused(problem: Problem) -> None:
        if isinstance(problem, BothKept):
            form.drop_draft()
            context.say(str(problem), "bad")
        else:
            refusal = line((f"Not {done.lower()}. {problem}", "bad"))
            ask_for_rule(context, session, rule.metric, old, [refusal])

    def save() -> None:
        context.work(
            f"{doing} {rule.name}",
            lambda: replace_monitor(session, old, rule) if old else add_monitor(session, rule),
            saved,
            catching(Problem, refused),
        )

    if old and rule == old.rule:
        context.say(f"{rule.name} is unchanged.")
    elif session.env == PRODUCTION:
        words = line(f"It fires on {views.rule_words(rule)}, for {views.whose(rule)}.")
        title = f"{verb} {rule.name} to production?"
        context.app.push_screen(Dialog(title, [words], [Answer("y", f"{verb} it", save)]))
    else:
        save()
