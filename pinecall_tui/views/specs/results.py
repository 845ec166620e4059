"""The plays of one spec read as one: its outcome, its rate, and its result for a report."""

from dataclasses import dataclass
from functools import cached_property

from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.results import Result
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.specs.spec import AGENT, SpecResult, Tokens
from pinecall_tui.models.stats import wilson_interval
from pinecall_tui.views.lines import plain_text
from pinecall_tui.views.runs.marks import needed_words, rate_words
from pinecall_tui.views.specs.report import conversation_lines


@dataclass(frozen=True)
class PlayedSpec:
    plays: tuple[SpecResult, ...]
    min_held: float = 1.0

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats(tuple(map(_outcome_of, self.plays)), min_held=self.min_held)

    @property
    def passed(self) -> int:
        return self.repeats.held

    @property
    def measured(self) -> int:
        return self.repeats.measured

    @property
    def play_to_show(self) -> SpecResult:
        """The first that ended as the spec did. For a flaky one, the agent's first fault."""
        wanted = Outcome.BROKEN if self.is_flaky else self.repeats.outcome
        return next(play for play in self.plays if _outcome_of(play) == wanted)

    @property
    def has_passed(self) -> bool:
        return self.repeats.outcome == Outcome.HELD

    @property
    def is_flaky(self) -> bool:
        return self.repeats.outcome == Outcome.FLAKY

    @property
    def outcome(self) -> str:
        return Outcome.FLAKY if self.is_flaky else self.play_to_show.outcome

    @property
    def rate_words(self) -> str:
        """Empty unless it was repeated."""
        if len(self.plays) == 1 or not self.measured:
            return ""
        words = f"passed {rate_words(self.passed, self.measured)}"
        if self.min_held < 1:
            words += f"; {needed_words(len(self.plays), self.min_held)}"
        others = len(self.plays) - self.measured
        return f"{words}; {others} more measured nothing" if others else words

    @property
    def rate_wire(self) -> Json:
        interval = [round(bound, 4) for bound in wilson_interval(self.passed, self.measured)]
        named: Json = {"file": self.play_to_show.file, "outcome": self.outcome}
        if self.min_held < 1:
            named |= {"plays": self.repeats.total, "needed": self.repeats.needed}
        return named | {"passed": self.passed, "of": self.measured, "interval": interval}


def _outcome_of(play: SpecResult) -> Outcome:
    """A fault of the judge or the set-up says nothing of the agent."""
    if play.has_passed:
        return Outcome.HELD
    return Outcome.BROKEN if play.fault == AGENT else Outcome.NOT_RUN


def fault_words(play: SpecResult) -> str:
    """Empty for a pass, and for a fault of the agent's."""
    return "" if play.fault in (None, AGENT) else f"the {play.fault}'s fault"


def tokens_words(tokens: Tokens) -> str:
    return f"{tokens.read:,} tokens in, {tokens.written:,} out"


def spec_result(played: PlayedSpec) -> Result:
    """Only the agent's fault is broken, so that a report shows any other apart."""
    play = played.play_to_show
    said = [played.rate_words, f"{play.outcome}: {play.summary}"]
    where = ", ".join(filter(None, [play.call, f"judged by {play.judge}"]))
    talk = plain_text(conversation_lines(play, in_full=True)).rstrip()
    return Result(
        suite=f"{play.agent} specs",
        name=play.file,
        outcome=played.repeats.outcome,
        message="; ".join(filter(None, said)),
        cause=fault_words(play),
        detail="\n".join(filter(None, [*said, where, talk])),
        calls=tuple(play.call for play in played.plays if play.call),
        seconds=sum(play.seconds for play in played.plays),
    )
