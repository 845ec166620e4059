"""What `test` prints of specs: each one in one piece, then the totals or the JSON document."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from pinecall_tui.actions.specs.select import ChosenSpecs
from pinecall_tui.cli import output
from pinecall_tui.core.text import Json, command, count
from pinecall_tui.models.specs.spec import SpecResult, Tokens
from pinecall_tui.views.lines import BLANK, Line, Span, line
from pinecall_tui.views.specs.report import conversation_lines, spec_span
from pinecall_tui.views.specs.results import PlayedSpec, fault_words, tokens_words

NO_SPEC = "No spec's path or description matches. Check the paths and --grep."
_INDENT: Span = ("  ", "plain")


def print_file_faults(chosen: ChosenSpecs) -> None:
    for sentence in chosen.unreadable.values():
        output.print_problem(sentence)
    for warning in (warning for spec in chosen.specs for warning in spec.warnings):
        output.warn(warning)


def print_spec(args: argparse.Namespace, played: PlayedSpec) -> None:
    if not args.json:
        output.print_lines([BLANK, *_spec_lines(played, in_full=args.verbose)])
        return
    for notice in _notices(played):
        output.warn(f"{played.play_to_show.file}: {notice}")


def _notices(played: PlayedSpec) -> list[str]:
    return list(dict.fromkeys(notice for play in played.plays for notice in play.notices))


def _mark(play: SpecResult) -> Span:
    words, role = spec_span(play)
    return words.removesuffix(play.outcome), role


def _spec_lines(played: PlayedSpec, *, in_full: bool) -> Iterator[Line]:
    shown_play = played.play_to_show
    mark, whose = _mark(shown_play), fault_words(shown_play)
    outcome = f"{played.outcome} ({whose})" if whose else played.outcome
    yield line((shown_play.file, "strong"), "  ", (outcome, mark[1]), gutter=[mark])
    for words in filter(None, [shown_play.description, played.rate_words]):
        yield line(words, gutter=[_INDENT])
    for notice in _notices(played):
        yield line(notice, gutter=[_INDENT, ("! ", "warn")])
    for play in played.plays:
        if in_full or play is shown_play:
            for row in conversation_lines(play, in_full=in_full):
                yield Line(row.spans, (_INDENT, *row.gutter))
            yield line((play.summary, _mark(play)[1]), gutter=[_INDENT, _mark(play)])
        if in_full:
            yield from _facts(play, is_repeated=len(played.plays) > 1)
    for play in () if in_full else played.plays:
        yield from _facts(play, is_repeated=len(played.plays) > 1)


def _facts(play: SpecResult, *, is_repeated: bool) -> Iterator[Line]:
    if play.call:
        facts = [play.call, count(len(play.turns), "turn"), f"{play.seconds:.1f} s"]
        facts += [tokens_words(play.tokens), play.outcome if is_repeated else play.judge]
        yield line((" · ".join(facts), "muted"), gutter=[_INDENT])


def print_totals(
    args: argparse.Namespace, played: Sequence[PlayedSpec], chosen: ChosenSpecs
) -> None:
    plays = [play for spec in played for play in spec.plays]
    tokens = sum((play.tokens for play in plays), Tokens())
    if args.json:
        output.print_json(_document(played, chosen, tokens))
        return
    passed = sum(spec.has_passed for spec in played)
    others = Counter(
        fault_words(spec.play_to_show) or spec.outcome for spec in played if not spec.has_passed
    )
    parts = [f"{passed}/{count(len(played), 'spec')} passed"]
    parts += [f"{number} {words}" for words, number in others.items()]
    if chosen.unreadable:
        parts.append(f"{count(len(chosen.unreadable), 'file')} could not be read")
    mark: Span = ("✓ ", "good") if played and len(parts) == 1 else ("✗ ", "bad")
    cost: Span = (f" · {tokens_words(tokens)}", "muted")
    lines = [BLANK, line((", ".join(parts), "strong"), cost, gutter=[mark])]
    shown_plays = sorted((spec.play_to_show for spec in played), key=lambda play: play.has_passed)
    if call := next((play.call for play in shown_plays if play.call), None):
        lines.append(
            output.next_step("Read a call", command("pinecall-tui", "calls", "show", call))
        )
    output.print_lines(lines)


def _document(played: Sequence[PlayedSpec], chosen: ChosenSpecs, tokens: Tokens) -> Json:
    plays = [play for spec in played for play in spec.plays]
    passed = sum(play.has_passed for play in plays)
    document: Json = {
        "passed": passed,
        "failed": len(plays) - passed,
        "held": bool(played) and all(spec.has_passed for spec in played) and not chosen.unreadable,
        "results": [play.wire for play in plays],
        "tokens": {"input": tokens.read, "output": tokens.written},
        "unreadable": [
            {"file": str(file), "error": why} for file, why in chosen.unreadable.items()
        ],
    }
    if len(plays) > len(played):
        document["repeats"] = [spec.rate_wire for spec in played]
    return document
