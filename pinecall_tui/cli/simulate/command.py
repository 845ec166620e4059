"""`simulate`: its flags, what is said before it starts, and its exit code."""

import argparse
from contextlib import closing

from pinecall_tui import sync
from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.calls.speaker import Speaker
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.simulations.expectations import cost_of_expectations
from pinecall_tui.actions.simulations.inbox_room import why_crowded
from pinecall_tui.actions.simulations.personas import find_persona, read_personas
from pinecall_tui.actions.simulations.preflight import (
    TOOLS_RUN_FOR_REAL,
    answering_process,
    why_not_listen,
    why_not_simulate,
)
from pinecall_tui.actions.simulations.simulate import DEFAULT_TURNS, MAX_TURNS, Simulation
from pinecall_tui.actions.stalls import reporting_stalls
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.cli.parsing import add_noise_flags, within
from pinecall_tui.cli.simulate.watch import Watcher
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, count
from pinecall_tui.models.calls.call import AGENT, CALLER, Call
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.outcome import SETTLED
from pinecall_tui.models.personas import Persona
from pinecall_tui.models.settings.model_names import expand_model
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.views.calls.result import result_json


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the call").add_argument
    add(
        "--persona",
        action="append",
        required=True,
        metavar="A,B",
        help="the personas that call, separated by commas; they run in parallel",
    )
    add(
        "--turns",
        type=within(int, 1, MAX_TURNS),
        default=DEFAULT_TURNS,
        metavar="N",
        help="the most turns that the caller takes",
    )
    add("--llm", metavar="MODEL", help="the caller's model (default: the persona's own)")
    add("--local", action="store_true", help="start this project's agent to answer")
    add(
        "--judge",
        action="store_true",
        help="exit 1 when a judge broke, 2 when one gave no verdict",
    )

    add = parser.add_argument_group("spoken calls").add_argument
    add(
        "--voice", action="store_true", help="make a spoken call, with sound when run in a terminal"
    )
    add(
        "--listen",
        action="store_true",
        help="make a spoken call, with sound even when the output is piped",
    )
    add("--tts", metavar="VENDOR", help="the caller's text-to-speech vendor")
    add("--caller-voice", metavar="ID", help="one of that vendor's voices")
    add_noise_flags(add)


def run(args: argparse.Namespace) -> int:
    names, options = _names_of(args), _options_of(args)
    with (
        open_session(args) as session,
        AgentPool(session, on_start=output.say_starting) as pool,
        reporting_stalls(session, output.warn),
    ):
        session.identify()
        if why := why_not_simulate(session):
            raise Problem(why)
        is_heard = _is_heard(args, session)
        agent = choose_agent(session)
        # The agent starts first: until it has connected once, it has no personas to read.
        if args.local:
            process = pool.process_for(agent, takes_calls=True)
        else:
            process = answering_process(session, agent)
        personas = _find_personas(session, agent, names)
        goals = {name: persona.goal for name, persona in personas.items()}
        if cost := cost_of_expectations(session, agent, personas.values()):
            output.note(cost)
        _say_what_starts(args, session, f"{agent} is answered by {process.words}", len(names))
        options["may_fill_inbox"] = _may_fill_inbox(args, session, agent, len(names))
        simulations = [Simulation(session, agent, name, **options) for name in names]
        with closing(Speaker(session)) as speaker:
            if is_heard:
                speaker.warm_up()
            watcher = Watcher(pool, speaker if is_heard else None, is_quiet=args.json)
            watcher.run(simulations, process, goals)
    if args.json:
        documents = [_json_of(simulation, goals[simulation.persona]) for simulation in simulations]
        output.print_json(documents if len(documents) > 1 else documents[0])
    return exit_code(
        (simulation.verdict if args.judge else simulation.play_verdict).outcome
        for simulation in simulations
    )


def _names_of(args: argparse.Namespace) -> list[str]:
    names = [name.strip() for typed in args.persona for name in typed.split(",") if name.strip()]
    if not names:
        raise Problem("--persona takes a name. `pinecall-tui personas` lists them.")
    return names


def _options_of(args: argparse.Namespace) -> Json:
    spoken = {
        "tts": args.tts,
        "caller_voice": args.caller_voice,
        "noise_db": args.background_noise,
        "ambience": args.ambience,
        "packet_loss": None if args.packet_loss is None else args.packet_loss / 100,
    }
    is_spoken = args.voice or args.listen
    if not is_spoken and any(value is not None for value in spoken.values()):
        raise Problem("A voice, noise and packet loss need a spoken call. Add --voice.")
    llm = None if args.llm is None else expand_model(args.llm)
    return {"voice": is_spoken, "turns": args.turns, "llm": llm, **spoken}


def _is_heard(args: argparse.Namespace, session: Session) -> bool:
    is_wanted = bool(args.listen or (args.voice and output.screen_width()))
    if not (is_wanted and (why := why_not_listen(session))):
        return is_wanted
    if args.listen:
        raise Problem(f"{why} Use --voice instead of --listen to run it without sound.")
    output.warn(f"No sound. {why}")
    return False


def _find_personas(session: Session, agent: str, names: list[str]) -> dict[str, Persona]:
    """Every name is checked before the first call is paid for."""
    known = read_personas(session, agent)
    return {name: find_persona(known, agent, name) for name in names}


def _say_what_starts(args: argparse.Namespace, session: Session, whose: str, calls: int) -> None:
    output.note(f"In {session.env}, {whose}.")
    output.warn(TOOLS_RUN_FOR_REAL)
    if session.env == PRODUCTION:
        output.confirm(args, f"Place {count(calls, 'simulated call')} in production?")


def _may_fill_inbox(args: argparse.Namespace, session: Session, agent: str, calls: int) -> bool:
    """`--yes` is given for production's sake, and so does not answer this."""
    if not (why := why_crowded(session, agent, calls)):
        return False
    output.warn(why)
    return not args.yes and output.is_answered_yes("Keep their cases all the same?")


def _json_of(simulation: Simulation, goal: str) -> Json:
    call = simulation.live.call if simulation.live else Call("", simulation.env)
    verdict = simulation.verdict
    speakers = [moment.kind for moment in call.moments]
    return {
        "persona": simulation.persona,
        "goal": goal,
        "call": simulation.call_id,
        "agentTurns": speakers.count(AGENT),
        "callerTurns": speakers.count(CALLER),
        "line": "spoken" if simulation.voice else None,
        "medians": sync.runs.latencies_of(call),
        "score": call.last("call.score"),
        **result_json(verdict),
        "unjudged": None if verdict.outcome in SETTLED else verdict.cause,
        "state": simulation.state,
        "problem": simulation.problem,
        "case": simulation.case and simulation.case.name,
    }
