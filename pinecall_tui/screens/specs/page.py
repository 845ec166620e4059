"""What the Specs tab shows of one spec: its row, and its page."""

from collections.abc import Callable

from pinecall_tui.actions.specs.runner import SpecPlay
from pinecall_tui.core.text import age, ago, count
from pinecall_tui.models.specs.spec import PLAYING, Spec, SpecResult
from pinecall_tui.screens.specs.spec_list import Listed
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import (
    Line,
    Span,
    labelled,
    line,
    paragraphs,
    warning_line,
)
from pinecall_tui.views.specs.report import conversation_lines, spec_span

ALSO_JUDGED = "The gateway judges each of these calls too, like any other."
_STATE_WIDTH = 16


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


def spec_columns(
    play_of: Callable[[Listed], SpecPlay | None], *, with_agent: bool
) -> list[Column[Listed]]:
    def state(entry: Listed) -> Span:
        return _state_span(entry, play_of(entry))

    def name(entry: Listed) -> Span:
        return (entry.name, "plain" if entry.spec or entry.problem else "muted")

    def when(entry: Listed) -> Span:
        last = None if play_of(entry) or entry.problem else entry.last
        return (age(last.started_at) if last else "", "muted")

    columns: list[Column[Listed]] = [
        Column("spec", name, lambda entry: entry.name, 26),
        Column("result", state, lambda entry: state(entry)[0], min_width=_STATE_WIDTH),
        Column(
            "agent",
            lambda entry: (entry.agent or "", "muted"),
            lambda entry: entry.agent,
            16,
            drop_order=1,
        ),
        Column(
            "about",
            lambda entry: (entry.spec.description if entry.spec else "", "muted"),
            grows_from=8,
            drop_order=2,
        ),
        Column("age", when, lambda entry: entry.last and -entry.last.started_at, is_number=True),
    ]
    return [column for column in columns if with_agent or column.title != "agent"]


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
