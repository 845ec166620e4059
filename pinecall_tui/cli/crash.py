"""Reporting an unexpected error. Loaded only then, since its imports would slow every verb."""

from pinecall_tui.cli import output
from pinecall_tui.core.crash import crash_problem


def report(error: Exception) -> None:
    output.print_problem(str(crash_problem(error)))
