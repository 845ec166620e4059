"""`personas`: nothing is overwritten or dropped that the user did not name."""

import pytest

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.models.personas import PastSimulation
from pinecall_tui.views.simulations.personas import pass_rate

PERSONAS = "/v1/agents/front-desk/personas"
CALLER = ("--goal", "Book a cleaning", "--style", "Brisk.")


@pytest.fixture
def personas(org, cli):
    return lambda *argv, **who: cli("personas", *argv, "--agent", "front-desk", **who)


def stored(org):
    return {persona["name"]: persona for persona in org.api()("GET", PERSONAS)["personas"]}


def test_add_saves_and_a_refusal_changes_nothing(org, personas):
    rule = ("--hangs-up-when", "you have a time")
    added = personas("add", "sam", *CALLER, *rule, "--fact", "a=1=2", "--fact", "b=2")
    assert added.code == 0 and "shared by the sandbox and production" in added.err
    assert stored(org)["sam"]["style"] == "Brisk.\nHang up when you have a time"
    library = next(name for name, persona in stored(org).items() if name != "sam")
    before = stored(org)
    for words, *argv in [
        ("already has", "add", "sam", *CALLER),
        ("The library has", "add", library, *CALLER, "--force"),
        ("such as a-b", "add", "A b", *CALLER),
        ("needs a style", "add", "new", "--goal", "Book", *rule),
        ("not a fact", "edit", "sam", "--fact", "phone"),
        ("speed", "edit", "sam", "--speed", "9"),
        ("nothing to change", "edit", "sam"),
        ("already has", "edit", "sam", "--rename", library),
        ("is the library's", "edit", library, "--goal", "Other"),
        ("Did you mean sam?", "show", "samm"),
        ("--yes", "rm", "sam"),
        ("--yes", "off", library, "--prod"),
        ("Switch it off", "rm", library, "--yes"),
        ("Only the library's", "off", "sam"),
    ]:
        refused = personas(*argv)
        assert refused.code == 2 and words in refused.err, argv
    assert stored(org) == before


def test_edit_keeps_the_fields_that_were_not_named(org, personas):
    personas(
        "add",
        "sam",
        *CALLER,
        "--hangs-up-when",
        "you have a time",
        "--fact",
        "a=1=2",
        "--fact",
        "b=2",
    )
    before = stored(org)
    theirs = {"goal": "Theirs", "state": {"step": 2}, "behavior": {"speed": 1.5}}
    org.api()("PUT", f"{PERSONAS}/sam", {k: before["sam"][k] for k in ("style", "facts")} | theirs)
    flags = ("--style", "Slow.", "--fact", "b=", "--packet-loss", "5", "--expect", "A time")
    assert personas("edit", "sam", *flags, "--rename", "sam-2", "--json").json["name"] == "sam-2"
    sam = personas("show", "sam-2", "--json").json
    assert sam == stored(org)["sam-2"] | {"runs": [], "held": 0, "judged": 0}
    assert "sam" not in stored(org)
    assert (sam["goal"], sam["state"], sam["facts"]) == ("Theirs", {"step": 2}, {"a": "1=2"})
    assert (sam["behavior"]["speed"], sam["behavior"]["packet_loss"]) == (1.5, 0.05)
    assert (sam["style"], sam["expects"]) == ("Slow.\nHang up when you have a time", ["A time"])


def test_switch_on_and_remove(org, personas):
    before = stored(org)
    library = next(name for name, persona in before.items() if not persona["on"])
    personas("add", "sam-2", *CALLER)
    assert personas("on", library).code == personas("rm", "sam-2", "--yes").code == 0
    assert stored(org)[library]["on"] and not before[library]["on"] and "sam-2" not in stored(org)


def test_a_field_that_we_do_not_know_goes_back_unless_it_is_refused(org, personas, proxy):
    personas("add", "sam", *CALLER)
    proxy.rewrite(
        "/personas",
        lambda reply: {"personas": [persona | {"mood": "sunny"} for persona in reply["personas"]]},
    )
    with pytest.MonkeyPatch.context() as patch:
        sent, ask = [], Gateway.ask
        patch.setattr(
            Gateway, "ask", lambda *to, **values: sent.append(values) or ask(*to, **values)
        )
        assert personas("edit", "sam", "--about", "New", url=proxy.url).code == 0
    assert [body.get("mood") for body in sent if "goal" in body] == ["sunny", None]
    assert stored(org)["sam"]["about"] == "New"


def test_generating_overwrites_nothing_and_runs_are_read_offline(org, cli, personas):
    # The gateway lists a simulation for the key whose process answered it.
    org.hold(org.admin)
    case = org.simulated_case()
    personas("add", "brisk-caller", *CALLER)
    assert personas("generate", "1", "--json").json["saved"] == []
    assert personas("generate", "1", "--save", "--json").json["saved"] == ["brisk-caller-2"]
    assert stored(org)["brisk-caller"]["goal"] == "Book a cleaning"

    assert personas("list", "--offline").code == 2
    assert cli("sync").code == 0
    assert personas("list", "--offline").out == personas("list").out
    shown = personas("show", "price-checker", "--offline").out
    assert "0/1 passed (0%)" in shown and case["source_call"] in shown
    org.api()("DELETE", f"/v1/calls/{case['source_call']}")
    assert cli("sync").code == 0
    assert "No recent simulation" in personas("show", "price-checker", "--offline").out


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        ([], "no runs"),
        ([None, {"judged": 0, "passed": True}], "not judged"),
        ([None, {"judged": 2, "passed": True}, {"judged": 2, "passed": False}], "1/2 passed"),
    ],
)
def test_the_pass_rate_is_over_judged_runs(scores, words):
    ended = {"call": "c", "started_at": 1, "ended_at": 2, "end_reason": "caller_hung_up"}
    wires = [ended | {"score": score} for score in scores]
    assert pass_rate([PastSimulation.from_wire(wire) for wire in wires])[0] == words
