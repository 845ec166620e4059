"""`judges list`, `show` and `agreement`."""

import argparse
from collections import Counter

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.judges import edit, metrics
from pinecall_tui.actions.judges.metrics import DAYS
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import corner_meant
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calibration import agreements_of
from pinecall_tui.models.judges import Judge
from pinecall_tui.models.settings import CORNER_PLACES
from pinecall_tui.models.wire.judges import CalibrationReply
from pinecall_tui.store import judges as stored
from pinecall_tui.store.calibration import CALIBRATION, calibration_key
from pinecall_tui.views.judges import report as views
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
        tallies = metrics.held_tallies(session, agent, offline=args.offline)
        waiting = metrics.waiting_cases(session, agent, offline=args.offline)
        rows: list[list[Cell]] = [
            [
                (judge.name, "accent" if judge.is_on else "muted"),
                judge.owner,
                ("on", "good") if judge.is_on else ("off", "muted"),
                _held(tallies, judge),
                _waiting(waiting, judge),
                judge.summary,
            ]
            for judge in found
        ]
        footing = f"Held: the last {DAYS} days, {_corner(session)}. Waiting: the whole inbox."
        table = output.table(["judge", "whose", "state", "held", "waiting", "asks"], rows)
        return paragraphs(table, [line((footing, "muted"))])

    return output.answer(args, {"judges": [judge.wire for judge in found]}, lines)


def show(args: argparse.Namespace, session: Session) -> int:
    agent, found = _read(args, session)
    judge = edit.find_judge(found, agent, args.name)

    def lines() -> list[Line]:
        tallies = metrics.held_tallies(session, agent, offline=args.offline)
        waiting = metrics.waiting_cases(session, agent, offline=args.offline)
        agreements = agreements_of(metrics.calibration(session, agent, offline=args.offline))
        state = f"  the {judge.owner}'s · {'on' if judge.is_on else 'off'} for {edit.whose(agent)}"
        metric_lines = [
            labelled(
                "held", _held(tallies, judge), (f"  {DAYS} days, {_corner(session)}", "muted")
            ),
            labelled("waiting", _waiting(waiting, judge)),
            labelled("people", views.agreement_span(agreements.get(judge.name))),
        ]
        heading = line((judge.name, "accent"), (state, "muted"))
        return paragraphs([heading], views.judge_lines(judge), metric_lines)

    return output.answer(args, {"judges": [judge.wire]}, lines)


def agreement(args: argparse.Namespace, session: Session) -> int:
    agent = agent_of(args, session) if args.org else session.agent
    if args.offline:
        note_cache_age(session, CALIBRATION, calibration_key(agent, session.env))
    calibration = metrics.calibration(session, agent, offline=args.offline)
    return output.answer(
        args, calibration or {}, lambda: _agreement_lines(calibration, session.env)
    )


def _agreement_lines(calibration: CalibrationReply | None, env: str) -> list[Line]:
    rows: list[list[Cell]] = [
        [(agreement.judge, "accent"), str(agreement.labelled), views.agreement_span(agreement)]
        for agreement in agreements_of(calibration).values()
    ]
    if not (calibration and rows):
        return [
            line(f"No {env} call has a label yet."),
            output.next_step(
                "To give one", "pinecall-tui cases dismiss CASE --judge-was-wrong JUDGE"
            ),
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


def _held(tallies: dict[str, tuple[int, int]] | None, judge: Judge) -> Span:
    return _UNKNOWN if tallies is None else views.held_span(tallies.get(judge.name))


def _waiting(waiting: Counter[str], judge: Judge) -> Span:
    return str(waiting[judge.name]), "warn" if waiting[judge.name] else "muted"
