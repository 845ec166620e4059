"""A framed pane that scrolls, and draws only the rows in view.

It draws its own frame and scroll mark: a change of content then repaints it, where a ScrollView
would have the whole screen laid out again. With no padding or border its `outer_size` is its
size, and that is a stored value where `size` is looked up for every row.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from pinecall_tui.views.lines import Role, Span
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paint import Colours, cells_of, palette_of
from pinecall_tui.widgets.textual_patches import RepaintsOnFocus

_WHEEL_ROWS = 3


class _Look(NamedTuple):
    """What all the rows of one repaint share."""

    palette: Colours
    edge: Role
    thumb: range


@functools.lru_cache(128)
def _strip_of(segments: tuple[Segment, ...], width: int) -> Strip:
    """A strip remembers its escape codes, so a row that has only moved is not encoded again."""
    return Strip(segments, width)


class Pane(RepaintsOnFocus, can_focus=True):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Pane { width: 1fr; height: 1fr; }"
    BINDINGS = [
        bind("move.down", "j,down", "Down"),
        bind("move.up", "k,up", "Up"),
        bind("move.next-page", "pagedown,ctrl+d", "Down a page"),
        bind("move.previous-page", "pageup,ctrl+u", "Up a page"),
        bind("move.first", "g,home", "To the top"),
        bind("move.last", "G,end", "To the end"),
    ]

    @dataclass
    class TabChosen(Message):
        pane: "Pane"
        index: int

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        self._look: _Look | None = None
        # 0 inside a dialog, which has a frame of its own.
        self.edge = 1
        # 1 when `header` gives a row that stays in place above the others.
        self.header_rows = 0
        self._tabs: Sequence[str] = ()
        self._active_tab = 0
        self._caption: Sequence[Span] = ()
        self._tab_cells: list[tuple[range, int]] = []

    @property
    def row_count(self) -> int:
        raise NotImplementedError

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        """Exactly `width` cells. It is also asked for the rows past the last."""
        raise NotImplementedError

    def header(self, width: int) -> Sequence[Span]:
        return ()

    def move_by(self, rows: int) -> None:
        self.scroll_to_row(self.top + rows)

    @property
    def inner_width(self) -> int:
        return max(self.outer_size.width - 2, 0)

    @property
    def inner_height(self) -> int:
        return max(self.outer_size.height - 2 * self.edge - self.header_rows, 0)

    def set_title(self, title: str) -> None:
        self.set_tabs([title] if title else [])

    def set_tabs(self, tabs: Sequence[str], active: int = 0) -> None:
        if (tabs, active) != (self._tabs, self._active_tab):
            self._tabs, self._active_tab = tabs, active
            self.refresh()

    def set_caption(self, *spans: Span) -> None:
        """A few words in the lower edge."""
        if spans != self._caption:
            self._caption = spans
            self.refresh()

    def scroll_to_row(self, top: int) -> None:
        top = max(min(top, self.row_count - self.inner_height), 0)
        if top != self.top:
            self.top = top
            self.refresh()

    def action_down(self) -> None:
        self.move_by(1)

    def action_up(self) -> None:
        self.move_by(-1)

    def action_next_page(self) -> None:
        self.move_by(max(self.inner_height - 1, 1))

    def action_previous_page(self) -> None:
        self.move_by(-max(self.inner_height - 1, 1))

    def action_first(self) -> None:
        self.move_by(-self.row_count)

    def action_last(self) -> None:
        self.move_by(self.row_count)

    def on_mouse_scroll_down(self) -> None:
        self.move_by(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.move_by(-_WHEEL_ROWS)

    def on_click(self, event: events.Click) -> None:
        row = event.y - self.edge - self.header_rows
        if -self.header_rows <= row < 0:
            self.click_header(event)
        elif row < 0:
            for cells, index in self._tab_cells:
                if event.x in cells:
                    self.post_message(self.TabChosen(self, index))
        elif row < self.inner_height and self.top + row < self.row_count:
            self.click_row(self.top + row, event)

    def click_header(self, event: events.Click) -> None:
        pass

    def click_row(self, index: int, event: events.Click) -> None:
        pass

    def _look_now(self) -> _Look:
        return _Look(palette_of(self.app), "accent" if self.has_focus else "muted", self._thumb())

    def render_lines(self, crop: Region) -> list[Strip]:
        self._look = self._look_now()
        strips, self._look = super().render_lines(crop), None
        return strips

    def render_line(self, y: int) -> Strip:
        width, (palette, edge, thumb) = self.outer_size.width, self._look or self._look_now()
        if width < 6:
            return Strip(palette.row((), width), width)
        if y < self.edge:
            return Strip(self._edge("╭╮", self._title_spans(), edge, palette), width)
        if y >= self.outer_size.height - self.edge:
            return Strip(self._edge("╰╯", self._caption, edge, palette), width)
        style, side = palette.style(edge), "│" if self.edge else " "
        if (row := y - self.edge - self.header_rows) < 0:
            body = palette.row(self.header(width - 2), width - 2)
        else:
            body = self.paint_row(self.top + row, width - 2, palette)
        mark = "┃" if row in thumb else side
        return _strip_of((Segment(side, style), *body, Segment(mark, style)), width)

    def _edge(
        self, corners: str, spans: Sequence[Span], edge: Role, palette: Colours
    ) -> list[Segment]:
        style, room = palette.style(edge), self.inner_width
        used = min(cells_of(spans), room - 2)
        words = (
            [Segment(" ", style), *palette.row(spans, used), Segment(" ", style)] if used else []
        )
        rule = "─" * (room - used - 2 * bool(used))
        return [Segment(corners[0], style), *words, Segment(rule + corners[1], style)]

    def _title_spans(self) -> list[Span]:
        """The active tab is in brackets, since colour never carries meaning alone."""
        if len(self._tabs) == 1:
            return [(self._tabs[0], "strong")]
        labels: list[Span] = [
            (f"[{tab}]", "key") if index == self._active_tab else (f" {tab} ", "muted")
            for index, tab in enumerate(self._tabs)
        ]
        first = 0
        while (
            first < self._active_tab
            and cells_of(labels[first : self._active_tab + 1]) > self.inner_width - 2
        ):
            first += 1
        self._tab_cells, start = [], 2
        for index in range(first, len(labels)):
            cells = cells_of([labels[index]])
            self._tab_cells.append((range(start, start + cells), index))
            start += cells
        return labels[first:]

    def _thumb(self) -> range:
        height, rows = self.inner_height, self.row_count
        if rows <= height:
            return range(0)
        length = max(height * height // rows, 1)
        start = round((height - length) * self.top / (rows - height))
        return range(start, start + length)
