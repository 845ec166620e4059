"""`test --list`: every file read and checked, with no gateway, key or agent."""

import argparse
from collections.abc import Iterator

from pinecall_tui.actions.runs.select import choose_files
from pinecall_tui.cli import output
from pinecall_tui.cli.test.options import TestOptions, options_of
from pinecall_tui.cli.test.specs_output import NO_SPEC, print_file_faults
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.cases import checks_nothing
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.specs import Spec
from pinecall_tui.project.goldens import FiledGolden
from pinecall_tui.specs.judges import judge_name
from pinecall_tui.views.lines import BLANK, Line, Span, line, paragraphs

# Outside a project, only the gateway knows whose the files are.
_UNNAMED = "agent"


def list_suites(args: argparse.Namespace) -> int:
    if args.watch or args.junit or args.markdown:
        raise Problem("--list plays nothing, so it has nothing to watch or report. Drop one flag.")
    options = options_of(args)
    agents = options.agents or options.project.tested_agents() or [_UNNAMED]
    chosen = choose_files(options.project, agents, options.selection)
    filed = [(agent, file) for agent, own in chosen.items() for file in own]
    specs = options.read_specs()
    if specs.is_empty and not (filed or args.case or args.dataset):
        if options.spec_paths:
            raise Problem(NO_SPEC)
        raise Problem(
            "No golden file would be played. Check the paths and --grep, or write one in "
            "agents/<slug>/test/goldens/."
        )
    for warning in (warning for _, file in filed for warning in file.warnings):
        output.warn(warning)
    print_file_faults(specs)
    document: Json = {
        "goldens": [_document(agent, file) for agent, file in filed],
        "cases": args.case,
        "nightly": options.selection.has_nightly,
    }
    if options.spec_paths:
        document["specs"] = [_spec_document(options, spec) for spec in specs.specs]
    blocks = (_lines(args, options, filed), _spec_lines(args, options, specs.specs))
    output.answer(args, document, lambda: paragraphs(*blocks))
    return 2 if specs.unreadable else 0


def _spec_document(options: TestOptions, spec: Spec) -> Json:
    return {
        "file": str(spec.path),
        "agent": spec.agent,
        "description": spec.description,
        "judge": judge_name(options.judge, spec.judge),
        "voice": spec.is_voice,
    }


def _spec_lines(
    args: argparse.Namespace, options: TestOptions, specs: list[Spec]
) -> Iterator[Line]:
    for spec in specs:
        how = "needs --in-writing" if spec.needs_voice else "plays in writing"
        mark = f" (voice: {how})" if spec.is_voice else ""
        yield line((output.shown_path(spec.path), "accent"), (mark, "warn"))
        if spec.description:
            yield line(spec.description, gutter=["  "])
        judge = judge_name(options.judge, spec.judge)
        yield line((f"{spec.agent}, judged by {judge}", "muted"), gutter=["  "])
    if specs:
        yield BLANK
        calls = count(sum(not spec.needs_voice for spec in specs) * args.repeat, "call")
        yield output.done(f"{count(len(specs), 'spec')} read, for {calls}")


def _document(agent: str, file: FiledGolden) -> Json:
    return {
        "agent": None if agent == _UNNAMED else agent,
        "name": file.name,
        "path": str(file.path.absolute()),
        "checks_nothing": checks_nothing(file.golden),
    }


def _lines(
    args: argparse.Namespace, options: TestOptions, filed: list[tuple[str, FiledGolden]]
) -> Iterator[Line]:
    if filed:
        yield from output.table(["agent", "golden", "file"], [_row(*entry) for entry in filed])
        yield BLANK
        calls = len(filed) * max(len(options.models), 1) * args.repeat
        yield output.done(f"{count(len(filed), 'golden')} read, for {count(calls, 'call')}")
    if args.case:
        yield line((f"From the gateway: {listed(args.case)}", "muted"))
    if options.selection.has_nightly:
        yield output.next_step("The nightly plays too", "pinecall-tui cases --status approved")


def _row(agent: str, file: FiledGolden) -> list[Span]:
    name: Span = (file.name, "accent")
    if checks_nothing(file.golden):
        name = (f"{file.name} ({Outcome.UNCHECKED})", "warn")
    return [
        ("-" if agent == _UNNAMED else agent, "plain"),
        name,
        (output.shown_path(file.path), "muted"),
    ]
