"""What became of a test or a call. The values are what `--json` prints."""

from enum import StrEnum


class Outcome(StrEnum):
    # The only green one.
    HELD = "held"

    # The agent's fault.
    BROKEN = "broken"
    FLAKY = "flaky"

    # Not measured: of one test or call.
    UNCHECKED = "nothing checked"
    OUTAGE = "model outage"
    ERROR = "call error"
    NO_ANSWER = "no answer"
    UNREAD = "log not read"
    NO_VERDICT = "no verdict"
    NOT_JUDGED = "not judged"
    NOT_PLAYED = "not played"
    STOPPED = "stopped"

    # Not measured: of a whole suite.
    EMPTY = "nothing to play"
    NOT_RUN = "could not run"
    UNFINISHED = "did not finish"

    # Not over yet.
    PLAYING = "playing"
    QUEUED = "queued"

    @property
    def is_fault(self) -> bool:
        return self in (Outcome.BROKEN, Outcome.FLAKY)


# What one play or one judge says when it could tell.
SETTLED = (Outcome.HELD, Outcome.BROKEN)
