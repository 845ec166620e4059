"""A contact's facts, for the verb and the screen."""

import time
from collections.abc import Sequence

from pinecall_tui.core.text import count, one_line
from pinecall_tui.models.memory import Fact
from pinecall_tui.views.lines import Line, Span, line, paragraphs


def contact_lines(contact: str, facts: Sequence[Fact]) -> list[Line]:
    if not facts:
        return [line(f"Nothing is remembered about {one_line(contact)}.")]
    current = [_current_line(fact) for fact in facts if fact.until is None]
    past = [_past_line(fact, fact.until) for fact in facts if fact.until is not None]
    return paragraphs(current or [line("There is no current fact.")], past)


def tally_words(facts: Sequence[Fact]) -> str:
    current = sum(fact.is_current for fact in facts)
    past = len(facts) - current
    return count(current, "current fact") + f", {past} superseded" * bool(past)


def forgotten_words(contact: str, number: int) -> str:
    if not number:
        return f"Nothing was remembered about {one_line(contact)}."
    return f"Forgot {count(number, 'fact')} about {one_line(contact)}."


def _current_line(fact: Fact) -> Line:
    return line(one_line(fact.text), _note(fact, "since", fact.since), gutter=[("● ", "good")])


def _past_line(fact: Fact, until: float) -> Line:
    text: Span = (one_line(fact.text), "muted")
    return line(text, _note(fact, "superseded", until), gutter=[("○ ", "muted")])


def _note(fact: Fact, word: str, moment: float) -> Span:
    dated = f"{word} {time.strftime('%Y-%m-%d', time.localtime(moment))}"
    return ("  " + " · ".join(filter(None, [one_line(fact.category), dated])), "muted")
