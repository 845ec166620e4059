"""`cases keep`, `pull`, `add` and `forget`."""

import argparse
from functools import partial

from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.cases import find, keep_and_pull
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.cases.decide import warn_if_empty
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import Case
from pinecall_tui.project.goldens import read_goldens
from pinecall_tui.views.lines import Line, line


def keep(args: argparse.Namespace, session: Session) -> int:
    keep_call = partial(
        keep_and_pull.keep_call, session, args.call, args.name, held_out=args.held_out
    )
    try:
        kept = keep_call()
    except keep_and_pull.WouldLoseFault as problem:
        output.confirm(args, f"{problem} Keep it anyway?")
        kept = keep_call(anyway=True)
    checks = [] if kept.case.checks_nothing else [line((kept.checks_note, "muted"))]
    output.answer(args, kept.case.wire, lambda: [_kept(kept.case), *checks])
    if kept.note:
        output.warn(kept.note)
    warn_if_empty(kept.case)
    return 0


def _kept(case: Case) -> Line:
    place = "held out of" if case.held_out else "in"
    return output.done((case.name, "accent"), f" is kept, {place} the nightly of {case.agent}")


def pull(args: argparse.Namespace, session: Session) -> int:
    case = find.find_case(session, args.name)
    pulled = keep_and_pull.pull_case(session, case, args.out, overwrite=args.force)
    path, shown = pulled.path, output.shown_path(pulled.path)
    state = "written" if pulled.was_written else "up to date"
    message = output.done(
        (shown, "accent"), f" is {state}; the nightly now skips the case, so play the file"
    )
    output.answer(args, {"path": str(path.absolute()), "case": pulled.case.wire}, lambda: [message])
    if pulled.is_repaired:
        output.warn(f"{case.name} was repaired. {keep_and_pull.REPAIRED_IN_FILE}")
    elif pulled.has_suggested_checks:
        output.warn(pulled.note)
    else:
        warn_if_empty(case)
    return 0


def add(args: argparse.Namespace, session: Session) -> int:
    goldens, added = _goldens_to_add(args), list[Case]()
    agent = choose_agent(session)
    try:
        for golden in goldens:
            output.progress(f"Adding {golden['name']}")
            added.append(keep_and_pull.add_case(session, agent, golden, held_out=args.held_out))
    finally:
        if added:
            output.answer(args, [case.wire for case in added], lambda: map(_kept, added))
    for case in added:
        warn_if_empty(case)
    return 0


def _goldens_to_add(args: argparse.Namespace) -> list[Json]:
    """All are read and checked before the first is sent."""
    files = read_goldens(args.paths)
    if not files:
        raise Problem(
            "No golden file was found. Name a .json file, or a folder that contains some."
        )
    if args.name and len(files) > 1:
        raise Problem(f"--name names one case, and there are {len(files)} goldens. Drop it.")
    for file in files:
        if "/" in (args.name or file.name):
            raise Problem(
                f"{file.path}: a case's name cannot contain a slash. Choose another name."
            )
        for warning in file.warnings:
            output.warn(warning)
    return [file.golden | {"name": args.name or file.name} for file in files]


def forget(args: argparse.Namespace, session: Session) -> int:
    case = find.find_among_all(session, args.name)
    output.confirm(args, f"Delete the case {case.name} of {case.agent}, for everyone and for good?")
    keep_and_pull.forget_case(session, case)
    return output.answer(args, case.wire, lambda: [output.done((case.name, "accent"), " deleted")])
