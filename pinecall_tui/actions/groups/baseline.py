"""What "before the fix" means for a fix in the code: runs that were recorded."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from pinecall_tui.actions.session import Session
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proof import GoldenResult
from pinecall_tui.models.runs import DECLARED, Run
from pinecall_tui.store.runs import list_runs

_MOST_RUNS = 500


class Record:
    """The agent's runs that this machine has kept. Only its own model's column counts."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = [run for run in runs if not (run.setup and run.setup.is_spoken)]

    @classmethod
    def of(cls, session: Session, agent: str) -> "Record":
        return cls(list_runs(session.store, SANDBOX, agent, limit=_MOST_RUNS))

    def _measured(self, golden: str) -> list[tuple[float, GoldenResult]]:
        """Newest first."""
        having = (run for run in self._runs if (golden, DECLARED) in run.cells)
        found = ((run.started_at, GoldenResult.of(run, golden)) for run in having)
        return [(at, result) for at, result in found if result.is_measured]

    def _red_streak(self, golden: str) -> list[tuple[float, GoldenResult]]:
        """Its last unbroken series of red runs, newest first."""
        from_last_red = dropwhile(lambda pair: pair[1].has_held, self._measured(golden))
        return list(takewhile(lambda pair: pair[1].has_broken, from_last_red))

    def last_red(self, golden: str) -> GoldenResult:
        streak = self._red_streak(golden)
        return streak[0][1] if streak else GoldenResult(Outcome.NOT_RECORDED)

    def before_fixing(self, golden: str, cases: Sequence[str]) -> GoldenResult:
        """A golden's result before the work on these cases, of which one has a red run.

        Its newest run will not do: an earlier try at the fix may be what broke it there.
        """
        red_at = [at for case in cases for at, _ in self._red_streak(case)]
        measured = self._measured(golden)
        since = [pair for pair in measured if pair[0] >= min(red_at)]
        relevant = since + measured[len(since) :][:1]
        held = (result for _, result in relevant if result.has_held)
        broken = (result for at, result in relevant if at <= max(red_at))
        return next(held, None) or next(broken, GoldenResult(Outcome.NOT_RECORDED))
