"""Which turns of two calls are level."""

from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.views.runs.side_by_side import aligned_turns
from tests.support.made_logs import made_call


def side(*said):
    turns = [(kind, {"text": words}) for words in said for kind in ("turn.user", "turn.agent")]
    return Side("A", "call_1", "sandbox", call=made_call(*turns))


def test_a_turn_that_one_call_lacks_does_not_shift_the_rest():
    turns = aligned_turns(side("Hi", "Price?", "Book", "Bye"), side("Hello", "Book", "Bye", "Oh"))
    assert [tuple(turn[0].text if turn else None for turn in pair) for pair in turns[1:]] == [
        ("Hi", "Hello"),
        ("Price?", None),
        ("Book", "Book"),
        ("Bye", "Bye"),
        (None, "Oh"),
    ]
