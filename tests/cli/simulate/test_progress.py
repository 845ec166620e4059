from types import SimpleNamespace

from pinecall_tui.cli import output
from pinecall_tui.cli.simulate.watch import _Printer


def test_the_progress_line_counts_the_other_simulations(monkeypatch):
    shown = []
    monkeypatch.setattr(output, "progress", shown.append)
    simulations = [
        SimpleNamespace(persona=name, state="queued", delay=None, live=None)
        for name in ("ana", "ben", "cleo")
    ]
    _Printer(simulations[0], simulations, is_quiet=False).show_progress()
    assert shown == ["ana: queued · others: 2 queued"]
