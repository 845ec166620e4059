"""`personas add`, `edit`, `rm`, `on`, `off` and `generate`."""

import argparse

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.simulations import personas
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.personas import Persona, parse_fact
from pinecall_tui.models.settings.model_names import expand_model
from pinecall_tui.models.wire.personas import GeneratedReply
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.views.simulations.personas import SHARED, cost_words, persona_lines

_TEXTS = ("goal", "style", "about", "hangs_up_when", "tts", "voice")


def add(args: argparse.Namespace, session: Session) -> int:
    fields, agent = _fields_of(args), _agent_to_write(args, session)
    now = personas.add_persona(session, agent, args.name, fields, replace=args.force)
    return _answer(args, now, args.name, f"is now a persona of {agent}")


def edit(args: argparse.Namespace, session: Session) -> int:
    if not (changes := _fields_of(args)) and args.rename is None:
        raise Problem("There is nothing to change. See `pinecall-tui personas edit --help`.")
    agent = _agent_to_write(args, session)
    now = personas.edit_persona(session, agent, args.name, changes, rename=args.rename)
    return _answer(args, now, args.rename or args.name, "is saved")


def remove(args: argparse.Namespace, session: Session) -> int:
    agent = choose_agent(session)
    persona = personas.find_persona(personas.read_personas(session, agent), agent, args.name)
    if reason := personas.why_not_remove(persona):
        raise Problem(reason)
    output.confirm(args, f"Delete {persona.name} from {agent}, in both environments, for good?")
    return _answer(args, personas.remove_persona(session, agent, persona), args.name, "is deleted")


def switch(args: argparse.Namespace, session: Session) -> int:
    agent = _agent_to_write(args, session)
    persona = personas.find_persona(personas.read_personas(session, agent), agent, args.name)
    now = personas.switch_persona(session, agent, persona, on=args.sub_verb == "on")
    return _answer(args, now, args.name, f"is {args.sub_verb} for {agent}")


def generate(args: argparse.Namespace, session: Session) -> int:
    agent = _agent_to_write(args, session) if args.save else choose_agent(session)
    output.progress(f"Writing {count(args.n, 'persona')}, for one eval each")
    request = {name: getattr(args, name) for name in ("n", "about", "from_call", "template")}
    made = personas.generate_personas(session, agent, request)
    saved: list[str] = []
    try:
        for proposed in made["personas"] if args.save else ():
            saved += [personas.keep_generated(session, agent, proposed)]
    finally:  # they are paid for, so they are printed whatever became of the saving
        output.answer(args, {**made, "saved": saved}, lambda: _generated_lines(made, saved))
    if saved:
        output.note(SHARED)
    return 0


def _generated_lines(made: GeneratedReply, saved: list[str]) -> list[Line]:
    written = [
        [line((proposal["name"], "accent")), *persona_lines(Persona.from_proposal(proposal))]
        for proposal in made["personas"]
    ]
    ending = (
        output.done(f"Saved {listed(saved)}.")
        if saved
        else line("Not saved. Add --save to save generated personas.")
    )
    return paragraphs(*written, [line((f"It cost {cost_words(made)}.", "muted")), ending])


def _agent_to_write(args: argparse.Namespace, session: Session) -> str:
    agent = choose_agent(session)
    if args.prod:
        output.confirm(args, f"Change the personas of {agent} in production?")
    return agent


def _answer(args: argparse.Namespace, now: list[Persona], name: str, words: str) -> int:
    document = {"personas": [persona.wire for persona in now], "name": name}
    output.answer(args, document, lambda: [output.done((name, "accent"), f" {words}")])
    output.note(SHARED)
    return 0


def _fields_of(args: argparse.Namespace) -> Json:
    """Only those that were typed."""
    behaviour = _typed(
        {name: getattr(args, name) for name in ("interrupts", "backchannels", "speed", "ambience")}
        | {"pause_s": args.pause, "interferer_db": args.background_noise}
        | {"packet_loss": args.packet_loss and args.packet_loss / 100}
    )
    return _typed(
        {name: getattr(args, name) for name in _TEXTS}
        | {
            "llm": args.llm and expand_model(args.llm),
            "facts": args.fact and dict(map(_fact_of, args.fact)),
            "expects": args.expect and [text for text in args.expect if text.strip()],
            "tags": args.tag and [tag for tag in args.tag if tag.strip()],
            "behavior": behaviour or None,
        }
    )


def _typed(values: Json) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _fact_of(text: str) -> tuple[str, str | None]:
    name, equals, value = text.partition("=")
    return (name.strip(), None) if equals and not value.strip() else parse_fact(text)
