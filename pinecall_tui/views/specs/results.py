"""The plays of one spec read as one: its outcome, its rate, and its result for a report."""

from dataclasses import dataclass

from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.specs import AGENT, SpecResult, Tokens
from pinecall_tui.models.stats import wilson_interval
from pinecall_tui.views.lines import plain_text
from pinecall_tui.views.runs.marks import rate_words
from pinecall_tui.views.specs.report import conversation_lines


@dataclass(frozen=True)
class PlayedSpec:
    plays: tuple[SpecResult, ...]

    @property
    def passed(self) -> int:
        return sum(play.has_passed for play in self.plays)

    @property
    def measured(self) -> int:
        """A fault of the judge or the set-up says nothing of the agent."""
        return self.passed + sum(play.fault == AGENT for play in self.plays)

    @property
    def play_to_show(self) -> SpecResult:
        """The agent's first fault, else any other, else the first play."""
        return min(self.plays, key=lambda play: (play.fault != AGENT, play.has_passed))

    @property
    def has_passed(self) -> bool:
        return self.play_to_show.has_passed

    @property
    def is_flaky(self) -> bool:
        return 0 < self.passed < self.measured

    @property
    def outcome(self) -> str:
        return Outcome.FLAKY if self.is_flaky else self.play_to_show.outcome

    @property
    def rate_words(self) -> str:
        """Empty unless it was repeated."""
        if len(self.plays) == 1 or not self.measured:
            return ""
        words = f"passed {rate_words(self.passed, self.measured)}"
        others = len(self.plays) - self.measured
        return f"{words}; {others} more measured nothing" if others else words

    @property
    def rate_wire(self) -> Json:
        interval = [round(bound, 4) for bound in wilson_interval(self.passed, self.measured)]
        named = {"file": self.play_to_show.file, "outcome": self.outcome}
        return named | {"passed": self.passed, "of": self.measured, "interval": interval}


def fault_words(play: SpecResult) -> str:
    """Empty for a pass, and for a fault of the agent's."""
    return "" if play.fault in (None, AGENT) else f"the {play.fault}'s fault"


def tokens_words(tokens: Tokens) -> str:
    return f"{tokens.read:,} tokens in, {tokens.written:,} out"


def spec_result(played: PlayedSpec) -> Result:
    """Only the agent's fault is broken, so that a report shows any other apart."""
    play = played.play_to_show
    outcome = (
        Outcome.HELD if played.has_passed else Outcome.FLAKY if played.is_flaky else Outcome.BROKEN
    )
    said = [played.rate_words, f"{play.outcome}: {play.summary}"]
    where = ", ".join(filter(None, [play.call, f"judged by {play.judge}"]))
    talk = plain_text(conversation_lines(play, in_full=True)).rstrip()
    return Result(
        suite=f"{play.agent} specs",
        name=play.file,
        outcome=Outcome.NOT_RUN if fault_words(play) else outcome,
        message="; ".join(filter(None, said)),
        cause=fault_words(play),
        detail="\n".join(filter(None, [*said, where, talk])),
        calls=tuple(play.call for play in played.plays if play.call),
        seconds=sum(play.seconds for play in played.plays),
    )
