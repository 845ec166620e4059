"""Asking what to simulate: the personas, written or spoken, and whose process answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pinecall_tui import audio
from pinecall_tui.actions.agents.first_run import register_agent
from pinecall_tui.actions.simulations import preflight
from pinecall_tui.actions.simulations.expectations import cost_of_expectations
from pinecall_tui.actions.simulations.inbox_room import why_crowded
from pinecall_tui.actions.simulations.personas import read_personas
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.core.config import Config
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.identity import PRODUCTION, SANDBOX
from pinecall_tui.models.personas import Persona
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.settings.versions import YOURS
from pinecall_tui.screens.calls.speaker import sound_of
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.personas import cached_personas
from pinecall_tui.views.lines import Line, Span, fit, line, paragraphs, warning_line
from pinecall_tui.widgets.checklist import Checklist, Section, Ticks
from pinecall_tui.widgets.dialogs import Answer, Dialog

_PERSONAS, _LINE, _ANSWERS = "Personas", "Call", "Who answers"
_WRITTEN, _SPOKEN, _PROJECT, _RUNNING = "written", "spoken", "project", "running"
_NAME_CELLS = 24


@dataclass(frozen=True)
class StartOptions:
    personas: tuple[str, ...] = ()
    is_spoken: bool = False
    # Whether the project's code answers. None until the user has said.
    is_local: bool | None = None


OnStart = Callable[[StartOptions, list[Simulation], AgentProcess], object]


class StartDialog:
    """It opens ticked as `last` was, and hands over simulations that are ready to run."""

    def __init__(self, context: AppContext, agent: str, last: StartOptions, then: OnStart) -> None:
        self._context, self._agent, self._last, self._then = context, agent, last, then
        self._session = session = context.session.pinned_to(context.session.env)
        self._pool = context.pool
        is_own = session.env == SANDBOX and not session.identity.is_token
        self._may_start = (
            is_own and self._pool.starts_here(agent) and not session.identity.lacks("app")
        )
        # Who would answer if the app started nothing.
        self._process: AgentProcess | None = None
        self._why_silent: str | None = None
        self._extra_cost: str | None = None

    def ask(self) -> None:
        self._context.work(f"Finding who answers for {self._agent}", self._prepare, self._offer)

    def _prepare(self) -> list[Persona]:
        personas = self._read()
        self._extra_cost = cost_of_expectations(self._session, self._agent, personas)
        return personas

    def _read(self) -> list[Persona]:
        session, agent = self._session, self._agent
        # While the app's own process takes calls, the gateway gives them to no other.
        if not self._pool.takes_calls(agent, session.env):
            try:
                self._process = preflight.answering_process(session, agent)
            except Problem:
                if not self._may_start:
                    raise
        self._why_silent = preflight.why_not_listen(session) or _why_no_sound(session.config)
        try:
            return cached_personas(session.store, agent) or read_personas(session, agent)
        except Refused as refusal:
            register_agent(session, refusal)
            return read_personas(session, agent)

    def _offer(self, personas: list[Persona]) -> None:
        app, session = self._context.app, self._session
        # Elsewhere, an enter that was meant for something else would spend money.
        if app.current_mode != "simulations" or len(app.screen_stack) > 1:
            self._context.say("Nothing was started, since you left the screen.")
            return
        sections = [self._persona_section(personas), self._line_section()]
        lines = (
            []
            if preflight.was_warned_about_tools(session)
            else [warning_line(preflight.TOOLS_RUN_FOR_REAL)]
        )
        if self._extra_cost:
            lines.append(line((self._extra_cost, "muted")))
        if self._may_start:
            sections.append(self._answer_section())
        elif self._process:
            lines.insert(0, self._process_line(self._process))
        title = f"Simulate calls to {self._agent}" + " in PRODUCTION" * (session.env == PRODUCTION)
        app.push_screen(
            Checklist(title, sections, self._confirm, lines=lines, verb="Start", check=_check)
        )

    def _persona_section(self, personas: list[Persona]) -> Section:
        options: dict[str, Sequence[Span]] = {
            persona.name: [
                (fit(persona.name, _NAME_CELLS), "plain"),
                (f" {persona.summary}", "muted"),
            ]
            for persona in sorted(
                personas, key=lambda persona: persona.name not in self._last.personas
            )
        }
        return Section(_PERSONAS, options, set(self._last.personas) & options.keys())

    def _line_section(self) -> Section:
        heard: Span = ("  heard live; it also pays for speech", "muted")
        if preflight.why_not_listen(self._session):
            heard = ("  unheard: this key may not listen", "warn")
        elif self._why_silent:
            heard = ("  unheard: this machine has no sound", "warn")
        options: dict[str, Sequence[Span]] = {
            _WRITTEN: [(_WRITTEN, "plain")],
            _SPOKEN: [(_SPOKEN, "plain"), heard],
        }
        ticked = _SPOKEN if self._last.is_spoken else _WRITTEN
        return Section(_LINE, options, {ticked}, is_single=True)

    def _answer_section(self) -> Section:
        options: dict[str, Sequence[Span]] = {
            _PROJECT: [("this project's code", "plain"), ("  in the app's own process", "muted")]
        }
        is_local = self._last.is_local
        if process := self._process:
            note = "  with its own code and settings" * (process.corner != YOURS)
            options[_RUNNING] = [(process.words, "plain"), (note, "muted")]
            is_local = process.corner != YOURS if is_local is None else is_local
        ticked = _PROJECT if is_local or not process else _RUNNING
        return Section(_ANSWERS, options, {ticked}, is_single=True)

    def _process_line(self, process: AgentProcess) -> Line:
        return line(f"{self._agent} is answered by ", (process.words, "strong"), ".")

    def _confirm(self, ticks: Ticks) -> None:
        is_local = ticks.get(_ANSWERS) == [_PROJECT]
        choice = StartOptions(tuple(ticks[_PERSONAS]), ticks[_LINE] == [_SPOKEN], is_local)
        why = self._why_silent if choice.is_spoken else None
        unheard = [line((why, "warn"), " The transcript still comes.")] if why else []
        if self._session.env == PRODUCTION and self._process:
            title = f"Place {count(len(choice.personas), 'simulated call')} in PRODUCTION?"
            who = [line(f"Calling: {listed(choice.personas)}."), self._process_line(self._process)]
            lines = paragraphs(who, [warning_line(preflight.TOOLS_RUN_FOR_REAL)], unheard)
            answer = Answer("y", "Call production", lambda: self._start(choice))
            self._context.app.push_screen(Dialog(title, lines, [answer]))
        elif unheard:
            answer = Answer("y", "Start unheard", lambda: self._start(choice))
            self._context.app.push_screen(Dialog("You will not hear it", unheard, [answer]))
        else:
            self._start(choice)

    def _start(self, choice: StartOptions) -> None:
        def ask_if_crowded(why: str | None) -> None:
            if why is None:
                self._place(choice, may_fill_inbox=False)
                return
            answers = [
                Answer("y", "Start", partial(self._place, choice, may_fill_inbox=False)),
                Answer(
                    "K",
                    "Start, and keep their cases",
                    partial(self._place, choice, may_fill_inbox=True),
                ),
            ]
            self._context.app.push_screen(Dialog("The inbox is nearly full", [line(why)], answers))

        look = partial(why_crowded, self._session, self._agent, len(choice.personas))
        self._context.work("Counting the waiting cases", look, ask_if_crowded)

    def _place(self, choice: StartOptions, *, may_fill_inbox: bool) -> None:
        speaker = sound_of(self._context).speaker
        session, agent = self._session, self._agent

        def get_ready() -> AgentProcess:
            preflight.remember_tools_warning(session)
            if choice.is_spoken and not preflight.why_not_listen(session):
                speaker.warm_up()
            if self._process and not choice.is_local:
                return self._process
            return self._pool.process_for(agent, session.env, takes_calls=True)

        made = [
            Simulation(session, agent, name, voice=choice.is_spoken, may_fill_inbox=may_fill_inbox)
            for name in choice.personas
        ]
        remembered = choice if self._may_start else replace(choice, is_local=self._last.is_local)
        self._context.work(
            f"Getting {agent} ready for {listed(choice.personas)}",
            get_ready,
            lambda process: self._then(remembered, made, process),
        )


def _why_no_sound(config: Config) -> str | None:

    try:
        audio.output.device_in_use(config.audio_device)
    except audio.output.NoSound as problem:
        return str(problem)
    return None


def _check(ticks: Ticks) -> None:
    if not ticks[_PERSONAS]:
        raise Problem(f"Tick at least one persona, with {key_name('checklist.tick', 'space')}.")
