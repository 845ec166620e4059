import json

import pytest

from pinecall_tui.models.memory.forgotten import FactFilter, fingerprints_of

FACTS = FactFilter(fingerprints_of(["Allergic to penicillin.", "Alérgica al látex", "青霉素过敏"]))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("You are ALLERGIC  to\npenicillin, I see.", "You are [forgotten], I see."),
        (json.dumps({"text": "Facts:\nAlérgica al látex"}), '{"text": "Facts:\\n[forgotten]"}'),
        ("青霉素过敏。", "[forgotten]。"),
        ("Allergic to pollen, not to penicillin.", None),
        ("allergic-to-penicillin", None),
    ],
)
def test_a_fact_is_found_however_it_is_written(text, left):
    assert FACTS.without({"said": [text], "seq": 1}) == {"said": [left or text], "seq": 1}
