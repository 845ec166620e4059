"""Asking what to play: the agent, then its goldens, the models and the version."""

from collections.abc import Callable, Sequence

from pinecall_tui.actions.runs.request import RunOptions, RunRequest, read_options
from pinecall_tui.actions.runs.select import Selection
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import age
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.model_names import expand_model
from pinecall_tui.models.runs import AgentProcess
from pinecall_tui.models.settings import YOURS
from pinecall_tui.screens.agents.picker import pick_agent
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.views.lines import Span, line
from pinecall_tui.widgets.checklist import Checklist, Section, Ticks

_GOLDENS, _MODELS, _VERSION = "Goldens", "Models", "Settings"
_NEWEST = ""


def ask_agent(
    context: AppContext, agents: Sequence[str], near: str | None, then: Callable[[str], object]
) -> None:
    """Asks only when there are several agents."""
    if not agents:
        raise Problem("No agent is known here. Open the app in a project, or start an agent.")
    if len(agents) == 1:
        then(agents[0])
    else:
        pick_agent(context, agents, near, then)


def ask_what_to_play(
    context: AppContext,
    last: RunRequest,
    then: Callable[[RunRequest, AgentProcess], object],
    *,
    to_watch: bool,
) -> None:
    """It opens ticked as `last` was."""
    pool, asked_on = context.pool, context.app.current_mode

    def read() -> tuple[RunOptions, AgentProcess]:
        process = pool.process_for(last.agent, last.env)
        session = context.session.pinned_to(last.env)
        return read_options(session, last.agent, process), process

    def ask(options: RunOptions, process: AgentProcess) -> None:
        # Elsewhere, an enter that was meant for something else would spend money.
        if context.app.current_mode != asked_on or len(context.app.screen_stack) > 1:
            context.say("Nothing was started, since you left the screen.")
            return
        when = ", now and after every save. Each round is paid for" * to_watch
        lines = [line(f"It plays on {process.words}{when}.")]
        if not process.is_local and process.corner != YOURS:
            lines.append(
                line(("! It has its own code and settings: none of yours is tested.", "warn"))
            )
        context.app.push_screen(
            Checklist(
                f"{'Watch' if to_watch else 'Run'} {last.agent}"
                + " in PRODUCTION" * (last.env == PRODUCTION),
                _sections(options, last),
                lambda ticks: then(_request_of(ticks, options, last), process),
                lines=lines,
                verb="Watch" if to_watch else "Run",
                check=_check,
            )
        )

    context.work(f"Getting {last.agent} ready", read, lambda found: ask(*found))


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
