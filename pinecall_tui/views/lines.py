"""Lines of text whose spans have roles. A role becomes a colour only where it is painted."""

import functools
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pinecall_tui.core.text import clean, one_line

Role = Literal[
    "plain", "strong", "muted", "good", "bad", "warn", "accent", "caller", "agent", "tool", "key"
]
Span = tuple[str, Role]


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
    return clean("\n".join("".join(t for t, _ in (*one.gutter, *one.spans)) for one in lines))


def cut(text: str, most: int) -> str:
    return text[:most] + "…" * (len(text) > most)


def width_of(text: str) -> int:
    """The cells that cleaned text takes in a terminal."""
    return len(text) if text.isascii() else sum(map(_cells, text))


@functools.cache
def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


@functools.lru_cache(1024)  # a list fits the same words again at every repaint
def fit(text: str, width: int) -> str:
    """One cleaned line of exactly this width: padded, or cut with an ellipsis."""
    text = one_line(text)
    if width_of(text) > width:
        used = 0
        for at, character in enumerate(text):
            used += _cells(character)
            if used >= width:
                text = text[:at] + "…" * (width > 0)
                break
    return text + " " * (width - width_of(text))
