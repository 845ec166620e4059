"""`judges list`, `show` and `agreement`."""

import argparse
from collections import Counter

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.judges import edit, metrics
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import corner_meant
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import command
from pinecall_tui.models.judges.calibration import agreements_of
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.judges.labels import Labelled
from pinecall_tui.models.judges.rates import JudgeRate
from pinecall_tui.models.settings.versions import CORNER_PLACES
from pinecall_tui.models.wire.judges import CalibrationReply
from pinecall_tui.store import judges as stored
from pinecall_tui.store.calibration import CALIBRATION, calibration_key
from pinecall_tui.store.labels import read_labelled
from pinecall_tui.views.judges import report as views
from pinecall_tui.views.judges.labels import disagreement_lines, labelled_json, labelled_lines
from pinecall_tui.views.judges.rates import moved_span, rate_lines, rate_span
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs

_UNKNOWN: Span = ("unknown", "muted")


def agent_of(args: argparse.Namespace, session: Session) -> str | None:
    """None is the org."""
    if args.org and session.agent:
        raise Problem("--org is every agent, and --agent is one. Give only one of them.")
    return None if args.org else choose_agent(session, offline=args.offline)


def list_judges(args: argparse.Namespace, session: Session) -> int:
    agent, found = _read(args, session)

    def lines() -> list[Line]:
        rates = metrics.held_rates(session, agent, offline=args.offline)
        waiting = metrics.waiting_cases(session, agent, offline=args.offline)
        rows: list[list[Cell]] = [
            [
                (judge.name, "accent" if judge.is_on else "muted"),
                judge.owner,
                ("on", "good") if judge.is_on else ("off", "muted"),
                *_rate_cells(rates, judge),
                _waiting(waiting, judge),
                judge.summary,
            ]
            for judge in found
        ]
        footing = (
            f"Held: the last week, or since it moved beyond chance, {_corner(session)}. "
            "Before: the rest of the month. Waiting: the whole inbox."
        )
        headings = ["judge", "whose", "state", "held", "before", "moved", "waiting", "asks"]
        table = output.table(headings, rows)
        return paragraphs(table, [line((footing, "muted"))])

    return output.answer(args, {"judges": [judge.wire for judge in found]}, lines)


def show(args: argparse.Namespace, session: Session) -> int:
    agent, found = _read(args, session)
    judge = edit.find_judge(found, agent, args.name)

    def lines() -> list[Line]:
        rates = metrics.held_rates(session, agent, offline=args.offline)
        waiting = metrics.waiting_cases(session, agent, offline=args.offline)
        agreements = agreements_of(metrics.calibration(session, agent, offline=args.offline))
        state = f"  the {judge.owner}'s · {'on' if judge.is_on else 'off'} for {edit.whose(agent)}"
        metric_lines = [
            *_rate_lines(rates, judge, session),
            labelled("waiting", _waiting(waiting, judge)),
            labelled("people", views.agreement_span(agreements.get(judge.name))),
        ]
        heading = line((judge.name, "accent"), (state, "muted"))
        return paragraphs([heading], views.judge_lines(judge), metric_lines)

    return output.answer(args, {"judges": [judge.wire]}, lines)


def agreement(args: argparse.Namespace, session: Session) -> int:
    if args.name is not None:
        return _agreement_of_one(args, session)
    agent = agent_of(args, session) if args.org else session.agent
    if args.offline:
        note_cache_age(session, CALIBRATION, calibration_key(agent, session.env))
    calibration = metrics.calibration(session, agent, offline=args.offline)
    return output.answer(
        args, calibration or {}, lambda: _agreement_lines(calibration, session.env)
    )


def _agreement_of_one(args: argparse.Namespace, session: Session) -> int:
    agent, found = _read(args, session)
    judge = edit.find_judge(found, agent, args.name)
    labelled = read_labelled(session.store, judge, agent, session.env)
    document = {"judge": judge.name, "agent": agent, "env": session.env}
    return output.answer(
        args, document | labelled_json(labelled), lambda: _labelled_lines(labelled, judge, session)
    )


def _labelled_lines(labelled: Labelled, judge: Judge, session: Session) -> list[Line]:
    if not labelled.labels:
        how = command("pinecall-tui", "judges", "label", judge.name, "CALL", "held")
        return [
            line(f"You have labelled no {session.env} call for {judge.name} on this computer."),
            output.next_step("Press l on the app's Judges screen, or run", how),
        ]
    return paragraphs(labelled_lines(labelled), disagreement_lines(labelled.disagreements))


def _agreement_lines(calibration: CalibrationReply | None, env: str) -> list[Line]:
    rows: list[list[Cell]] = [
        [(agreement.judge, "accent"), str(agreement.labelled), views.agreement_span(agreement)]
        for agreement in agreements_of(calibration).values()
    ]
    if not (calibration and rows):
        return [
            line(f"No {env} call has a label yet."),
            output.next_step("To give one", "pinecall-tui judges label JUDGE CALL held"),
        ]
    rule = (
        f"Labels on {env} calls. A judge is trusted when it agrees with "
        f"{calibration['agrees_at_least']:.0%} of {calibration['labels_to_judge']} or more."
    )
    return paragraphs(output.table(["judge", "labelled", "people"], rows), [line((rule, "muted"))])


def _read(args: argparse.Namespace, session: Session) -> tuple[str | None, list[Judge]]:
    agent = agent_of(args, session)
    if not args.offline:
        return agent, edit.read_judges(session, agent)
    note_cache_age(session, stored.JUDGES, agent or "")
    return agent, stored.cached_judges(session.store, agent)


def _corner(session: Session) -> str:
    return f"in {CORNER_PLACES[corner_meant(session)]}"


def _rate_cells(rates: dict[str, JudgeRate] | None, judge: Judge) -> list[Cell]:
    if rates is None:
        return [_UNKNOWN, _UNKNOWN, ""]
    rate = rates.get(judge.name, JudgeRate())
    return [rate_span(rate.now), rate_span(rate.before), moved_span(rate)]


def _rate_lines(rates: dict[str, JudgeRate] | None, judge: Judge, session: Session) -> list[Line]:
    if rates is None:
        return [labelled("held", _UNKNOWN)]
    return rate_lines(rates.get(judge.name, JudgeRate()), CORNER_PLACES[corner_meant(session)])


def _waiting(waiting: Counter[str], judge: Judge) -> Span:
    return str(waiting[judge.name]), "warn" if waiting[judge.name] else "muted"
