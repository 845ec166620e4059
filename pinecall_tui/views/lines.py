"""Lines of text whose spans have roles. A role becomes a colour only where it is painted."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from pinecall_tui import core
from pinecall_tui.core.text import clean, one_line

Role = Literal[
    "plain", "strong", "muted", "good", "bad", "warn", "accent", "caller", "agent", "tool", "key"
]
Span = tuple[str, Role]

# Latin letters and our own marks take one cell each, so a verb prints them without loading rich.
_ONE_CELL_EACH = re.compile("[ -~\xa0-\xac\xae-\u024f\u2010-\u2027←-↙─-◼‹›€−≈≠≤≥✓✗]*")
_WORD = re.compile(r"[^ \n]+| +|\n")


@dataclass(frozen=True, slots=True)
class Line:
    """The gutter leads the first row, and what wraps hangs under the text."""

    spans: tuple[Span, ...] = ()
    gutter: tuple[Span, ...] = ()
    is_cited: bool = False
    # The log entry that this line shows, if it shows one.
    seq: int | None = None


BLANK = Line()


def line(*parts: str | Span, gutter: Iterable[str | Span] = ()) -> Line:
    return Line(spans_of(parts), spans_of(gutter))


def spans_of(parts: Iterable[str | Span]) -> tuple[Span, ...]:
    return tuple((part, "plain") if isinstance(part, str) else part for part in parts)


def labelled(label: str, *parts: str | Span, width: int = 10) -> Line:
    return line(*parts, gutter=[(f"{label:<{width}} ", "muted")])


def warning_line(words: str) -> Line:
    return line((words, "warn"), gutter=[("! ", "warn")])


def paragraphs(*blocks: Iterable[Line]) -> list[Line]:
    """The blocks that have lines, with a blank line between them."""
    joined: list[Line] = []
    for block in map(list, blocks):
        joined += [BLANK, *block] if joined and block else block
    return joined


def plain_text(lines: Iterable[Line]) -> str:
    """For a reader that is not a terminal."""
    return clean("\n".join("".join(t for t, _ in (*row.gutter, *row.spans)) for row in lines))


def cut(text: str, most: int) -> str:
    return text[:most] + "…" * (len(text) > most)


def width_of(text: str) -> int:
    """The cells that cleaned text takes in a terminal."""
    is_simple = text.isascii() or _ONE_CELL_EACH.fullmatch(text)
    return len(text) if is_simple else core.cells.cell_len(text)


@functools.lru_cache(1024)  # a list fits the same words again at every repaint
def fit(text: str, width: int) -> str:
    """One cleaned line of exactly this width: padded, or cut with an ellipsis."""
    text = one_line(text)
    if (cells := width_of(text)) <= width:
        return text + " " * (width - cells)
    if width <= 0:
        return ""
    if _ONE_CELL_EACH.fullmatch(text):
        return text[: width - 1] + "…"
    # Where a wide character is cut in half, the padding goes after the ellipsis.
    text = core.cells.set_cell_size(text, width - 1).rstrip(" ") + "…"
    return text + " " * (width - width_of(text))


def wrap_words(line: Line, indent: int, room: int, *, split_long_words: bool) -> list[list[Span]]:
    """Rows with up to `room` cells of cleaned text. The first has the gutter, the rest `indent`."""
    spans: list[Span] = [(clean(text), role) for text, role in line.spans]
    whole = "".join(text for text, _ in spans)
    if "\n" not in whole and width_of(whole) <= room:
        return [[*line.gutter, *spans]]
    first, *rest = _break_rows(spans, room, split_long_words)
    return [[*line.gutter, *first], *([(" " * indent, "plain"), *row] for row in rest)]


def _break_rows(spans: list[Span], room: int, split_long_words: bool) -> list[list[Span]]:
    rows: list[list[Span]] = [[]]
    used = 0
    for text, role in spans:
        for word in _words_of(text, room if split_long_words else None):
            cells = width_of(word)
            is_over = used + cells > room
            if word == "\n" or (is_over and used and word[0] != " "):
                rows.append([])
                used = 0
            if word == "\n":
                continue
            used += cells
            if is_over and word[0] == " ":
                continue
            row = rows[-1]
            before = row.pop()[0] if row and row[-1][1] == role else ""
            row.append((before + word, role))
    return rows


def _words_of(text: str, longest: int | None) -> Iterator[str]:
    """Words, runs of spaces and line breaks."""
    for word in _WORD.findall(text):
        if longest and width_of(word) > longest:
            yield from core.cells.chop_cells(word, longest)
        else:
            yield word
