"""The words of a call that show best why a judge broke it."""

import re

from pinecall_tui.core.text import one_line
from pinecall_tui.models.calls.call import AGENT, TOOL, Call
from pinecall_tui.models.cases.case import Broke
from pinecall_tui.models.query import fold

_LONGEST = 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


def cited_words(call: Call, broke: Broke) -> str | None:
    """The tool call that the reason names, or else the agent's sentence that it cites."""
    cited = call.cited([broke.judge])
    moments = [moment for moment in call.moments if moment.seq in cited and moment.text.strip()]
    tools = [moment.text for moment in moments if moment.kind == TOOL]
    turns = [moment.text for moment in moments if moment.kind == AGENT]
    words = set(re.findall(r"[\w-]+", broke.reason))
    named = [tool for tool in tools if tool.partition("(")[0] in words]
    if named or (tools and not turns):
        return one_line((named or tools)[0])[:_LONGEST]
    if not turns:
        return None
    sentences = (part for turn in turns for part in _SENTENCE_END.split(turn) if part.strip())
    blamed = set(fold(broke.reason).split())
    nearest = max(sentences, key=lambda part: _shared_letters(part, blamed))
    if not _shared_letters(nearest, blamed):
        nearest = turns[0]
    return f"“{one_line(nearest)[:_LONGEST]}”"


def _shared_letters(sentence: str, words: set[str]) -> int:
    """Counted in letters, so that "the" weighs less than "tomorrow"."""
    return sum(map(len, words.intersection(fold(sentence).split())))
