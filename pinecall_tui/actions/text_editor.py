"""Opening a file in the user's own editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from pinecall_tui.core.errors import Problem


def edit_file(path: Path, *, stdout: int | None = None) -> None:
    """Blocks until the editor closes."""
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    command = chosen or ("notepad" if sys.platform == "win32" else "vi")
    try:
        ended = subprocess.run([*_words_of(command), path], stdout=stdout, check=False)
    except (OSError, ValueError):
        raise Problem(f"The editor {command} cannot be run. Set VISUAL or EDITOR.") from None
    if ended.returncode:
        raise Problem(f"The editor ended with code {ended.returncode}, so nothing was written.")


def _words_of(command: str) -> list[str]:
    if sys.platform != "win32":
        return shlex.split(command)
    # There a backslash is part of a path, and `code` is found only as `code.cmd`.
    program, *rest = (word.strip('"') for word in shlex.split(command, posix=False))
    return [shutil.which(program) or program, *rest]
