"""From roles to colours, and from lines to rows of cells. All text is cleaned here."""

import functools
from collections.abc import Iterable
from typing import Literal

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from pinecall_tui.core.text import clean
from pinecall_tui.views.lines import Line, Role, Span, wrap_words

Ground = Literal["base", "cursor", "resting", "cited", "bar", "danger"]
_REMEMBERED_ROWS = 256

THEMES = (
    Theme(
        "pinecall-dark",
        primary="#5fc9a0",
        secondary="#7ab8f5",
        accent="#c9a7f7",
        warning="#f0c062",
        error="#ff8080",
        success="#86d681",
        foreground="#dde3e0",
        background="#121715",
        surface="#1a211e",
        panel="#232d29",
    ),
    Theme(
        "pinecall-light",
        primary="#0b7553",
        secondary="#1760b0",
        accent="#7540b8",
        warning="#8f5c00",
        error="#bd2530",
        success="#24752a",
        foreground="#1d2622",
        background="#fbfcfa",
        surface="#f0f3ef",
        panel="#e1e8e2",
        dark=False,
    ),
)

_THEME_COLOURS: dict[Role, str] = {
    "good": "success",
    "bad": "error",
    "warn": "warning",
    "accent": "primary",
    "key": "primary",
    "caller": "secondary",
    "agent": "primary",
    "tool": "accent",
}


class Colours:
    def __init__(self, variables: dict[str, str]) -> None:
        self._colours = {
            name: Color.parse(variables[name])
            for name in ("foreground", "background", "panel", *_THEME_COLOURS.values())
        }
        self.style = functools.cache(self._style)
        # Most rows of a repaint were painted before, a line higher or lower.
        self._segments = functools.lru_cache(_REMEMBERED_ROWS)(self._paint)

    def _style(self, role: Role, ground: Ground = "base") -> Style:
        colours = self._colours
        background, foreground = (
            colours["background"],
            colours[_THEME_COLOURS.get(role, "foreground")],
        )
        is_bold = role in ("strong", "key")
        if ground == "danger":
            return Style(color="#ffffff", bgcolor="#a31522", bold=role != "muted")
        if background.ansi is not None:
            # A terminal's own colours cannot be mixed.
            is_highlighted = ground in ("cursor", "bar")
            return Style(
                color=foreground.rich_color,
                bold=is_bold,
                dim=role == "muted",
                reverse=is_highlighted,
            )
        if role == "muted":
            foreground = foreground.blend(background, 0.38)
        background = {
            "cursor": background.blend(colours["primary"], 0.2),
            "resting": background.blend(colours["foreground"], 0.08),
            "cited": background.blend(colours["error"], 0.12),
            "bar": colours["panel"],
        }.get(ground, background)
        return Style(color=foreground.rich_color, bgcolor=background.rich_color, bold=is_bold)

    def row(self, spans: Iterable[Span], width: int, ground: Ground = "base") -> list[Segment]:
        """Exactly `width` cells: padded, or cut with an ellipsis."""
        return list(self._segments(tuple(spans), width, ground))

    def _paint(self, spans: tuple[Span, ...], width: int, ground: Ground) -> list[Segment]:
        segments, left = [], width
        for raw, role in spans:
            text = clean(raw).replace("\n", " ")
            if (cells := cell_len(text)) > left:
                text, cells = (set_cell_size(text, left - 1) + "…" if left > 0 else ""), left
            if text:
                segments.append(Segment(text, self.style(role, ground)))
            left -= cells
        if left > 0:
            segments.append(Segment(" " * left, self.style("plain", ground)))
        return segments


_palettes: dict[str, Colours] = {}


def palette_of(app: App[object]) -> Colours:
    if app.theme not in _palettes:
        _palettes[app.theme] = Colours(app.current_theme.to_color_system().generate())
    return _palettes[app.theme]


def cells_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(clean(text)) for text, _ in spans)


def wrap(line: Line, width: int) -> list[list[Span]]:
    """The rows of a line, broken between words where that is possible."""
    indent = min(cells_of(line.gutter), width // 2)
    return wrap_words(line, indent, max(width - indent, 2), split_long_words=True)
