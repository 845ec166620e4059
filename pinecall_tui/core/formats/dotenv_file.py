"""Reading a `.env`. Use it through the package's face, so that only a `.env` loads its parser."""

import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_bytes

# Each shell appends to a `.env` in its own encoding (PowerShell's `>>` in UTF-16), so one file may
# mix them. Our values are ASCII, which reads the same in all of them without these bytes.
_BOMS_AND_NULS = re.compile(b"\xef\xbb\xbf|\xff\xfe|\xfe\xff|\0")


class DotenvFile:
    """Values as they are written: `${NAME}` is not expanded, and the environment is not changed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        text = _BOMS_AND_NULS.sub(b"", read_bytes(path)).decode(errors="replace")
        # Not `dotenv_values`, which would print a warning for other programs' bad lines.
        self._bindings = list(parse_stream(io.StringIO(text, newline=None)))

    @property
    def names(self) -> list[str]:
        return [binding.key for binding in self._bindings if binding.key]

    def get(self, name: str) -> str:
        """Empty when it is not set. A line that tries to set it and fails is an error."""
        values = {binding.key: binding.value for binding in self._bindings}
        if value := (values.get(name) or "").strip().strip("“”‘’"):
            return value
        # Ignoring such a line would use another key, or send this one to the default gateway.
        attempt = re.compile(rf"[^#]*(?<![_${{]){name}\b", re.IGNORECASE)
        for binding in self._bindings:
            for number, line in enumerate(
                binding.original.string.split("\n"), binding.original.line
            ):
                if binding.key != name and attempt.match(line):
                    raise Problem(
                        f"{self._path}, line {number}: this does not set {name}. Write "
                        f"{name}=value on a line of its own, and close any quote above it."
                    )
        return ""
