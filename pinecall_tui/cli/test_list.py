"""`test --list`: every file read and checked, with no gateway, key or agent."""

import argparse
from collections.abc import Iterator

from pinecall_tui.cli import output
from pinecall_tui.cli.test_request import Request, request_of, shown_path
from pinecall_tui.core.cases import checks_nothing
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.runs import UNCHECKED
from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.harness.choosing import choose_files
from pinecall_tui.project.goldens import FiledGolden
from pinecall_tui.views.lines import BLANK, Line, Span, line

# Outside a project, only the gateway knows whose the files are.
_UNNAMED = "agent"


def list_suites(args: argparse.Namespace) -> int:
    if args.watch or args.junit or args.markdown:
        raise Problem("--list plays nothing, so it has nothing to watch or report. Drop one flag.")
    request = request_of(args)
    agents = request.agents or request.project.tested_agents() or [_UNNAMED]
    chosen = choose_files(request.project, agents, request.choice)
    filed = [(agent, one) for agent, own in chosen.items() for one in own]
    if not (filed or args.case or args.dataset):
        raise Problem(
            "No golden file would be played. Check the paths and --grep, or write one in "
            "agents/<slug>/test/goldens/."
        )
    for warning in (warning for _, one in filed for warning in one.warnings):
        output.warn(warning)
    document = {
        "goldens": [_document(agent, one) for agent, one in filed],
        "cases": args.case,
        "nightly": request.choice.has_nightly,
    }
    return output.answer(args, document, lambda: _lines(args, request, filed))


def _document(agent: str, one: FiledGolden) -> Json:
    return {
        "agent": None if agent == _UNNAMED else agent,
        "name": one.name,
        "path": str(one.path.absolute()),
        "checks_nothing": checks_nothing(one.golden),
    }


def _lines(
    args: argparse.Namespace, request: Request, filed: list[tuple[str, FiledGolden]]
) -> Iterator[Line]:
    if filed:
        yield from output.table(["agent", "golden", "file"], [_row(*one) for one in filed])
        yield BLANK
        calls = len(filed) * max(len(request.models), 1) * args.repeat
        yield output.done(f"{count(len(filed), 'golden')} read, for {count(calls, 'call')}")
    if args.case:
        yield line((f"From the gateway: {listed(args.case)}", "muted"))
    if request.choice.has_nightly:
        yield output.next_step("The nightly plays too", "pinecall-tui cases --status approved")


def _row(agent: str, one: FiledGolden) -> list[Span]:
    name: Span = (one.name, "accent")
    if checks_nothing(one.golden):
        name = (f"{one.name} ({UNCHECKED})", "warn")
    return [("-" if agent == _UNNAMED else agent, "plain"), name, (shown_path(one.path), "muted")]
