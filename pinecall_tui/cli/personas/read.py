"""`personas list` and `show`."""

import argparse

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.simulations import personas
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import note_cache_age
from pinecall_tui.cli.table import Cell
from pinecall_tui.models.personas import PastSimulation, Persona, passed_of_judged
from pinecall_tui.store import personas as stored
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.views.simulations import personas as views


def list_personas(args: argparse.Namespace, session: Session) -> int:
    agent, found = _read(args, session)

    def lines() -> list[Line]:
        runs = _runs(args, session, agent)
        rows: list[list[Cell]] = [
            [
                (persona.name, "accent" if persona.is_on else "muted"),
                views.whose(persona),
                views.pass_rate([run for run in runs if run.persona == persona.name]),
                persona.summary if persona.is_library else persona.goal,
            ]
            for persona in found
        ]
        return output.table(["persona", "whose", "runs", "goal"], rows)

    return output.answer(args, {"personas": [persona.wire for persona in found]}, lines)


def show(args: argparse.Namespace, session: Session) -> int:
    agent, found = _read(args, session)
    persona = personas.find_persona(found, agent, args.name)

    runs = [run for run in _runs(args, session, agent) if run.persona == persona.name]
    passed, judged = passed_of_judged(runs)

    def lines() -> list[Line]:
        heading = line((persona.name, "accent"), (f"  {agent} · {views.whose(persona)}", "muted"))
        return paragraphs(
            [heading], views.persona_lines(persona), views.past_lines(runs, session.env)
        )

    return output.answer(
        args,
        persona.wire | {"runs": [run.wire for run in runs], "held": passed, "judged": judged},
        lines,
    )


def _read(args: argparse.Namespace, session: Session) -> tuple[str, list[Persona]]:
    agent = choose_agent(session, offline=args.offline)
    if not args.offline:
        return agent, personas.read_personas(session, agent)
    note_cache_age(session, stored.PERSONAS, agent)
    return agent, stored.cached_personas(session.store, agent)


def _runs(args: argparse.Namespace, session: Session, agent: str) -> list[PastSimulation]:
    if args.offline:
        runs = stored.cached_simulations(session.store, agent, session.env)
    else:
        runs = personas.read_simulations(session, agent)
    return [stored.by_log(session.store, run) for run in runs]
