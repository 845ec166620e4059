"""The pane of each agent's week. Its bars grow to fill it."""

from collections.abc import Callable, Sequence

from rich.segment import Segment
from textual import events

from pinecall_tui.models.today.moves import Move
from pinecall_tui.models.today.trends import AgentTrends
from pinecall_tui.views.lines import Span
from pinecall_tui.views.today.trends import TRENDS_TITLE, Grid, footnote
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.paint import Colours
from pinecall_tui.widgets.rows import RowList

# A row of numbers and a sparkline.
LEAST_ROWS = 2
OPEN = bind("today.open", "enter", "Open its calls, group or run", footer="open")


class AgentList(RowList):
    """An agent takes several rows, and the cursor is on the first of them."""

    BINDINGS = [OPEN]

    def __init__(self, on_move: Callable[[], object], on_open: Callable[[], object]) -> None:
        super().__init__(on_move, on_open, id="agents")
        self._agents: Sequence[AgentTrends] = ()
        self._moves: Sequence[Move] = ()
        self._rows_each = LEAST_ROWS
        self.set_title(TRENDS_TITLE)

    @property
    def selected(self) -> AgentTrends | None:
        at = self.cursor // self._rows_each
        return self._agents[at] if at < len(self._agents) else None

    @property
    def _grid(self) -> Grid:
        return Grid.of(self._agents, self.inner_width - 2)

    def show_agents(self, agents: Sequence[AgentTrends], moves: Sequence[Move]) -> None:
        self._moves = moves
        names, selected = [agent.agent for agent in agents], self.selected
        at = names.index(selected.agent) if selected and selected.agent in names else 0
        self._agents, self.header_rows = agents, int(bool(agents))
        self._rows_each = max(self.inner_height // max(len(agents), 1), LEAST_ROWS)
        gap: list[list[Span]] = [[]] * (self._rows_each > LEAST_ROWS + 1)
        grid, height = self._grid, self._rows_each - 1 - len(gap)
        rows = [row for agent in agents for row in (*grid.rows(agent, height, moves), *gap)]
        self.show(len(rows), lambda row, _: rows[row], cursor=at * self._rows_each)
        self.set_caption((footnote(agents), "muted"))

    def on_resize(self) -> None:
        self.show_agents(self._agents, self._moves)

    def header(self, width: int) -> Sequence[Span]:
        return [(" ", "plain"), *self._grid.header]

    def move_by(self, rows: int) -> None:
        self._go_to(self.cursor // self._rows_each + rows)

    def click_row(self, index: int, event: events.Click) -> None:
        self._go_to(index // self._rows_each)
        if event.chain > 1:
            super().click_row(index, event)

    def _go_to(self, agent: int) -> None:
        super().move_by(min(agent, len(self._agents) - 1) * self._rows_each - self.cursor)

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        """No second cursor shows while another pane has the keys."""
        if self.has_focus or index != self.cursor or not self._agents:
            return super().paint_row(index, width, palette)
        return palette.row([(" ", "plain"), *self._painter(index, width - 2)], width)
