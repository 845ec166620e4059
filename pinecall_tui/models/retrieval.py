"""A question for a knowledge base, and whether the base's answers held."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.core.text import Json, composed, count, one_line, whole_percent
from pinecall_tui.models.verdict import Check, Verdict, decide_checks
from pinecall_tui.models.wire.knowledge import RetrievalScore

# Between a file and its headings. Few keyboards have it, so `>` will do.
SEPARATOR = " › "
_TYPED_SEPARATOR = re.compile(r"\s*[›>]\s*")


def plain_place(place: str) -> str:
    return _TYPED_SEPARATOR.sub(SEPARATOR, one_line(composed(place)))


@dataclass(frozen=True)
class Question:
    asks: str
    # Each is a file, or a file and its headings. A passage under any of them answers.
    expects: tuple[str, ...]

    @property
    def wire(self) -> Json:
        """The gateway matches a place letter for letter, so each goes in its usual spellings."""
        plain = [*map(plain_place, self.expects)]
        split = (unicodedata.normalize("NFD", place) for place in plain)
        return {"asks": self.asks, "expects": [*dict.fromkeys([*self.expects, *plain, *split])]}


def retrieval_verdict(score: RetrievalScore, questions: Sequence[Question]) -> Verdict:
    checks = [Check(miss["asks"], False, "its passage was not found") for miss in score["misses"]]
    is_whole = score["questions"] == len(questions) > 0 and score["recall_at_k"] == 1
    said = f"the gateway scored {score['questions']} of {count(len(questions), 'question')}"
    recall = Check(
        "recall", is_whole or None, f"{said}, and found {whole_percent(score['recall_at_k'])}%"
    )
    return decide_checks(checks or [recall])
