"""What `test` prints of a run: its progress, then its page or its JSON document."""

import argparse
import sys
from collections.abc import Mapping

from pinecall_tui.actions.runs.run_suite import SuiteResult
from pinecall_tui.cli import output
from pinecall_tui.core.text import Json, count
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.run import Run
from pinecall_tui.views.lines import BLANK
from pinecall_tui.views.runs.differences import models_document
from pinecall_tui.views.runs.marks import played_on
from pinecall_tui.views.runs.report import cell_title, run_lines
from pinecall_tui.views.runs.results import cell_document

_BAR_CELLS = 20


def show_progress(runs: Mapping[str, Run | None]) -> None:
    """One line for all the agents that are playing."""
    if sys.stderr.isatty() and runs:
        words = (_progress_words(agent, run, len(runs)) for agent, run in runs.items())
        output.progress("   ".join(words))


def _progress_words(agent: str, run: Run | None, agents: int) -> str:
    if not (run and run.cells):
        return f"Starting {agent}"
    total, width = len(run.cells) * run.repeat, _BAR_CELLS // agents
    played = sum(len(cell.plays) for cell in run.cells.values())
    filled = min(width * played // total, width)
    broken = sum(cell.outcome.is_fault for cell in run.cells.values())
    now = next((cell for cell in run.cells.values() if cell.outcome == Outcome.PLAYING), None)
    parts = [
        f"{agent} {'█' * filled}{'░' * (width - filled)} {played}/{total}",
        f"{broken} broken" if broken else "",
        cell_title(run, now) if now and agents == 1 else "",
    ]
    return " · ".join(filter(None, parts))


def print_run(args: argparse.Namespace, run: Run, result: SuiteResult) -> None:
    if args.json:
        output.print_json(_document(run, result))
        return
    lines = run_lines(run, output.screen_width())
    if written := result.reproductions:
        place = output.shown_path(written[0] if len(written) == 1 else written[0].parent)
        lines.append(output.next_step(f"{count(len(written), 'reproduction')}", place))
    output.print_lines([BLANK, *lines])


def _document(run: Run, result: SuiteResult) -> Json:
    return {
        "run": run.wire,
        "latencies": run.latencies,
        "reproductions": [str(path) for path in result.reproductions],
        "held": run.has_held and not result.error,
        "min_held": run.min_held,
        "files": [golden.name for golden in result.goldens if golden.path],
        "agent": run.agent,
        "cells": [cell_document(run, cell) for cell in run.cells.values()],
        "differences": models_document(run),
        "repaired": [golden.name for golden in result.goldens if golden.is_repaired],
        "played_on": played_on(run),
        "warnings": result.warnings,
    }


def print_empty(args: argparse.Namespace, agent: str) -> str:
    """The sentence that it printed."""
    step = "Check --grep." if args.grep else "Write a golden, or approve a case."
    sentence = f"There is {Outcome.EMPTY} for {agent}. {step}"
    if args.json:
        output.print_json(
            {"run": None, "latencies": {}, "reproductions": [], "held": False, "files": []}
            | {"agent": agent, "cells": [], "repaired": [], "played_on": None, "warnings": []}
            | {"min_held": args.min_held, "differences": []}
        )
    output.print_problem(sentence)
    return sentence
