"""A diff, or any two calls, as Markdown. Words that we did not write appear only as code."""

import itertools
from collections.abc import Sequence

from pinecall_tui.core.text import count
from pinecall_tui.models.calls.call import Moment
from pinecall_tui.models.runs import diffs
from pinecall_tui.models.runs.diffs import Change, RunDiff, Side
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.views.calls.markdown import moment_words, result_words
from pinecall_tui.views.lines import line, plain_text
from pinecall_tui.views.markdown import code, document, facts, fenced, moment_in_utc, table
from pinecall_tui.views.runs.diff import kind_span, tally_spans, total_lines
from pinecall_tui.views.runs.differences import change_in_rate
from pinecall_tui.views.runs.marks import cell_span, played_on
from pinecall_tui.views.runs.prompt_diff import prompt_diff_lines
from pinecall_tui.views.runs.report import cell_reasons
from pinecall_tui.views.runs.side_by_side import aligned_turns, words_of

_NOT_CACHED = "It is not in the cache."


def diff_markdown(diff: RunDiff, shown: Sequence[tuple[Change, tuple[Side, Side]]]) -> str:
    """Every cell but those that held alike both times, then the calls of those in `shown`."""
    tally = plain_text([line(*tally_spans(diff))])
    blocks = [
        f"# {code(diff.after.agent)}: {tally}",
        facts(("Before", _run_words(diff.before)), ("After", _run_words(diff.after))),
    ]
    if diff.before.min_held != diff.after.min_held:
        blocks.append(f"Both are judged by the later run's share of {diff.after.min_held:g}.")
    changed = [c for c in diff.changes if c.kind != diffs.STILL_HELD or c.difference]
    if changed:
        rows = (_change_row(diff, change) for change in changed)
        blocks.append(table(("Change", "Golden", "Before", "After", "Note"), rows))
    for model in diff.models:
        blocks += [f"{code(model)}: {plain_text([row])}" for row in total_lines(diff, model)]
    for change, (before, after) in shown:
        blocks += [f"## {kind_span(change.kind)[0]}: {_title(diff, change)}", *_pair(before, after)]
    if rest := len(diff.of_kind(*diffs.FLIPS)) - len(shown):
        blocks.append(f"The calls of {count(rest, 'more cell')} that flipped are left out.")
    return document(*blocks)


def pairs_markdown(pairs: Sequence[tuple[Side, Side]]) -> str:
    blocks = []
    for left, right in pairs:
        about = facts(("Left", _side_words(left)), ("Right", _side_words(right)))
        blocks += [f"# {code(left.title)} beside {code(right.title)}", about, *_pair(left, right)]
    return document(*blocks)


def _run_words(run: Run) -> str:
    words = f"{code(run.id)}, {moment_in_utc(run.started_at)}, {code(played_on(run))}"
    return f"{words}. It did not finish: {code(run.error)}" if run.error else words


def _title(diff: RunDiff, change: Change) -> str:
    return code(change.golden) + (f" on {code(change.model)}" if len(diff.models) > 1 else "")


def _change_row(diff: RunDiff, change: Change) -> list[str]:
    notes = [plain_text([line(*change_in_rate(change.difference))])] if change.difference else []
    if change.before_run is not diff.before:
        notes.append(f"before is {code(change.before_run.id)}")
    cells = (_cell_words(cell) if cell else "" for cell in (change.before, change.after))
    return [kind_span(change.kind)[0], _title(diff, change), *cells, "; ".join(notes)]


def _cell_words(cell: Cell) -> str:
    reasons = (code(f"{metric}: {reason}") for metric, reason in cell_reasons(cell))
    return " ".join([cell_span(cell)[0], *reasons])


def _side_words(side: Side) -> str:
    said = [code(side.call_id)] if side.call_id else []
    if cell := side.cell:
        said += [f"{code(cell.golden)} on {code(cell.model)}", _cell_words(cell)]
    elif side.call:
        said.append(result_words(side.call))
    return ", ".join(said)


def _pair(left: Side, right: Side) -> list[str]:
    in_left, in_right = words_of(left, right), words_of(right, left)
    rows = [
        (_moment_cell(one, in_right), _moment_cell(other, in_left))
        for turns in aligned_turns(left, right)
        for one, other in itertools.zip_longest(*turns)
    ]
    why = ["" if side.call else code(side.why_unread or _NOT_CACHED) for side in (left, right)]
    blocks = [table((code(left.title), code(right.title)), [why, *rows] if any(why) else rows)]
    if left.call and right.call:
        prompts = plain_text(prompt_diff_lines(left, right, _NOT_CACHED))
        blocks += ["≠ marks a line that only one side has. The prompts:", fenced(prompts, "diff")]
    return blocks


def _moment_cell(moment: Moment | None, opposite: set[object]) -> str:
    if moment is None:
        return ""
    return f"{'≠ ' * (moment.words not in opposite)}**{moment.kind}** {moment_words(moment)}"
