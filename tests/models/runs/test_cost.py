"""What a run is said to cost before it starts."""

import pytest

from pinecall_tui.models.runs.cost import estimate
from pinecall_tui.views.runs.cost import cost_words

PAID = {("a", "declared"): 0.01, ("b", "declared"): 0.03, ("a", "x/dear"): 0.5}


@pytest.mark.parametrize(
    ("goldens", "models", "repeat", "said"),
    [
        (["a"], [], 1, "1 call, about $0.0100 for the agent's model"),
        (["a", "new"], [], 10, "20 calls, about $0.30 for the agent's model"),
        (["a", "b"], ["x/new"], 1, "2 calls, with no earlier play to price them by"),
        (["a"], ["x/dear", "x/new"], 3, "6 calls: about $1.50 for the agent's model on 3 of them"),
        ([], [], 5, "0 calls"),
    ],
)
def test_a_play_is_priced_only_by_earlier_plays_on_its_model(goldens, models, repeat, said):
    assert cost_words(estimate(goldens, models, PAID).times(repeat)) == said
