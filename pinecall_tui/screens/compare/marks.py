"""The rows or cells that are marked with space, to be compared."""

from typing import Generic, TypeVar

from pinecall_tui.core.errors import Problem
from pinecall_tui.views.lines import Span

T = TypeVar("T")


class Marks(Generic[T]):
    """At most two: a third takes the place of the first."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self.marked: list[T] = []

    def toggle(self, chosen: T) -> None:
        rest = [other for other in self.marked if other != chosen]
        self.marked = rest if chosen in self.marked else [*rest[-1:], chosen]

    def pair(self, at_cursor: T | None) -> list[T]:
        """The two that are marked, or the one that is and the one under the cursor."""
        pair = list(self.marked)
        if len(pair) == 1 and at_cursor is not None and at_cursor not in pair:
            pair.append(at_cursor)
        if len(pair) < 2:
            raise Problem(f"Mark one {self._noun}, then move to the one to compare it with.")
        return pair

    def hint(self, key: str) -> Span | None:
        if len(self.marked) == 2:
            return (f"● 2 {self._noun}s are marked. {key} opens them side by side.", "accent")
        words = f"● 1 {self._noun} is marked. {key} on another opens them side by side."
        return (words, "accent") if self.marked else None
