"""The files that `test` writes for CI, from results of any kind."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pinecall_tui.cli.parsing import Parser
from pinecall_tui.cli.report_file import write_report
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.store.files import Store
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.views.runs.junit import junit_text
from pinecall_tui.views.runs.markdown_report import markdown_text
from pinecall_tui.views.runs.results import WHOLE_SUITE

_FLAGS = ("junit", "markdown")
VERB = "pinecall-tui test"
UNFINISHED = Result(VERB, WHOLE_SUITE, Outcome.UNFINISHED, "It ended early. Its output says why.")


def replace_earlier_reports(argv: list[str]) -> None:
    """Before the rest of the line is parsed, since a mistake there ends the verb too."""
    parser = Parser(add_help=False)
    for flag in _FLAGS:
        parser.add_argument(f"--{flag}", type=Path, nargs="?")
    typed = parser.parse_known_args(argv)[0]
    for flag in _FLAGS:
        # A path that cannot be written is reported by the verb.
        with suppress(Problem):
            alone = dict.fromkeys(_FLAGS) | {flag: getattr(typed, flag)}
            write_reports(argparse.Namespace(**alone), [UNFINISHED])


def report_paths(args: argparse.Namespace) -> list[Path]:
    return [path for path in (args.junit, args.markdown) if path]


def write_reports(
    args: argparse.Namespace, results: Sequence[Result], store: Store | None = None
) -> None:
    """With the store, a report is removed when a call that it quotes is erased."""
    quotes = Quotes({call: None for result in results for call in result.calls})
    for path, text_of in ((args.junit, junit_text), (args.markdown, markdown_text)):
        if path:
            write_report(path, text_of(results), store, quotes)
