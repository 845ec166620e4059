"""Reading TOML. Use it through the package's face: most users have no config to parse."""

import tomllib
from pathlib import Path
from typing import Any

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_text, too_deep


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except ValueError as error:
        raise Problem(f"{path} is not valid TOML: {error}. Correct it there.") from None
    except RecursionError:
        raise too_deep(path) from None
