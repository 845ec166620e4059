"""The files that `test` writes for CI, from results of any kind."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import write_text
from pinecall_tui.models.results import Result
from pinecall_tui.views.runs.junit import junit_text
from pinecall_tui.views.runs.markdown_report import markdown_text


def report_paths(args: argparse.Namespace) -> list[Path]:
    return [path for path in (args.junit, args.markdown) if path]


def write_reports(args: argparse.Namespace, results: Sequence[Result]) -> None:
    for path, text_of in ((args.junit, junit_text), (args.markdown, markdown_text)):
        if path is None:
            continue
        # A report takes its file's place, which must never happen to a device or a pipe.
        if path.is_dir() or path.is_char_device() or path.is_block_device() or path.is_fifo():
            raise Problem(f"{path} is not a file, so no report can be written there. Name one.")
        write_text(path, text_of(results))
