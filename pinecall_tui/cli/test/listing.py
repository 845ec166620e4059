"""`test --list`: every test, from the files and the cache, with no gateway, key or agent."""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import starmap
from pathlib import Path

from pinecall_tui.actions.runs.inventory import (
    Inventory,
    of_file,
    of_specs,
    read_test_files,
    take_inventory,
)
from pinecall_tui.actions.runs.select import choose_files
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import environment_of
from pinecall_tui.cli.test.options import TestOptions, options_of
from pinecall_tui.cli.test.specs_output import NO_SPEC, print_file_faults
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import find_credentials
from pinecall_tui.core.errors import Problem, sentences_of
from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.cases.case import checks_nothing
from pinecall_tui.models.goldens.inventory import FILE, NIGHTLY, SPEC, ListedTest
from pinecall_tui.models.specs.spec import Spec
from pinecall_tui.project.goldens import FiledGolden
from pinecall_tui.specs.judges import judge_name
from pinecall_tui.store.documents import WHOLE_LIST
from pinecall_tui.views.lines import BLANK, Line, Span, line, paragraphs
from pinecall_tui.views.runs.inventory import (
    checks_summary,
    coverage_json,
    gap_lines,
    listed_json,
    note_span,
    strip_spans,
)

# Outside a project, only the gateway knows whose the files are.
_UNNAMED = "agent"


def list_suites(args: argparse.Namespace) -> int:
    if args.watch or args.junit or args.markdown:
        raise Problem("--list plays nothing, so it has nothing to watch or report. Drop one flag.")
    options = options_of(args)
    agents = options.agents or options.project.tested_agents() or [_UNNAMED]
    specs, refusals = options.read_specs(), list[str]()
    filed: list[tuple[str, FiledGolden]] = []
    try:
        chosen = choose_files(options.project, agents, options.selection)
        filed = [(agent, file) for agent, own in chosen.items() for file in own]
    except Problem as problem:
        if args.paths:
            raise
        refusals = sentences_of(problem)
    if args.paths:
        files = [*starmap(of_file, filed), *of_specs(options.project, specs)]
    else:
        files = read_test_files(options.project, agents)
    inventory, is_synced = _with_cached(args, agents, files)
    tests = [test for test in inventory.tests if _is_asked_for(args, options, test)]
    if specs.is_empty and not (tests or refusals or args.case or args.dataset):
        if options.spec_paths:
            raise Problem(NO_SPEC)
        raise Problem(
            "No golden file would be played. Check the paths and --grep, or write one in "
            "agents/<slug>/test/goldens/."
        )
    for warning in (warning for _, file in filed for warning in file.warnings):
        output.warn(warning)
    print_file_faults(specs)
    # A part of the tests says nothing of what the others cover.
    coverage = {} if args.paths or agents == [_UNNAMED] else inventory.coverage
    tests = [replace(test, agent=None) if test.agent == _UNNAMED else test for test in tests]
    document: Json = {
        "goldens": [_document(agent, file) for agent, file in filed],
        "cases": args.case,
        "nightly": options.selection.has_nightly,
        "tests": [listed_json(test) for test in tests],
        "coverage": {agent: coverage_json(own) for agent, own in coverage.items()},
    }
    if options.spec_paths:
        document["specs"] = [_spec_document(options, spec) for spec in specs.specs]
    blocks = (
        # A wrong spec that a path names was reported above.
        _table([test for test in tests if test.path not in specs.unreadable], options.project.root),
        gap_lines(coverage),
        [] if refusals else _totals(args, options, tests, is_synced=is_synced),
        _spec_lines(args, options, specs.specs),
    )
    output.answer(args, document, lambda: paragraphs(*blocks))
    for sentence in refusals:
        output.print_problem(sentence)
    return 2 if specs.unreadable or refusals else 0


def _with_cached(
    args: argparse.Namespace, agents: list[str], files: list[ListedTest]
) -> tuple[Inventory, bool]:
    """With what the cache knows, if there is one; and whether that includes the nightly."""
    with (
        suppress(Problem),
        closing(Session(find_credentials(), Config(), environment_of(args), None)) as session,
    ):
        if session.known_identity and not session.credentials.wanted_org:
            is_synced = session.store.fetched_at(WHOLE_LIST) is not None
            return take_inventory(session, agents, files), is_synced
    return Inventory(files, dict.fromkeys(agents)), False


def _is_asked_for(args: argparse.Namespace, options: TestOptions, test: ListedTest) -> bool:
    selection = options.selection
    if test.case:
        is_named = bool({test.name, test.case.id} & set(args.case))
        return (selection.has_nightly or is_named) and selection.matches(test.name)
    if args.paths:
        return True
    is_wanted = (
        not (args.files or args.dataset or args.case) if test.kind == SPEC else selection.has_files
    )
    return is_wanted and bool(test.problem or selection.matches(test.name))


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


def _table(tests: list[ListedTest], root: Path) -> list[Line]:
    headings = ["agent", "test", "kind", "results", "checks"]
    return output.table(headings, [_row(test, root) for test in tests]) if tests else []


def _row(test: ListedTest, root: Path) -> list[Span]:
    note, role = note_span(test)
    return [
        (test.agent or "-", "plain"),
        (f"{test.name} ({note})", role) if note else (test.name, "accent"),
        (test.kind, "muted"),
        ("".join(mark for mark, _ in strip_spans(test)) or "-", "plain"),
        (checks_summary(test, root), "muted"),
    ]


def _totals(
    args: argparse.Namespace, options: TestOptions, tests: list[ListedTest], *, is_synced: bool
) -> Iterator[Line]:
    kinds = Counter(test.kind for test in tests)
    if goldens := kinds[FILE] + kinds[NIGHTLY]:
        calls = goldens * max(len(options.models), 1) * args.repeat
        yield output.done(f"{count(goldens, 'golden')} read, for {count(calls, 'call')}")
    if kinds[SPEC] and not args.paths:
        yield line(("A spec plays only when a path names it.", "muted"))
    if args.case:
        yield line((f"From the gateway: {listed(args.case)}", "muted"))
    if options.selection.has_nightly:
        words = "The nightly is as last synced. To update it"
        unread = "The nightly plays too. To list it here"
        yield output.next_step(words if is_synced else unread, "pinecall-tui sync")
