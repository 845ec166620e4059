"""What became of a test of any kind, as reports and exit codes need it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import exit_code


class HasOutcome:
    outcome: Outcome

    @property
    def has_held(self) -> bool:
        return self.outcome == Outcome.HELD

    @property
    def has_broken(self) -> bool:
        return self.outcome.is_fault


@dataclass(frozen=True)
class Result(HasOutcome):
    suite: str
    name: str
    outcome: Outcome
    # One line, and then all there is to say.
    message: str = ""
    detail: str = ""
    seconds: float = 0.0
    # Why nothing was measured, where there is more to say than the outcome.
    cause: str = ""
    # The calls that it may quote.
    calls: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.cause or self.outcome


def exit_code_of(results: Sequence[Result]) -> int:
    return exit_code(result.outcome for result in results)


def by_suite(results: Sequence[Result]) -> dict[str, list[Result]]:
    suites: dict[str, list[Result]] = {}
    for result in results:
        suites.setdefault(result.suite, []).append(result)
    return suites
