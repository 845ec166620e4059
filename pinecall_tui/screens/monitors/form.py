"""Adding a monitor: its metric is picked, then the rest is typed."""

from pinecall_tui.actions.monitors import add_monitor
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.monitors import DEFAULT_WINDOW, METRICS, WINDOWS, Rule, parse_threshold
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views import monitors as views
from pinecall_tui.views.lines import Span, line
from pinecall_tui.widgets.dialogs import Answer, Blank, Dialog, Form, Picker

_HINTS = {
    "rate": "a share from 0 to 1, such as 0.9",
    "seconds": "in seconds, such as 2.5",
    "dollars": "in dollars, such as 20",
    "count": "such as 100",
}


def ask_for_monitor(context: AppContext) -> None:
    options: list[tuple[str, list[Span]]] = [
        (name, [(f"{name:<19}", "plain"), (metric.meaning, "muted")])
        for name, metric in METRICS.items()
    ]
    context.app.push_screen(
        Picker("Which metric?", options, lambda metric: _ask_for_rule(context, metric))
    )


def _ask_for_rule(context: AppContext, metric: str) -> None:
    blanks = [
        Blank("threshold", "Threshold", hint=_HINTS[METRICS[metric].unit]),
        Blank("side", "Fire above or below it", "below" if metric == "held_rate" else "above"),
        Blank("days", "Over 1, 7 or 30 days", str(DEFAULT_WINDOW)),
        Blank("agent", "Agent", context.session.agent or "", "every agent"),
        Blank("name", "Name", hint=metric),
    ]
    form = Form(
        f"A new monitor in {context.session.env}",
        blanks,
        lambda typed: _confirm(context, _rule_of(metric, typed)),
        lines=[line((metric, "accent"), f": {METRICS[metric].meaning}")],
        verb="Add",
        check=lambda typed: _rule_of(metric, typed),
    )
    context.app.push_screen(form)


def _rule_of(metric: str, typed: dict[str, str]) -> Rule:
    side, days = typed["side"].lower(), typed["days"]
    if side not in ("above", "below"):
        raise Problem(f"Write above or below, not {side!r}.")
    if days not in map(str, WINDOWS):
        raise Problem(f"The window is 1, 7 or 30 days, not {days!r}.")
    name, threshold = typed["name"] or metric, parse_threshold(typed["threshold"])
    rule = Rule(name, metric, side == "above", threshold, int(days), typed["agent"] or None)
    rule.check()
    return rule


def _confirm(context: AppContext, rule: Rule) -> None:
    def add() -> None:
        context.work(
            f"Adding {rule.name}",
            lambda: add_monitor(context.session, rule),
            lambda _: context.say(
                f"Added {rule.name}. It is checked whenever a call ends.", "good"
            ),
        )

    if context.session.env != PRODUCTION:
        add()
        return
    words = line(f"It fires on {views.rule_words(rule)}, for {views.whose(rule)}.")
    context.app.push_screen(
        Dialog(f"Add {rule.name} to production?", [words], [Answer("y", "Add it", add)])
    )
