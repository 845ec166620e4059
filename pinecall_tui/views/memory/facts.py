"""A contact's facts, for the verb and the screen."""

import time
from collections.abc import Sequence

from pinecall_tui.core.text import count, one_line
from pinecall_tui.models.memory.facts import Fact, Forgetting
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


def forgotten_words(contact: str, done: Forgetting) -> str:
    whom = one_line(contact) + " in this key's corner" * bool(done.unreached)
    if not done.count:
        return f"Nothing was remembered about {whom}."
    return f"Forgot {count(done.count, 'fact')} about {whom}."


def remaining_lines(done: Forgetting) -> list[Line]:
    """Where the facts still are."""
    lines = [line((one_line(words), "warn")) for words in (done.unreached, done.problem) if words]
    for names, noun, step in (
        (done.calls, "call", "An admin can erase a call through the gateway's API."),
        (done.cases, "case", "`pinecall-tui cases forget CASE` deletes a case."),
    ):
        if names:
            lead = f"The gateway still has the facts in {count(len(names), noun)}. {step}"
            lines += [
                line((lead, "warn")),
                *(line(one_line(name), gutter=["  "]) for name in names),
            ]
    return lines


def _current_line(fact: Fact) -> Line:
    return line(one_line(fact.text), _note(fact, "since", fact.since), gutter=[("● ", "good")])


def _past_line(fact: Fact, until: float) -> Line:
    text: Span = (one_line(fact.text), "muted")
    return line(text, _note(fact, "superseded", until), gutter=[("○ ", "muted")])


def _note(fact: Fact, word: str, moment: float) -> Span:
    dated = f"{word} {time.strftime('%Y-%m-%d', time.localtime(moment))}"
    return ("  " + " · ".join(filter(None, [one_line(fact.category), dated])), "muted")
