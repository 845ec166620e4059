import pytest

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.long_calls import cut_of, recalled_facts

LINE = ("turn.user", {"text": "Hello"})


def call_of(*entries):
    rows = [{"seq": seq, "type": kind, "data": data} for seq, (kind, data) in enumerate(entries, 1)]
    return Call("call_1", "sandbox", rows)


@pytest.mark.parametrize(
    ("extra", "is_long"),
    [
        (LINE, True),
        (("turn.user", {"text": " "}), False),
        (("event.received", {"source": "app"}), True),
        (("event.received", {"source": "participant"}), False),
    ],
)
def test_a_turn_is_a_callers_line_or_an_event_of_the_backend(extra, is_long):
    assert bool(cut_of(call_of(*[LINE] * 40, extra))) == is_long


@pytest.mark.parametrize(("cited", "lost"), [(2, ["grounded"]), (3, [])])
def test_the_cut_says_when_it_leaves_out_what_broke(cited, lost):
    broke = {"name": "grounded", "verdict": "broken", "evidence": {"seqs": [cited]}}
    cut = cut_of(call_of(*[LINE] * 42, ("call.score", {"judges": [broke]})))
    assert (cut.turns, cut.after_seq, cut.lost_judges) == (42, 2, lost)


def test_only_what_was_recalled_is_the_cases_memory():
    operations = [{"op": op, "facts": [{"text": op}]} for op in ("recall", "remember", "recall")]
    assert recalled_facts(call_of(("memory.ops", {"ops": operations}))) == ["recall"]
