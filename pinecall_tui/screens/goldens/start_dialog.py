"""Asking what to play: the agent, then its goldens, the models, the version and the repeats."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pinecall_tui.actions.calls.background import run_in_background
from pinecall_tui.actions.runs.request import RunOptions, RunRequest, read_options
from pinecall_tui.actions.runs.select import Selection
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import age, count
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.runs.cost import Cost, estimate, total_cost
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.settings.model_names import expand_model
from pinecall_tui.models.settings.versions import YOURS
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.goldens.repeats_form import RepeatsForm, plan_lines
from pinecall_tui.views.lines import Line, Span, line, warning_line
from pinecall_tui.widgets.checklist import Checklist, Section, Ticks
from pinecall_tui.widgets.dialogs import Answer, Dialog, Picker

_GOLDENS, _MODELS, _VERSION = "Goldens", "Models", "Settings"
_NEWEST = ""

T = TypeVar("T")
Start = Callable[[RunRequest, AgentProcess], object]
_Ready = tuple[RunOptions, AgentProcess]


def ask_agents(
    context: AppContext,
    agents: Sequence[str],
    near: str | None,
    then: Callable[[Sequence[str]], object],
    *,
    offers_all: bool,
) -> None:
    """Asks only when there are several agents."""
    if not agents:
        raise Problem("No agent is known here. Open the app in a project, or start an agent.")
    if len(agents) == 1:
        then(agents)
        return
    options: list[tuple[Sequence[str], list[Span]]] = [
        ([agent], [(agent, "plain")]) for agent in agents
    ]
    if offers_all:
        options.append((agents, [("All of them", "strong"), ("  side by side", "muted")]))
    cursor = agents.index(near) if near in agents else 0
    context.app.push_screen(Picker("Which agent?", options, then, cursor=cursor))


def ask_what_to_play(context: AppContext, last: RunRequest, then: Start, *, to_watch: bool) -> None:
    """It opens ticked as `last` was."""
    verb = "Watch" if to_watch else "Run"
    title = _title(f"{verb} {last.agent}", last.env)

    def dialog(ready: _Ready) -> Dialog:
        options, process = ready
        when = ", now and after every save. Each round is paid for" * to_watch
        lines = [line(f"It plays on {process.words}{when}."), *_not_yours_lines(process)]

        # Shared by each checklist, so that coming back finds it as it was ticked.
        sections = _sections(options, last)

        def cost_of(ticks: Ticks) -> Cost:
            return estimate(ticks[_GOLDENS], ticks[_MODELS], options.paid)

        def start(ticks: Ticks, repeat: int, min_held: float) -> None:
            request = _request_of(ticks, options, last)
            then(replace(request, repeat=repeat, min_held=min_held), process)

        def ask_repeats(ticks: Ticks) -> None:
            form = RepeatsForm(
                title,
                last,
                cost_of(ticks),
                partial(start, ticks),
                lines=lines,
                verb=verb,
                back=lambda: context.app.push_screen(checklist()),
            )
            context.app.push_screen(form)

        def checklist() -> Checklist:
            made: Checklist = Checklist(
                title,
                sections,
                lambda ticks: start(ticks, last.repeat, last.min_held),
                lines=lines,
                verb=verb,
                check=_check,
                more_lines=lambda ticks: plan_lines(cost_of(ticks), last.repeat, last.min_held),
                other=Answer("n", "Repeat…", lambda: ask_repeats(made.ticks)),
            )
            return made

        return checklist()

    _ask_when_ready(context, last.agent, lambda: _get_ready(context, last), dialog)


def ask_to_play_all(context: AppContext, agents: Sequence[str], then: Start) -> None:
    """Every golden of each agent, on its own model. One that cannot play is named."""
    requests = [RunRequest(agent, context.session.env) for agent in agents]

    def read() -> list[Future[_Ready]]:
        started = [
            run_in_background(request.agent, partial(_get_ready, context, request))
            for request in requests
        ]
        wait(started)
        return started

    def dialog(ended: list[Future[_Ready]]) -> Dialog:
        playable, lines, costs = list[tuple[RunRequest, AgentProcess]](), list[Line](), []
        for request, future in zip(requests, ended, strict=True):
            try:
                options, process = future.result()
            except Problem as problem:
                lines.append(warning_line(f"{request.agent} is left out. {problem}"))
                continue
            playable.append((request, process))
            names = [golden.name for golden in options.goldens]
            costs.append(estimate(names, (), options.paid))
            words = f"  {count(len(names), 'golden')}, on {process.words}"
            lines += [line((request.agent, "strong"), words), *_not_yours_lines(process)]

        def start(repeat: int, min_held: float) -> None:
            for request, process in playable:
                then(replace(request, repeat=repeat, min_held=min_held), process)

        if not playable:
            return Dialog("No agent can be played", lines)
        title = _title("Run all agents", requests[0].env)
        return RepeatsForm(title, requests[0], total_cost(costs), start, lines=lines)

    _ask_when_ready(context, "the agents", read, dialog)


def _title(words: str, env: str) -> str:
    return words + " in PRODUCTION" * (env == PRODUCTION)


def _get_ready(context: AppContext, request: RunRequest) -> _Ready:
    process = context.pool.process_for(request.agent, request.env)
    return read_options(context.session.pinned_to(request.env), request.agent, process), process


def _ask_when_ready(
    context: AppContext, who: str, read: Callable[[], T], dialog: Callable[[T], Dialog]
) -> None:
    asked_on = context.app.current_mode

    def ask(found: T) -> None:
        # Elsewhere, an enter that was meant for something else would spend money.
        if context.app.current_mode != asked_on or len(context.app.screen_stack) > 1:
            context.say("Nothing was started, since you left the screen.")
        else:
            context.app.push_screen(dialog(found))

    context.work(f"Getting {who} ready", read, ask)


def _not_yours_lines(process: AgentProcess) -> list[Line]:
    if process.is_local or process.corner == YOURS:
        return []
    return [warning_line("It has its own code and settings: none of yours is tested.")]


def _sections(options: RunOptions, last: RunRequest) -> list[Section]:
    goldens: dict[str, Sequence[Span]] = {
        golden.name: _golden_spans(golden) for golden in options.goldens
    }
    sections = [
        Section(_GOLDENS, goldens, set(last.selection.only or ()) & goldens.keys() or set(goldens)),
        Section(
            _MODELS,
            {model: [(model, "plain")] for model in (*options.models, *last.models)},
            set(last.models),
            when_none="none ticked: the agent's own",
            parse=expand_model,
            hint="or type one: haiku, sonnet, provider/model",
        ),
    ]
    versions: dict[str, Sequence[Span]] = {_NEWEST: [("as they are now", "plain")]}
    for version in options.versions:
        words = f"  {age(version.set_at):>3}  {version.note}"
        versions[str(version.number)] = [(f"v{version.number}", "plain"), (words, "muted")]
    if options.versions:
        sections.append(Section(_VERSION, versions, {_NEWEST}, is_single=True))
    return sections


def _golden_spans(golden: Playable) -> list[Span]:
    source = "file" if golden.path else "nightly, repaired" if golden.is_repaired else "nightly"
    warning = "  checks nothing" if golden.checks_nothing else ""
    return [(golden.name, "plain"), (f"  {source}", "muted"), (warning, "warn")]


def _check(ticks: Ticks) -> None:
    if not ticks[_GOLDENS]:
        raise Problem("Tick at least one golden.")


def _request_of(ticks: Ticks, options: RunOptions, last: RunRequest) -> RunRequest:
    goldens, [version] = ticks[_GOLDENS], ticks.get(_VERSION, [_NEWEST])
    return RunRequest(
        last.agent,
        last.env,
        Selection(only=None if len(goldens) == len(options.goldens) else dict.fromkeys(goldens)),
        models=tuple(ticks[_MODELS]),
        version=int(version) if version else None,
    )
