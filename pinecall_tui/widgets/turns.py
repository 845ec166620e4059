"""A page whose lines are the turns of a call: it has a turn cursor, and can follow its end."""

from collections.abc import Sequence

from rich.segment import Segment
from textual import events

from pinecall_tui.views.lines import Line, Span
from pinecall_tui.widgets.page import Page, Row
from pinecall_tui.widgets.paint import Colours, Ground, wrap


class TurnPage(Page):
    """A turn is the lines that carry one `seq`. A quoted one is highlighted twice."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.follows_end = False
        # The turn that the user or the sound went to; until then, the likeliest one is highlighted.
        self.chosen: int | None = None
        self._has_left_end = False
        self._rows_by_line: tuple[int, dict[Line, list[Row]]] = (0, {})
        self._turns: tuple[list[Row], dict[int, range]] = ([], {})

    def show(
        self, lines: Sequence[Line], subject: object = None, *, fallback: Sequence[Line] = ()
    ) -> None:
        if subject != self._subject:
            self.chosen, self._has_left_end = None, False
        super().show(lines, subject, fallback=fallback)
        self.keep_place()

    def wrap_lines(self, lines: Sequence[Line], width: int) -> list[Row]:
        """Only the lines that changed are wrapped again, so that a long live call stays cheap."""
        known = self._rows_by_line[1] if self._rows_by_line[0] == width else {}
        kept: dict[Line, list[Row]] = {}
        rows: list[Row] = []
        for line in lines:
            kept[line] = wrapped = known.get(line) or [(row, line) for row in wrap(line, width)]
            rows += wrapped
        self._rows_by_line = (width, kept)
        return rows

    @property
    def turns(self) -> dict[int, range]:
        """Each turn's rows, in order; of a turn that is shown twice, the later ones."""
        if self._turns[0] is not (rows := self.rows):
            turns: dict[int, range] = {}
            for at, (_, line) in enumerate(rows):
                if line.seq:
                    before = turns.pop(line.seq, None)
                    start = before.start if before and before.stop == at else at
                    turns[line.seq] = range(start, at + 1)
            self._turns = (rows, turns)
        return self._turns[1]

    @property
    def is_following(self) -> bool:
        return self.follows_end and not self._has_left_end

    @property
    def cursor(self) -> int | None:
        if self.chosen in self.turns:
            return self.chosen
        if self.is_following:
            return next(reversed(self.turns), None)
        seen = self._turn_lines_in_view()
        cited = (line.seq for line in seen if line.is_cited)
        return next(cited, seen[0].seq if seen else None)

    @property
    def shows_cursor(self) -> bool:
        return self.has_focus

    def _turn_lines_in_view(self) -> list[Line]:
        return [line for _, line in self.rows[self.top : self.top + self.inner_height] if line.seq]

    def go_to_turn(self, seq: int) -> None:
        if (rows := self.turns.get(seq)) is None:
            return
        self.chosen = seq
        if sum(line.seq == seq for line in self._turn_lines_in_view()) < len(rows):
            self.scroll_to_row(min(max(self.top, rows.stop - self.inner_height), rows.start))
        self._update_following()

    def _step(self, step: int) -> None:
        """To the next turn; by a row where a turn is cut off, or there is no next one."""
        order, cursor = list(self.turns), self.cursor
        if cursor is not None:
            rows, at = self.turns[cursor], order.index(cursor) + step
            is_cut = rows.stop > self.top + self.inner_height if step > 0 else rows.start < self.top
            if not is_cut and 0 <= at < len(order):
                self.go_to_turn(order[at])
                return
        self.chosen = cursor
        self.scroll_to_row(self.top + step)
        self._update_following()

    def move_by(self, rows: int) -> None:
        """The cursor stays in view, and goes to the first or last turn when the view can't move."""
        cursor, top = self.cursor, self.top
        super().move_by(rows)
        if seen := [line.seq for line in self._turn_lines_in_view()]:
            if self.top != top + rows:
                cursor = seen[-1 if rows > 0 else 0]
            elif cursor not in seen:
                cursor = seen[0 if rows > 0 else -1]
        self.chosen = cursor
        self._update_following()

    def _update_following(self) -> None:
        is_on_last = self.chosen in (None, next(reversed(self.turns), None))
        self._has_left_end = not is_on_last or self.top < self.row_count - self.inner_height
        if self.is_following:
            self.chosen = None
        self.refresh()

    def keep_place(self) -> None:
        self.scroll_to_row(self.row_count if self.is_following else self.top)

    def on_resize(self) -> None:
        self.keep_place()

    def action_down(self) -> None:
        self._step(1)

    def action_up(self) -> None:
        self._step(-1)

    def click_row(self, index: int, event: events.Click) -> None:
        if seq := self.rows[index][1].seq:
            self.go_to_turn(seq)

    def paint_row(self, index: int, width: int, palette: Colours) -> list[Segment]:
        if self.shows_cursor and index < len(self.rows):
            spans, line = self.rows[index]
            if line.seq and line.seq == self.cursor:
                mark: Span = ("▌", "accent")
                ground: Ground = "cursor" if self.has_focus else "resting"
                return palette.row([mark, *spans], width, ground)
        return super().paint_row(index, width, palette)
