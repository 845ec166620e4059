"""Run the command in this process, as a user would in a shell."""

import json
from dataclasses import dataclass

from pinecall_tui.core import paths


@dataclass(frozen=True)
class Exited:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_command(argv, capsys):
    from pinecall_tui.cli.main import main

    capsys.readouterr()
    code = main([str(word) for word in argv])
    outcome = Exited(code, *capsys.readouterr())
    # A crash exits 2 as a refusal does, and must not pass for one.
    reports = sorted((paths.data_folder() / "crashes").glob("*"))
    assert not reports, reports[-1].read_text()
    return outcome
