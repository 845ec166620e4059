"""`monitors list`, `add` and `rm`."""

import argparse

from pinecall_tui.actions import monitors
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age, run_sub_verb
from pinecall_tui.cli.parsing import SubVerbs
from pinecall_tui.cli.table import Cell
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.monitors import DEFAULT_WINDOW, METRICS, WINDOWS, Rule, parse_threshold
from pinecall_tui.store.monitors import MONITORS, cached_monitors
from pinecall_tui.store.series import cached_days
from pinecall_tui.views import monitors as views
from pinecall_tui.views.lines import Line, line

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="list")
    verbs.add("list", "list the monitors, each with its current value", _list, works_offline=True)
    add = verbs.add("add", "add a monitor, for every agent unless --agent names one", _add)
    add.add_argument("name", metavar="NAME", help="a name for the monitor, such as slow-answers")
    add.add_argument(
        "--metric", required=True, choices=METRICS, metavar="METRIC", help=", ".join(METRICS)
    )
    side = add.add_mutually_exclusive_group(required=True)
    for word in ("above", "below"):
        words = f"alert when the metric is {word} this value; a rate is 0 to 1"
        side.add_argument(f"--{word}", type=parse_threshold, metavar="N", help=words)
    add.add_argument(
        "--days",
        type=int,
        choices=WINDOWS,
        default=DEFAULT_WINDOW,
        help="how many days the metric is measured over (default: 7)",
    )
    remove = verbs.add("rm", "remove a monitor", _remove)
    remove.add_argument("monitor", metavar="MONITOR", help="a monitor's id or name")


def _list(args: argparse.Namespace, session: Session) -> int:
    if args.offline:
        note_cache_age(session, MONITORS, session.env)
    else:
        monitors.refresh_monitors(session)
    found = cached_monitors(session.store, session.env, session.agent)

    def lines() -> list[Line]:
        if not found:
            hint = "pinecall-tui monitors add NAME --metric held_rate --below 0.9"
            return [line(f"No monitors in {session.env}."), output.next_step("Add one", hint)]
        rows: list[list[Cell]] = [
            [
                (monitor.id, "muted"),
                (monitor.rule.name, "accent"),
                views.now_span(
                    monitor.rule, cached_days(session.store, session.env, monitor.rule.agent)
                ),
                views.fired_span(monitor),
                f"{views.rule_words(monitor.rule)}, for {views.whose(monitor.rule)}",
            ]
            for monitor in found
        ]
        return output.table(["id", "monitor", "now", "last fired", "fires on"], rows)

    output.answer(args, [monitor.wire for monitor in found], lines)
    if found and session.env == SANDBOX and not (args.json or session.identity.is_token):
        output.note(views.CORNER)
    return 0


def _add(args: argparse.Namespace, session: Session) -> int:
    is_above = args.above is not None
    threshold = args.above if is_above else args.below
    rule = Rule(args.name, args.metric, is_above, threshold, args.days, session.agent)
    rule.check()
    words = f"{views.rule_words(rule)}, for {views.whose(rule)}"
    if args.prod:
        output.confirm(args, f"Add {rule.name} to production, to fire on {words}?")
    made = monitors.add_monitor(session, rule)
    done = output.done((rule.name, "accent"), f" fires on {words} ", (f"({made.id})", "muted"))
    return output.answer(args, made.wire, lambda: [done])


def _remove(args: argparse.Namespace, session: Session) -> int:
    monitor = monitors.find_monitor(session, args.monitor)
    if args.prod:
        output.confirm(args, f"Remove {monitor.rule.name} from production?")
    monitors.remove_monitor(session, monitor)
    done = output.done((monitor.rule.name, "accent"), " is removed")
    return output.answer(args, {"id": monitor.id}, lambda: [done])
