"""A report of an unexpected error that is safe to share."""

import os
import platform
import sys
import time
import traceback
from pathlib import Path

from pinecall_tui import __version__
from pinecall_tui.core import paths
from pinecall_tui.core.errors import Problem, causes_of
from pinecall_tui.core.files import write_text


def report_of(error: BaseException) -> str:
    """Types and places only: a message or a variable can contain a key or a caller's words."""
    lines = [f"pinecall-tui {__version__}, Python {platform.python_version()}, {sys.platform}"]
    for cause in causes_of(error):
        lines.append(f"\n{type(cause).__module__}.{type(cause).__qualname__}")
        for frame in traceback.extract_tb(cause.__traceback__):
            lines.append(f"  {_place_of(frame)}: {frame.line}")
    return "\n".join(lines) + "\n"


def _place_of(frame: traceback.FrameSummary) -> str:
    return f"{'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"


def crash_problem(error: BaseException) -> Problem:
    """Write the report, and say where it is."""
    lead = f"An unexpected error ({type(error).__name__}) stopped us. Your decisions are safe."
    try:
        path = paths.data_folder() / "crashes" / time.strftime(f"%Y%m%d-%H%M%S-{os.getpid()}.txt")
        write_text(path, report_of(error), mode=0o600)
    except Problem:
        last = traceback.extract_tb(error.__traceback__)[-1:]
        where = ", ".join([f"version {__version__}", *map(_place_of, last)])
        return Problem(f"{lead} No report could be saved, so please quote this: {where}.")
    return Problem(
        f"{lead} Please report it with {path}, which contains no key and no caller's words."
    )
