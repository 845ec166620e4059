import random

import pytest

from pinecall_tui.models.cases.listing import CaseList, Order


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("field", [None, "judge"])
def test_a_case_that_left_would_be_where_the_next_one_down_now_is(field, is_reversed):
    dice = random.Random(1)
    keys = {seq: dice.choice("abc") if field else "" for seq in dice.sample(range(99), 20)}
    cases = CaseList(Order(field, is_reversed), {})
    for seq, key in keys.items():
        cases.add(key, seq)
    expected = sorted(keys, reverse=bool(field) or not is_reversed)
    expected.sort(key=keys.get, reverse=is_reversed)
    for seq, key in keys.items():
        assert list(cases.seqs()) == expected
        index = expected.index(seq)
        assert cases.index_of(key, seq) == index
        cases.remove(key, seq)
        expected.remove(seq)
        assert cases.index_of(key, seq) == index
