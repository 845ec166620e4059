"""A report of an unexpected error that is safe to share."""

import platform
import sys
import time
import traceback
from pathlib import Path

from pinecall_tui import __version__
from pinecall_tui.core import paths
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import write_text


def report_of(error: BaseException) -> str:
    """Types and places only: a message or a variable can hold a key or a caller's words."""
    lines = [f"pinecall-tui {__version__}, Python {platform.python_version()}, {sys.platform}"]
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        seen.append(cause)
        lines.append(f"\n{type(cause).__module__}.{type(cause).__qualname__}")
        for frame in traceback.extract_tb(cause.__traceback__):
            place = "/".join(Path(frame.filename).parts[-3:])
            lines.append(f"  {place}:{frame.lineno} in {frame.name}: {frame.line}")
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines) + "\n"


def crash_problem(error: BaseException) -> Problem:
    """Write the report, and say where it is."""
    path = paths.data_folder() / "crashes" / time.strftime("%Y%m%d-%H%M%S.txt")
    lead = f"An unexpected error ({type(error).__name__}) stopped us. Your decisions are safe."
    try:
        write_text(path, report_of(error), mode=0o600)
    except Problem:
        return Problem(f"{lead} Its report could not be saved:\n{report_of(error)}")
    return Problem(
        f"{lead} Please report it with {path}, which holds no key and no caller's words."
    )
