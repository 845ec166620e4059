"""What the editor can open."""

from pathlib import Path
from typing import NamedTuple

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.targets import CallTarget


class NewGolden(NamedTuple):
    agent: str


class GoldenFile(NamedTuple):
    agent: str
    path: Path
    # The golden's, since a file may have several.
    name: str


# A call must have ended. A chat is a call.
Source = NewGolden | GoldenFile | Call | CallTarget | Case
