"""What the flags of `test` ask for, checked against each other and against the project."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from pinecall_tui.actions.agents.choose import project_of
from pinecall_tui.actions.runs.select import Selection
from pinecall_tui.actions.specs.select import ChosenSpecs, choose_specs, split_paths
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.runs.repeats import plays_needed
from pinecall_tui.models.settings.model_names import expand_model
from pinecall_tui.models.specs.spec import JudgeChoice
from pinecall_tui.project.layout import Project
from pinecall_tui.specs.choice import parse_judge
from pinecall_tui.specs.providers import check_provider


@dataclass(frozen=True)
class TestOptions:
    project: Project
    # Empty when neither the project nor a flag names one.
    agents: list[str]
    selection: Selection
    models: list[str]
    # As `RunRequest` takes it.
    line: Json
    # A flag or a path picks among the tests, so an agent may well have none.
    is_narrowed: bool
    spec_paths: list[Path]
    # From the flags. Each overrides what a spec says.
    spec_agent: str | None
    judge: JudgeChoice
    in_writing: bool

    def read_specs(self) -> ChosenSpecs:
        """As they are saved now."""
        return choose_specs(
            self.spec_paths,
            grep=self.selection.grep,
            agent=self.spec_agent,
            in_writing=self.in_writing,
        )


def options_of(args: argparse.Namespace) -> TestOptions:
    if (args.attach or args.team) and (args.file or args.inspect):
        raise Problem(
            "--file and --inspect are for an agent that is started here, and --attach and --team "
            "for one that is running already. Drop one of them."
        )
    if args.min_held < 1 and plays_needed(args.repeat, args.min_held) == args.repeat:
        output.warn(
            f"With --repeat {args.repeat}, --min-held {args.min_held:g} still needs every play "
            "to hold. Raise --repeat, or lower the share."
        )
    project, named = project_of(args.file, args.agent)
    # Goldens are played even if their agent's code is elsewhere.
    agents = (
        [named]
        if named
        else project.agents() and sorted({*project.agents(), *project.tested_agents()})
    )
    models = [expand_model(name) for typed in args.models for name in typed.split(",")]
    is_narrowed = bool(args.paths or args.case or args.grep or args.dataset)
    golden_paths, spec_paths = split_paths(project, args.paths)
    selection = _selection_of(args, golden_paths)
    if selection.has_goldens:
        _refuse_other_agent(args, project)
    _check_flags_apply(args, has_goldens=selection.has_goldens, has_specs=bool(spec_paths))
    return TestOptions(
        project=project,
        agents=agents,
        selection=selection,
        models=list(dict.fromkeys(models)),
        line=_line_of(args),
        is_narrowed=is_narrowed,
        spec_paths=spec_paths,
        spec_agent=named,
        judge=replace(_judge_of(args.judge), timeout_s=args.judge_timeout),
        in_writing=args.in_writing,
    )


def _check_flags_apply(args: argparse.Namespace, *, has_goldens: bool, has_specs: bool) -> None:
    if args.judge is not None and not has_specs:
        raise Problem(
            "--judge is for specs, and no path names one. Name a *.spec.yaml file or its folder."
        )
    flags = {"--models": args.models, "--version": args.version, "--voice": args.voice}
    if has_specs and (given := [flag for flag, value in flags.items() if value]):
        sentence = f"Specs play in writing, on the agent's own settings, without {listed(given)}."
        if not has_goldens:
            raise Problem(f"{sentence} Drop that; a judge is named with --judge.")
        output.warn(sentence)


def _judge_of(typed: str | None) -> JudgeChoice:
    """A typo in the flag is reported once, not for each spec."""
    choice = JudgeChoice() if typed is None else parse_judge(typed)
    if choice.provider:
        check_provider(choice.provider)
    return choice


def _refuse_other_agent(args: argparse.Namespace, project: Project) -> None:
    own = project.agents()
    if args.agent and own and args.agent not in own and not (args.attach or args.team or args.file):
        raise Problem(
            f"This project has {listed(own)}, and no {args.agent}. "
            "Add --attach to play an agent that runs elsewhere."
        )


def _selection_of(args: argparse.Namespace, paths: list[str]) -> Selection:
    bars_cases = args.prod or args.voice
    if bars_cases and (args.case or args.dataset):
        flag = "--prod" if args.prod else "--voice"
        raise Problem(f"Cases are played only in writing, in the sandbox. Drop {flag}.")
    is_bare = not (args.paths or args.files or args.dataset or args.case)
    return Selection(
        paths=paths,
        cases=args.case,
        has_files=bool(is_bare or args.files or paths),
        has_nightly=args.dataset or (is_bare and not bars_cases),
        grep=args.grep,
    )


def _line_of(args: argparse.Namespace) -> Json:
    noises = {
        "interferer_db": args.background_noise,
        "ambience": args.ambience,
        "packet_loss": None if args.packet_loss is None else args.packet_loss / 100,
    }
    given = {name: value for name, value in noises.items() if value is not None}
    if given and not args.voice:
        raise Problem("Noise and packet loss need a spoken call. Add --voice.")
    return {"voice": True, **given} if args.voice else {}
