"""Two texts, line against line. A mark says what changed, so that colour is not needed."""

import itertools
import json
from collections.abc import Callable

from pinecall_tui.core.matching import matching_lines
from pinecall_tui.views.lines import Line, line

_CONTEXT = 2


def diff_lines(before: str, after: str) -> list[Line]:
    """Every line of both: `-` for one that goes, `+` for one that comes."""
    old, new = before.splitlines(), after.splitlines()
    lines, old_from, new_from = [], 0, 0
    for old_at, new_at in [*matching_lines(old, new), (len(old), len(new))]:
        lines += [line((text, "bad"), gutter=[("- ", "bad")]) for text in old[old_from:old_at]]
        lines += [line((text, "good"), gutter=[("+ ", "good")]) for text in new[new_from:new_at]]
        lines += [line((text, "muted"), gutter=["  "]) for text in old[old_at : old_at + 1]]
        old_from, new_from = old_at + 1, new_at + 1
    return lines


def near_changes(lines: list[Line], gap_for: Callable[[list[Line]], Line]) -> list[Line]:
    """Only the changed lines and their neighbours, so that a long text cannot hide the change."""
    changed = [at for at, row in enumerate(lines) if row.gutter[0][0].strip()]
    near = {at + step for at in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
    shown: list[Line] = []
    for is_near, places in itertools.groupby(range(len(lines)), near.__contains__):
        stretch = [lines[at] for at in places]
        shown += stretch if is_near else [gap_for(stretch)]
    return shown


def value_diff_lines(before: object, after: object) -> list[Line]:
    """For settings, whose values are any JSON. None is a value that is not set."""
    return diff_lines(_text_of(before), _text_of(after))


def _text_of(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, indent=2, ensure_ascii=False, sort_keys=True)
