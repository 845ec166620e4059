"""What the Specs tab shows of one spec: its row, and its page."""

from pinecall_tui.actions.specs.runner import SpecPlay
from pinecall_tui.core.text import age, ago, count
from pinecall_tui.models.specs import PLAYING, Spec, SpecResult
from pinecall_tui.screens.specs.spec_list import Listed
from pinecall_tui.views.lines import (
    Line,
    Span,
    fit,
    labelled,
    line,
    paragraphs,
    warning_line,
    width_of,
)
from pinecall_tui.views.specs.report import conversation_lines, spec_span

ALSO_JUDGED = "The gateway judges each of these calls too, like any other."
_STATE_WIDTH, _AGE_WIDTH, _WIDEST_NAME = 21, 4, 32


def _is_edited_since(entry: Listed, result: SpecResult) -> bool:
    return entry.saved_at > result.started_at


def _state_span(entry: Listed, play: SpecPlay | None) -> Span:
    if play and play.stop.is_set():
        return ("◌ stopping", "muted")
    if play:
        is_going = play.has_begun and not play.is_waiting_for_line
        return ("◌ playing", "accent") if is_going else ("○ waiting", "muted")
    if entry.problem:
        return ("! wrong file", "warn")
    if entry.last is None:
        return ("· not played", "muted")
    words, role = spec_span(entry.last)
    return (f"{words}, edited", "muted") if _is_edited_since(entry, entry.last) else (words, role)


def spec_row(entry: Listed, play: SpecPlay | None, width: int) -> list[Span]:
    words, role = _state_span(entry, play)
    when = age(entry.last.started_at) if entry.last and not (play or entry.problem) else ""
    name_width = min(width - _STATE_WIDTH - _AGE_WIDTH - 1, _WIDEST_NAME)
    row: list[Span] = [
        (fit(entry.name, name_width) + " ", "plain" if entry.spec or entry.problem else "muted"),
        (fit(words, _STATE_WIDTH), role),
        (f"{when:>{_AGE_WIDTH}}", "muted"),
    ]
    agent, room = f"  {entry.agent or ''}", width - sum(width_of(text) for text, _ in row)
    return [*row, (agent, "muted")] if width_of(agent) <= room else row


def spec_page(entry: Listed, result: SpecResult | None, file: str) -> list[Line]:
    """`file` is the path as the user would write it."""
    if entry.problem:
        return [warning_line(entry.problem.replace(str(entry.path), file))]
    if result is None:
        return _unplayed_lines(entry.spec, entry.judge, file) if entry.spec else []
    notes = [*result.notices]
    if entry.spec is None:
        notes.append(f"{file} is not among this project's specs.")
    elif _is_edited_since(entry, result):
        notes.append("The file has been edited since this was played.")
    return paragraphs(
        [line((result.description, "strong"))] if result.description else [],
        conversation_lines(result, in_full=True),
        _ending_lines(result),
        map(warning_line, notes),
    )


def _unplayed_lines(spec: Spec, judge: str, file: str) -> list[Line]:
    limits = f"{count(spec.max_turns, 'turn')}, {spec.timeout_s:g} s for a reply"
    facts = {"file": file, "agent": spec.agent, "judge": judge, "limits": limits}
    return paragraphs(
        [line((spec.description, "strong"))] if spec.description else [],
        [line(row) for row in spec.workflow.strip().splitlines()],
        [labelled(name, words, width=6) for name, words in facts.items()],
        [warning_line(words.replace(str(spec.path), file)) for words in spec.warnings],
        [line((ALSO_JUDGED, "muted"))],
    )


def _ending_lines(result: SpecResult) -> list[Line]:
    if result.outcome == PLAYING:
        return (
            [] if result.call else [line((result.summary or f"Calling {result.agent}…", "muted"))]
        )
    words, role = spec_span(result)
    tokens = f"{result.tokens.read:,} tokens in, {result.tokens.written:,} out"
    facts = [ago(result.started_at), f"{result.seconds:.1f} s", tokens]
    if result.fault:
        facts.insert(0, f"a fault of the {result.fault}")
    return [line(result.summary, gutter=[(f"{words}  ", role)]), line((" · ".join(facts), "muted"))]
