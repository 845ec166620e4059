"""Having a model write personas: the cost first, then a choice of which to keep."""

from pinecall_tui.actions.simulations import personas
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, count, listed, one_line
from pinecall_tui.models.personas import MOST_GENERATED
from pinecall_tui.models.wire.personas import GeneratedReply, ProposedPersona
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.personas import cached_personas
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs
from pinecall_tui.views.simulations.personas import SHARED, cost_words
from pinecall_tui.widgets.checklist import Checklist, Section, Ticks
from pinecall_tui.widgets.form import Blank, Form

_COST = "It costs one eval for each persona written, kept or not. You then tick those to keep."


def _request_of(typed: dict[str, str]) -> Json:
    return {name: value for name, value in typed.items() if value} | {"n": int(typed["n"])}


def ask_to_generate(context: AppContext, agent: str) -> None:
    def write(typed: dict[str, str]) -> None:
        request = _request_of(typed)
        context.work(
            f"Writing {count(request['n'], 'persona')}, for one eval each",
            lambda: personas.generate_personas(context.session, agent, request),
            written,
        )

    def written(made: GeneratedReply) -> None:
        lead = line(f"It cost {cost_words(made)}. {SHARED}")
        _ask_which(context, agent, made["personas"], lead)
        form.drop_draft()

    numbers = {str(number): str(number) for number in range(1, MOST_GENERATED + 1)}
    library = [known.name for known in cached_personas(context.store, agent) if known.is_library]
    blanks = [
        Blank("about", "They call about", hint="anything that the agent does", is_long=True),
        Blank("n", "How many", "3", options=numbers),
        Blank(
            "template",
            "Based on",
            help="A persona from the library.",
            options={"": "none"} | {name: name for name in library},
        ),
    ]
    title, lines = f"Generate personas for {agent}", [line((_COST, "warn"))]
    form = Form(title, blanks, write, lines=lines, verb="Generate")
    context.app.push_screen(form)


def _ask_which(
    context: AppContext, agent: str, proposed: list[ProposedPersona], lead: Line
) -> None:
    if not proposed:
        raise Problem("The model wrote no persona. Say what they call about, and try again.")

    def keep(ticks: Ticks) -> None:
        left = [proposed[int(at)] for at in ticks["Keep"]]
        context.work("Saving the personas", lambda: save(left), lambda result: done(left, *result))

    def save(left: list[ProposedPersona]) -> tuple[list[str], str]:
        saved = []
        try:
            while left:
                saved.append(personas.keep_generated(context.session, agent, left[0]))
                del left[0]
        except Problem as problem:
            return saved, str(problem)
        return saved, ""

    def done(left: list[ProposedPersona], saved: list[str], refusal: str) -> None:
        context.say(
            f"Saved {listed(saved)}." if saved else "None was saved.", "good" if saved else "plain"
        )
        if left:
            _ask_which(context, agent, left, line((f"Not saved. {refusal}", "bad")))

    options: dict[str, list[Span]] = {
        str(at): [(persona["name"], "accent"), (f"  {one_line(persona['goal'])}", "muted")]
        for at, persona in enumerate(proposed)
    }
    described = (
        [
            line((persona["name"], "accent")),
            labelled("Goal", persona["goal"]),
            labelled("Style", persona["style"]),
        ]
        for persona in proposed
    )
    section = Section("Keep", dict(options), ticked=set(options))
    lines = paragraphs([lead], *described)
    context.app.push_screen(
        Checklist("Keep which personas?", [section], keep, lines=lines, verb="Keep")
    )
