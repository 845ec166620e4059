"""`--markdown` on the verbs that show a case, a group, a call or a diff."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from pinecall_tui import actions
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.report_file import write_report
from pinecall_tui.core.errors import Problem
from pinecall_tui.views.lines import Line


def answer_or_share(
    args: argparse.Namespace,
    session: Session,
    document: object,
    lines: Callable[[], Iterable[Line]],
    make: Callable[[], "actions.share.Report"],
) -> int:
    """As `output.answer`. With `-` the Markdown takes the place of the lines."""
    if args.markdown == "-":
        if args.json:
            raise Problem("--json and `--markdown -` both print. Give --markdown a file.")
        return output.answer_text(args, document, make().text)
    if args.markdown is not None:
        report, path = make(), Path(args.markdown)
        if not write_report(path, report.text, session.store, report.quotes):
            raise Problem(actions.share.JUST_ERASED)
        output.note(f"Saved as {path}")
    return output.answer(args, document, lines)
