"""What a person says a judge should have answered on a call, and what the judge did answer."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

from pinecall_tui.core.text import compact
from pinecall_tui.models.calls.call import Call, Judgment
from pinecall_tui.models.cases.decisions import SENDING, WAITING
from pinecall_tui.models.judges.calibration import Matrix, Pair
from pinecall_tui.models.judges.judge import Draft, Judge
from pinecall_tui.models.outcome import SETTLED, Outcome

SENT = "sent"
BATCH = 20
# How many of a batch broke is drawn from these, so that counting cannot foretell the last ones.
_BROKEN_IN_A_BATCH = (7, 13)


@dataclass(frozen=True)
class Label:
    call: str
    judge: str
    agent: str
    env: str
    held: bool
    not_before: float = 0
    # SENT, or a decision's WAITING, SENDING or REFUSED.
    state: str = WAITING
    problem: str | None = None
    id: int = 0

    @property
    def is_unsent(self) -> bool:
        return self.state in (WAITING, SENDING)


@dataclass(frozen=True)
class Labelled:
    """One judge against one person's labels, the newest first."""

    labels: Sequence[Label] = ()
    # A refused label has none.
    pairs: Sequence[Pair] = ()

    @property
    def matrix(self) -> Matrix:
        return Matrix.of(self.pairs)

    @property
    def disagreements(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.is_disagreement]


def verdict_word(held: bool) -> str:
    return Outcome.HELD if held else Outcome.BROKEN


def held_by(judgment: Judgment | None) -> bool | None:
    """None when the judge said neither, as when the call did not meet its trigger."""
    is_settled = judgment is not None and judgment.verdict in SETTLED
    return judgment.verdict == Outcome.HELD if judgment and is_settled else None


def judgment_of(call: Call | None, judge: str) -> Judgment | None:
    judgments = call.judgments if call else []
    return next((judgment for judgment in judgments if judgment.judge == judge), None)


def current_judgment(call: Call | None, judge: Judge) -> Judgment | None:
    """None also when the call was judged before the question was rewritten."""
    judgment = judgment_of(call, judge.name)
    return judgment if judgment and judgment.question.strip() == judge.question.strip() else None


def question_key(question: str) -> str:
    """What a verdict in a log is filed under: the log has the question, and no other setting."""
    return _digest(question.strip())


def draft_key(draft: Draft) -> str:
    """What a trial's verdict is filed under."""
    whole = replace(draft, question=draft.question.strip(), reads=tuple(sorted(draft.reads)))
    return _digest(compact(astuple(whole)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def without_verdicts(call: Call) -> Call:
    """Whatever is drawn from this copy has no verdict, no reason and no cited line."""
    return replace(call, entries=[entry for entry in call.entries if entry["type"] != "call.score"])


def broken_wanted(dice: random.Random) -> int:
    return dice.randint(*_BROKEN_IN_A_BATCH)


def mix(held: Sequence[str], broken: Sequence[str], dice: random.Random) -> list[str]:
    """A batch whose order says nothing of a verdict. The calls that held fill it up."""
    batch = [*broken, *held][:BATCH]
    return dice.sample(batch, len(batch))
