"""A golden as the editor's rows: its name, each turn with its checks, then the whole call's."""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from dataclasses import dataclass

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.long_calls import MAX_TURNS
from pinecall_tui.models.goldens.checks import STEP, GoldenCheck, checks_of
from pinecall_tui.models.goldens.suggest import Suggestion, is_taken

NAME, TURN, WHOLE_CALL, CHECK, OFFER = "name", "turn", "whole call", "check", "offer"


@dataclass(frozen=True)
class Row:
    kind: str
    # The turn that it is, or is under.
    turn: int | None = None
    check: GoldenCheck | None = None
    # Of a CHECK that is a step: its index in the turn.
    position: int | None = None
    suggestion: Suggestion | None = None

    @property
    def id(self) -> Hashable:
        """A check keeps it when it is taken or removed, and so keeps the cursor."""
        return (self.turn, repr(self.check) if self.check else self.kind)


def rows_of(golden: Json, suggestions: Sequence[Suggestion]) -> list[Row]:
    checks = checks_of(golden)

    def under(turn: int | None) -> list[Row]:
        own = [
            Row(CHECK, turn, check, None if turn is None else at, _source_of(check, suggestions))
            for at, check in enumerate(check for check in checks if check.turn == turn)
        ]
        offers = [
            Row(OFFER, turn, found.check, suggestion=found)
            for found in suggestions
            if found.check.turn == turn and not is_taken(golden, found)
        ]
        if turn is not None:
            return own + offers
        # Their order means nothing, so each stays where it is when it is taken or removed.
        order = [found.check for found in suggestions]
        return sorted(
            own + offers,
            key=lambda row: order.index(row.check) if row.check in order else len(order),
        )

    rows = [Row(NAME)]
    for turn in range(len(golden.get("turns") or ())):
        rows += [Row(TURN, turn), *under(turn)]
    return [*rows, Row(WHOLE_CALL), *under(None)]


def _source_of(check: GoldenCheck, suggestions: Sequence[Suggestion]) -> Suggestion | None:
    return next((found for found in suggestions if found.check == check), None)


def with_line_added(golden: Json, index: int, words: str) -> Json:
    turns = [*(golden.get("turns") or ())]
    if len(turns) >= MAX_TURNS:
        raise Problem(f"A golden can have {MAX_TURNS} turns. Remove one, or write a second golden.")
    turns.insert(index, {"say": words})
    return golden | {"turns": turns}


def with_line_changed(golden: Json, index: int, words: str) -> Json:
    golden = deepcopy(golden)
    golden["turns"][index]["say"] = words
    return golden


def without_turn(golden: Json, index: int) -> Json:
    """Its steps go with it."""
    return golden | {"turns": [turn for at, turn in enumerate(golden["turns"]) if at != index]}


def step_count(golden: Json, index: int) -> int:
    return len(golden["turns"][index].get(STEP) or ())
