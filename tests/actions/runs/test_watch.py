"""The watch loop, with no agent under it."""

import threading
from pathlib import Path

from pinecall_tui.actions.runs.watch import Watched, watch
from pinecall_tui.core.files import write_text
from pinecall_tui.project.layout import Project


def test_a_file_that_each_round_writes_does_not_play_for_ever():
    code = Path("agents/a/agent.py").absolute()
    write_text(code, "")
    rounds, problems, stop = [], [], threading.Event()

    def play_round(saves):
        rounds.append({path.name for save in saves for path in save.change.paths})
        write_text(code.with_name("bookings.csv"), "booked\n" * len(rounds))
        if problems or len(rounds) > 5:
            stop.set()

    def on_problem(problem):
        problems.append(str(problem))
        write_text(code, "saved")

    watch(Watched(Project(Path.cwd()), ["a"]), play_round, on_problem, stop=stop)
    assert rounds == [set(), {"bookings.csv"}, {"bookings.csv"}, {"agent.py"}]
    assert "bookings.csv changes during every round" in problems[0]
