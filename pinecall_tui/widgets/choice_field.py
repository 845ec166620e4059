"""One of a few options, in one row of a form."""

from collections.abc import Callable, Mapping

from textual import events
from textual.binding import Binding
from textual.strip import Strip
from textual.widget import Widget

from pinecall_tui.views.lines import Span
from pinecall_tui.widgets.field import STEP_KEYS
from pinecall_tui.widgets.paint import cells_of, palette_of


class ChoiceField(Widget, can_focus=True):
    """Left, right and space choose, and so do a click and an option's first letter."""

    DEFAULT_CSS = "ChoiceField { height: 1; background: $panel; }"
    BINDINGS = [
        *STEP_KEYS,
        Binding("left", "choose(-1)", show=False),
        Binding("right", "choose(1)", show=False),
        Binding("enter", "submit", show=False),
    ]

    def __init__(self, options: Mapping[str, str], value: str) -> None:
        """`options` has each value's label. A value that is not among them becomes one."""
        super().__init__()
        self._labels = dict(options)
        self.value = value
        # The cells of each thing that takes a click, and how far that moves the choice.
        self._targets: list[tuple[range, int]] = []
        self.submitted: Callable[[], object] = lambda: None
        self.stepped: Callable[[int], object] = lambda rows: None

    @property
    def value(self) -> str:
        return list(self._labels)[self._index]

    @value.setter
    def value(self, value: str) -> None:
        self._labels.setdefault(value, value)
        self._index = list(self._labels).index(value)
        self.refresh()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character is not None and character.isprintable()

    def type_text(self, text: str) -> None:
        labels, start = list(self._labels.values()), text.strip().casefold()
        for step in range(1, len(labels) + 1):
            if labels[(self._index + step) % len(labels)].casefold().startswith(start):
                self.action_choose(step)
                return

    def action_choose(self, step: int) -> None:
        self._index = (self._index + step) % len(self._labels)
        self.refresh()

    def action_step(self, rows: int) -> None:
        self.stepped(rows)

    def action_submit(self) -> None:
        self.submitted()

    def on_click(self, event: events.Click) -> None:
        x = event.x - self.gutter.left
        self.action_choose(next((step for cells, step in self._targets if x in cells), 0))

    def _parts(self, width: int) -> list[tuple[Span, int]]:
        """Every option if they fit, else the chosen one between two arrows."""
        labels = list(self._labels.values())
        parts: list[tuple[Span, int]] = [
            ((f" ( ) {label} ", "muted"), step) if step else ((f" (•) {label} ", "strong"), 0)
            for step, label in enumerate(labels, -self._index)
        ]
        if cells_of(span for span, _ in parts) <= width:
            return parts
        return [
            ((" ◂ ", "key"), -1),
            ((labels[self._index], "strong"), 1),
            ((" ▸ ", "key"), 1),
            ((f" {self._index + 1} of {len(labels)}", "muted"), 0),
        ]

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        parts, start = self._parts(width), 0
        self._targets = []
        for span, step in parts:
            self._targets.append((range(start, start := start + cells_of([span])), step))
        return Strip(palette_of(self.app).row((span for span, _ in parts), width, "bar"), width)
