"""What became of a case when it was played again."""

from dataclasses import dataclass

from pinecall_tui.core.text import ago, listed
from pinecall_tui.models.cases.replays import Replay
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs import run as runs
from pinecall_tui.models.settings.versions import TEAM, YOURS, Settings, Version
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.views.runs.marks import cell_span, outcome_mark, outcome_meaning, played_on

_WHOSE = {YOURS: "yours", TEAM: "the team's"}


@dataclass(frozen=True)
class Since:
    """The current settings and code, for telling whether a replay is out of date."""

    settings: Settings | None
    code_saved_at: float = 0.0

    def changes(self, replay: Replay) -> list[str]:
        run, newer = replay.run, replay.newer_settings(self.settings)
        changes = [_newer_words(run, newer)] if newer else []
        if run.setup and run.setup.process.is_local and self.code_saved_at > run.started_at:
            changes.append("The agent's code was saved since.")
        return changes


def replay_mark(replay: Replay, since: Since) -> Span:
    """Three cells. A `~` says that what it played on has changed."""
    mark, role = outcome_mark(replay.cell.outcome)
    return (f"{mark}~ ", "muted") if since.changes(replay) else (f"{mark}  ", role)


def replay_lines(replay: Replay, since: Since) -> list[Line]:
    cell, run = replay.cell, replay.run
    words, role = cell_span(cell)
    mark, _, outcome = words.partition(" ")
    model = "" if cell.model == runs.DECLARED else f" by {cell.model}"
    where: Span = (f"  {ago(run.started_at)}{model} {played_on(run)}", "muted")
    lines = [line((f"Replay: {outcome}", role), where, gutter=[(f"{mark} ", role)])]
    lines += [line(detail, gutter=["  "]) for detail in _details(replay)]
    return lines + [
        line((words, "warn"), gutter=[("~ ", "warn")]) for words in since.changes(replay)
    ]


def _details(replay: Replay) -> list[Span]:
    cell, details = replay.cell, list[Span]()
    if meaning := outcome_meaning(cell.outcome):
        details.append((meaning, "warn"))
    if cell.outcome == Outcome.NOT_PLAYED and replay.run.error:
        details.append((replay.run.error, "warn"))
    details += [(f"{score.metric}: {score.reason}", "plain") for score in cell.failures]
    if replay.is_repaired:
        details.append(("The missing consent check was added for this replay.", "muted"))
    return details


def _newer_words(run: runs.Run, newer: dict[str, Version]) -> str:
    now = listed(
        [f"{_WHOSE[corner]} are at v{version.number}" for corner, version in newer.items()]
    )
    if any(version.set_at > run.started_at for version in newer.values()):
        return f"The settings have changed since: {now}."
    return f"That is an older version: {now}."
