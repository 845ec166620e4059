"""Today in a few words, worked out ahead so that the first frame only has to read them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pinecall_tui.core.text import Json
from pinecall_tui.models.identity import PRODUCTION, SANDBOX, Identity


def today_env(identity: Identity) -> str:
    """Today is about production, wherever the key may read it."""
    return SANDBOX if identity.barred_from(PRODUCTION) else PRODUCTION


def share_held(verdicts: Iterable[Sequence[int]]) -> float | None:
    """Of pairs of held and judged."""
    held, judged = (sum(column) for column in zip((0, 0), *verdicts, strict=True))
    return held / judged if judged else None


class Phrase(NamedTuple):
    kind: str
    is_urgent: bool
    # None when it is about every agent.
    agent: str | None
    words: str


class Headline(NamedTuple):
    env: str
    # The worst first.
    phrases: list[Phrase]
    # By agent, this week's verdicts: those that held, and all. With none, nothing is "quiet".
    verdicts: dict[str, list[int]]

    @classmethod
    def from_json(cls, kept: Json) -> "Headline":
        return cls(kept["env"], [Phrase(*phrase) for phrase in kept["phrases"]], kept["verdicts"])

    def to_json(self) -> Json:
        return self._asdict() | {"phrases": [list(phrase) for phrase in self.phrases]}
