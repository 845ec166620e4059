"""`runs list`, `show`, `diff`, `promote` and `drift`."""

import argparse
import dataclasses
from pathlib import Path

from pinecall_tui import actions
from pinecall_tui.actions.calls.find import find_call
from pinecall_tui.actions.runs import compare, history
from pinecall_tui.actions.runs import promote as promoting
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import drift, output
from pinecall_tui.cli.connect import NOTHING_CACHED, run_sub_verb
from pinecall_tui.cli.markdown import answer_or_share
from pinecall_tui.cli.parsing import SubVerbs, add_markdown_flag
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, age, ago
from pinecall_tui.models.runs.diffs import Change, RunDiff
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.store.runs import RUN_LIST, run_by_id
from pinecall_tui.views.lines import Line, line
from pinecall_tui.views.runs.diff import change_spans, diff_report
from pinecall_tui.views.runs.differences import difference_document, models_document
from pinecall_tui.views.runs.marks import run_span
from pinecall_tui.views.runs.prompt_diff import prompt_diff_lines
from pinecall_tui.views.runs.report import run_lines
from pinecall_tui.views.runs.results import cell_document

_MOST_LISTED = 200

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="list")
    listing = verbs.add("list", "list the newest runs", list_newest, works_offline=True)
    listing.add_argument(
        "--limit", type=int, default=20, metavar="N", help="how many to list (default: 20)"
    )
    listing.add_argument(
        "--all", action="store_true", help="list every agent's runs, even with --agent"
    )
    showing = verbs.add(
        "show", "show a run's results, and why each golden broke", show, works_offline=True
    )
    showing.add_argument("id", metavar="RUN", help="a run's id, such as run_0a1b2c3d4e5f")
    diffing = verbs.add("diff", "show what changed between two runs", diff, works_offline=True)
    diffing.add_argument(
        "before",
        nargs="?",
        metavar="BEFORE",
        help="the earlier run; if it is the only run given, it is compared with the run before it",
    )
    diffing.add_argument(
        "after", nargs="?", metavar="AFTER", help="the later run (default: the newest)"
    )
    add_markdown_flag(diffing.add_argument)
    promotion = verbs.add("promote", "write a finished call as a candidate golden", promote)
    promotion.add_argument("call", metavar="CALL", help="a call's id, from either environment")
    promotion.add_argument("--name", help="the golden's name")
    promotion.add_argument("--out", type=Path, metavar="FOLDER", help="write into this folder")
    promotion.add_argument("--from-seq", type=int, metavar="N", help="start at this log entry")
    promotion.add_argument("--force", action="store_true", help="replace a file that differs")
    drift.configure(verbs.add("drift", "show how each judge's held rate changed", drift.show_drift))


def list_newest(args: argparse.Namespace, session: Session) -> int:
    if not 1 <= args.limit <= _MOST_LISTED:
        raise Problem(f"--limit takes 1 to {_MOST_LISTED}, not {args.limit}.")
    if args.all:
        session.agent = None
    runs = history.recent_runs(session, args.limit, offline=args.offline)
    if args.offline and not runs and session.store.fetched_at(RUN_LIST, session.env) is None:
        raise Problem(NOTHING_CACHED)
    _note_offline(args, session)
    if args.json:
        whole = (run_by_id(session.store, run.id) for run in runs)
        output.print_json_list(history.whole_wire(session, run) for run in whole if run)
    else:
        output.print_lines(_table(session, runs))
    return 0


def _note_offline(args: argparse.Namespace, session: Session) -> None:
    if args.offline:
        at = session.store.fetched_at(RUN_LIST, session.env)
        output.note(f"Offline: as synced {ago(at)}." if at else "Offline: only runs seen here.")


def _table(session: Session, runs: list[RunSummary]) -> list[Line]:
    if not runs:
        return [output.next_step(f"No runs in {session.env}. To play one", "pinecall-tui test")]
    rows: list[list[Cell]] = [
        [(run.id, "accent"), run.agent, age(run.started_at), run_span(run), _since(session, run)]
        for run in runs
    ]
    return output.table(["run", "agent", "age", "result", "change"], rows)


def _since(session: Session, run: RunSummary) -> Cell:
    if not (spans := change_spans(compare.count_changes(session.store, run))):
        return (run.purpose, "muted")
    return ("".join(text for text, _ in spans), spans[0][1])


def show(args: argparse.Namespace, session: Session) -> int:
    if not args.offline:
        output.progress("Reading the run and its calls")
    found = history.find_run(session, args.id, offline=args.offline)
    _note_offline(args, session)
    document = {
        "run": history.whole_wire(session, found),
        "latencies": found.latencies,
        "held": found.has_held,
        "min_held": found.min_held,
        "cells": [cell_document(found, cell) for cell in found.cells.values()],
        "differences": models_document(found),
    }
    output.answer(args, document, lambda: run_lines(found, output.screen_width()))
    return found.exit_code


def diff(args: argparse.Namespace, session: Session) -> int:
    ids = [run_id for run_id in (args.before, args.after) if run_id is not None]
    compared = history.find_diff(session, ids, offline=args.offline)
    _note_offline(args, session)

    def why_flipped(change: Change) -> list[Line]:
        sides = compare.sides_of(compared, change)
        if not args.offline:
            output.progress(f"Reading the prompts of {change.golden}")
            compare.fetch_sides(session.sync_context, sides)
        before, after = (compare.from_cache(session.store, side) for side in sides)
        return prompt_diff_lines(before, after, "It is not cached: drop --offline.")

    answer_or_share(
        args,
        session,
        _diff_document(compared),
        lambda: diff_report(compared, why_flipped),
        lambda: actions.share.diff_report(session, compared, offline=args.offline),
    )
    for run in (compared.before, compared.after):
        if run.error:
            output.warn(f"{run.id} did not finish, so what it never played is missing: {run.error}")
    return compare.exit_code_of(compared)


def _diff_document(compared: RunDiff) -> Json:
    return {
        "before": compared.before.id,
        "after": compared.after.id,
        "moved": [dataclasses.asdict(check) for check in compare.moved_checks(compared)],
        "cells": [
            {
                "model": change.model,
                "golden": change.golden,
                "change": change.kind,
                "was": change.before and change.before.outcome,
                "now": change.after and change.after.outcome,
                "before": change.before and change.before_run.id,
                "beyond_chance": change.is_beyond_chance,
            }
            for change in compared.changes
        ],
        "differences": [
            {"model": model, "golden": golden} | difference_document(found, ("before", "after"))
            for model, golden, found in (
                *((change.model, change.golden, change.difference) for change in compared.changes),
                *((model, None, total) for model, total in compared.totals.items()),
            )
            if found
        ],
    }


def promote(args: argparse.Namespace, session: Session) -> int:
    call = find_call(session, args.call)
    candidate = promoting.candidate_of(session, call, args.name, args.from_seq)
    path = promoting.write_candidate(session, candidate, args.out, overwrite=args.force)
    document = {
        "path": str(path.absolute()),
        "candidate": candidate.golden,
        "notes": candidate.notes,
    }
    notes = [line((note, "muted")) for note in candidate.notes]
    said = [output.done((output.shown_path(path), "accent"), " is written"), *notes]
    return output.answer(args, document, lambda: said)
