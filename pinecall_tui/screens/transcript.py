"""The one transcript, used wherever a call is shown: its turns, its keys and its recording."""

from collections.abc import Iterable, Sequence

from pinecall_tui.core.calls import Call
from pinecall_tui.screens.shell import Shell
from pinecall_tui.views.lines import Line, paragraphs
from pinecall_tui.views.transcript import transcript_lines
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.turns import TurnPage


def open_call(shell: Shell, call_id: str, env: str) -> None:
    from pinecall_tui.screens.call import CallScreen

    shell.app.push_screen(CallScreen(shell, call_id, env))


class TranscriptPane(TurnPage):
    BINDINGS = [
        bind("transcript.next-cited", "n", "The next cited turn", footer="cited"),
        bind("transcript.previous-cited", "N", "The previous cited turn"),
        bind("transcript.keep", "K", "Keep this call as a case", footer="keep", action="keep_call"),
        bind("transcript.copy-turn", "y", "Copy the turn", footer="copy turn"),
    ]

    def __init__(self, shell: Shell, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.shell = shell
        self.call: Call | None = None
        # False where the call is a case already.
        self.can_keep = True

    def show(
        self, lines: Sequence[Line], subject: object = None, *, fallback: Sequence[Line] = ()
    ) -> None:
        """Lines that are no call."""
        self.call, self.follows_end = None, False
        super().show(lines, subject, fallback=fallback)

    def show_call(  # noqa: PLR0913
        self,
        call: Call,
        *,
        head: Sequence[Line] = (),
        tail: Sequence[Line] = (),
        judges: Iterable[str] | None = None,
        fallback: Sequence[Line] = (),
        follows_end: bool = False,
        lines: Sequence[Line] | None = None,
        subject: object = None,
    ) -> None:
        """Ready `lines`, each turn with its `seq`, stand in for the call's plain transcript."""
        if lines is None:
            lines = transcript_lines(call.moments, call.cited(judges))
        self.call, self.follows_end = call, follows_end
        super().show(paragraphs(head, lines, tail), subject or call.id, fallback=fallback)

    @property
    def cited_turns(self) -> list[int]:
        return [seq for seq, rows in self.turns.items() if self.rows[rows.start][1].is_cited]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("next_cited", "previous_cited"):
            return bool(self.cited_turns)
        if action == "keep_call":
            return self.can_keep and self.call is not None
        return action != "copy_turn" or (self.call is not None and bool(self.turns))

    def action_next_cited(self) -> None:
        self._go_to_cited(self.cited_turns, 1)

    def action_previous_cited(self) -> None:
        self._go_to_cited(self.cited_turns[::-1], -1)

    def _go_to_cited(self, cited: list[int], way: int) -> None:
        """Round to the other end, when there is none further on."""
        here = self.top if self.cursor is None else self.turns[self.cursor].start
        further = (seq for seq in cited if (self.turns[seq].start - here) * way > 0)
        self.go_to_turn(next(further, cited[0]))

    def action_keep_call(self) -> None:
        from pinecall_tui.screens.keeping import keep_as_case

        if self.call:
            keep_as_case(self.shell, self.call.id)

    def action_copy_turn(self) -> None:
        if self.call and (seq := self.cursor):
            said = [one.text for one in self.call.moments if one.seq == seq]
            shown = [text for text, _ in self.rows[self.turns[seq].start][1].spans]
            self.shell.copy("\n".join(said) or "".join(shown), "the turn")
