"""Run the command in this process, as a user would in a shell."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_command(argv, capsys):
    from pinecall_tui.cli.main import main

    capsys.readouterr()
    try:
        code = main([str(word) for word in argv])
    except SystemExit as ending:  # argparse's way out
        code = ending.code or 0
    return Outcome(code, *capsys.readouterr())
