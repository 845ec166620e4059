"""One row of items, some of which take a click: the status bar, the tabs and the footer."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events
from textual.strip import Strip

from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.paint import Ground, cells_of, palette_of
from pinecall_tui.widgets.textual_patches import PaintsItself


class Item(NamedTuple):
    spans: tuple[Span, ...]
    # A click presses this key, so that it does just what the key does.
    key: str | None = None


class Bar(PaintsItself):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._shown: tuple[Sequence[Item], Sequence[Item], Ground] = ((), (), "base")
        self._targets: list[tuple[range, str]] = []

    def show(
        self, left: Sequence[Item], right: Sequence[Item] = (), ground: Ground = "base"
    ) -> None:
        """The right side keeps its room. On the left, items that take a click are never cut."""
        if (left, right, ground) != self._shown:
            self._shown = (left, right, ground)
            self.refresh()

    def render_line(self, y: int) -> Strip:
        left, right, ground = self._shown
        width, palette = self.outer_size.width, palette_of(self.app)
        room = max(width - sum(cells_of(item.spans) for item in right), 0)
        self._targets = []
        segments = palette.row(self._place(left, 0, room), room, ground)
        segments += palette.row(self._place(right, room, width), width - room, ground)
        return Strip(segments, width)

    def _place(self, items: Sequence[Item], start: int, end: int) -> list[Span]:
        spans: list[Span] = []
        for item in items:
            stop = start + cells_of(item.spans)
            if item.key and stop > end and spans:
                break
            if item.key:
                self._targets.append((range(start, stop), item.key))
            spans += item.spans
            start = stop
        return spans

    def on_click(self, event: events.Click) -> None:
        if key := next((key for cells, key in self._targets if event.x in cells), None):
            self.app.post_message(events.Key(key, None))
