"""`memory CONTACT` and `memory forget`."""

import io
import time

import pytest

from tests.support import lines
from tests.support.waiting import until

MARTA = "+34600000001"


def history(org, contact=MARTA):
    return org.api(env="production")("GET", f"/v1/contacts/{contact}/memory")["facts"]


def teach_marta(org):
    """An allergy, and a preference that superseded another."""
    org.chat(lines.REMEMBERED, contact=MARTA)
    until(lambda: len(history(org)) == 2)
    org.chat("I prefer evenings.", contact=MARTA)
    until(lambda: len(history(org)) == 3)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_show_then_forget(org, cli, monkeypatch):
    teach_marta(org)
    facts = history(org)
    assert cli("memory", MARTA, "--prod", "--json").json == {"contact": MARTA, "facts": facts}
    shown = cli("memory", "show", MARTA, "--prod").out.splitlines()
    day = time.strftime("%Y-%m-%d", time.localtime(facts[-1]["invalidated_at"]))
    assert shown[0] == f"{MARTA} · production · 2 current facts, 1 superseded"
    assert shown[-1] == f"○ Prefers mornings.  preferences · superseded {day}"
    assert cli("memory", MARTA).out == f"Nothing is remembered about {MARTA}.\n"
    assert cli("memory", "a b?#%é", "--json").json == {"contact": "a b?#%é", "facts": []}
    refused = cli("memory", MARTA, key=org.qa)
    assert (refused.code, "Not allowed" in refused.err) == (2, True)

    unasked = cli("memory", "forget", MARTA, "--prod")
    assert (unasked.code, "--yes" in unasked.err, history(org)) == (2, True, facts)
    for typed, out, left in (("n", "", facts), ("y", f"✓ Forgot 3 facts about {MARTA}.", [])):
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdin", Terminal(typed + "\n"))
            patch.setattr("sys.stderr", asked := Terminal())
            assert cli("memory", "forget", MARTA, "--prod").out.partition("\n")[0] == out
        assert (asked.getvalue().count(MARTA), history(org)) == (1, left)
    assert cli("memory", "forget", MARTA, "--prod", "--yes", "--json").json["forgotten"] == 0


@pytest.mark.parametrize("contact", ["crm/42", "", ".."])
@pytest.mark.parametrize("words", [(), ("forget", "--yes")])
def test_a_contact_that_no_route_carries_is_refused_unsent(cli, words, contact):
    outcome = cli("memory", *words, contact, key="pc_test_unused", url="http://127.0.0.1:0")
    assert (outcome.code, "cannot be sent" in outcome.err) == (2, True)
