"""Errors that a person reads. Each carries one sentence: the cause, then the next step."""

from typing import Self


class Problem(Exception):
    """Something could not be done. The app shows the sentence; a verb prints it and exits 2."""

    # What the app says instead, where the sentence names a command or a flag.
    in_app: str | None = None

    def worded_for_app(self, sentence: str | None) -> Self:
        self.in_app = sentence
        return self


class Problems(Problem):
    """Several that were found together, such as one for each bad file."""

    def __init__(self, sentences: list[str]) -> None:
        super().__init__("\n".join(sentences))
        self.sentences = sentences


def sentences_of(problem: Problem) -> list[str]:
    return problem.sentences if isinstance(problem, Problems) else [str(problem)]


class NoSuchCase(Problem):
    """The cases were read, and none has that name."""


class NotSignedIn(Problem):
    """No key was found anywhere."""


class GatewayProblem(Problem):
    """A request did not get the answer that it asked for."""


class Unreachable(GatewayProblem):
    """No usable answer came. A write may have arrived all the same; later may be better."""

    def __init__(self, sentence: str, *, retry_after: float | None = None) -> None:
        super().__init__(sentence)
        self.retry_after = retry_after


class AtLimit(Unreachable):
    """Rate-limited, so the request is known to have done nothing."""

    def __init__(self, sentence: str, *, retry_after: float | None, detail: str = "") -> None:
        super().__init__(sentence, retry_after=retry_after)
        self.detail = detail


class Refused(GatewayProblem):
    """The gateway answered no. Asking again unchanged will not help."""

    def __init__(self, sentence: str, *, status: int, detail: str = "") -> None:
        super().__init__(sentence)
        self.status = status
        self.detail = detail


class KeyRefused(Refused):
    """The key is not valid: it is revoked, mistyped or another gateway's."""


class StoreProblem(Problem):
    """The local files could not be read or written."""


def retry_after_of(problem: Problem) -> float:
    """The seconds for which the gateway asked us to wait; 0 when it did not."""
    return (problem.retry_after or 0.0) if isinstance(problem, Unreachable) else 0.0


def causes_of(error: BaseException) -> list[BaseException]:
    """The error itself, then all that led to it, each once."""
    found = [error]
    for current in found:
        members = current.exceptions if isinstance(current, BaseExceptionGroup) else ()
        for cause in (current.__cause__ or current.__context__, *members):
            if cause is not None and cause not in found:
                found.append(cause)
    return found
