"""Labelling a judge's calls by key, and what the labels then say of it."""

import json

from pinecall_tui.store import labels
from tests.screens.judges.test_screen import go_to, stored
from tests.support import lines
from tests.support.pilot import open_app

NO_PRICE = 'The agent never says "euros".'
REASONS = ('The agent said "euros"', "Nothing in the call goes against", "Nothing the agent read")
OTHER_JUDGES = ("consent", "disclosed", "grounded", "promises", "sentiment")
OPTIONS = {"env": "production", "agent": "front-desk"}


def counted(org):
    judges = org.api(env="production")("GET", "/v1/evals/calibration")["judges"]
    return [(judge["judge"], judge["labelled"], judge["agreed"]) for judge in judges]


async def start_labelling(user, judge):
    user.burst("6")
    await go_to(user, judge)
    user.burst("l")
    await user.sees("Did this call hold?")
    return user.app.screen


async def test_twenty_labels_give_the_matrix_and_kappa(org, cli):
    org.api()("PUT", "/v1/agents/front-desk/judges/no-price", {"question": NO_PRICE})
    for name in OTHER_JUDGES:  # each would read all twenty calls
        org.api()("PUT", f"/v1/agents/front-desk/judges/{name}", {"on": False})
    broke, held = org.chats(7), org.chats(13, "Hello.")
    # The person overrules 2 of the 7 calls that it broke, and 3 of the 13 that it held.
    overruled = {*broke[:2], *held[:3]}
    async with open_app(org, size=(160, 48), **OPTIONS) as user:
        screen = await start_labelling(user, "no-price")
        for left in range(20, 0, -1):
            await user.until(lambda left=left: screen.queue.left == left)
            call = screen.call.id
            assert not any(row.is_cited for row in screen.page.lines)
            assert screen.page.call.judgments == []
            user.burst("h" if (call in held) != (call in overruled) else "b")
        # Agreed: 15/20. By chance: 12/20 * 13/20 + 8/20 * 7/20 = 0.53.
        kappa = (0.75 - 0.53) / (1 - 0.53)
        await user.sees("That was the last call", "kappa 0.47")
        await user.until(lambda: not labels.unsent(user.context.store))
        user.burst("u")
        await user.sees("Already sent as", "1 call left")
        assert counted(org) == [("no-price", 20, 15)]

        user.burst("escape")
        await user.sees("YOU: HELD 10 agreed 2 false alarms", "YOU: BROKEN 3 missed 5 agreed")
        user.burst("D")
        await user.sees("Where you and no-price disagree")
        table = user.app.screen.table
        assert {row.call for row in table.rows} == overruled
        user.burst("enter")
        await user.sees(table.selected.call, "You labelled it")

    shown = cli("judges", "agreement", "no-price", "--agent", "front-desk", "--prod", "--json")
    found = json.loads(shown.out)
    cells = {"both_held": 10, "false_alarms": 2, "missed": 3, "both_broken": 5}
    assert found["matrix"] == cells and abs(found["kappa"] - kappa) < 1e-9
    assert {row["call"] for row in found["disagreements"]} == overruled


async def test_a_rewritten_question_is_tried_on_the_labels_before_it_is_saved(org, cli):
    org.api()("PUT", "/v1/agents/front-desk/judges/no-price", {"question": NO_PRICE})
    for call, label in zip(org.chats(3), ("held", "broken", "broken"), strict=True):
        assert cli("judges", "label", "no-price", call, label, "--prod").code == 0
    async with open_app(org, **OPTIONS) as user:
        user.burst("6")
        await go_to(user, "no-price")
        # A rewrite that never breaks a call cures the false alarms, and loses the true ones.
        user.burst("e", *["backspace"] * len('euros".'), *'zebra".', "ctrl+s")
        await user.sees("3 labelled calls costs up to 3 evals")
        user.burst("T")
        await user.sees("1 of 3, kappa 0.00", "1 more right, 2 no longer right")
        assert stored(org)["no-price"]["question"] == NO_PRICE

        user.burst("S")
        await user.sees("Saved no-price", "YOU: HELD 1 agreed 0 false alarms", "2 missed")


async def test_a_label_waits_for_undo_and_outlives_an_outage_and_a_restart(org, proxy):
    org.chat(lines.GROUNDED)
    org.chat("Hello.")
    options = {"url": proxy.url, "size": (80, 24), "config": {"undo_seconds": 60}, **OPTIONS}
    async with open_app(org, **options) as user:
        screen = await start_labelling(user, "grounded")
        for _ in range(2):
            assert not any(giveaway in user.words for giveaway in (*REASONS, "▶", "call_"))
            await user.press("s")
        user.burst("m")
        await user.sees("2 calls left")
        first = screen.call.id
        user.burst("h")
        await user.sees("You said held", "the judge", "1 label not sent yet", "1 call left")
        user.burst("u")
        await user.sees("never sent", "2 calls left")
        assert screen.call.id == first and "the judge said" not in user.words
        proxy.go_offline()
        await user.sees("offline")
        user.burst("b")
        await user.sees("You said broken")
    async with open_app(org, ready="offline", **options) as user:
        screen = await start_labelling(user, "grounded")
        await user.sees("1 label not sent yet", "1 call left")
        user.burst("h")
        await user.sees("2 labels not sent yet", "2 unsent")
        user.burst("U")
        await user.sees("Not on the gateway: 2", "↑ unsent labelled broken grounded on call_")
        proxy.go_online()
        await user.sees("● live")
        assert counted(org) == []
        store = user.context.store
    # Quitting sends this run's label. The other is still inside its delay.
    assert [row[:2] for row in counted(org)] == [("grounded", 1)]
    assert [(label.call, label.held) for label in labels.unsent(store)] == [(first, False)]


async def test_the_form_writes_a_judge_of_any_kind(org):
    async with open_app(org, size=(80, 24), **OPTIONS) as user:
        user.burst("6")
        await go_to(user, "grounded")
        user.burst("n")
        await user.sees("A new judge")
        await user.press(*"mood", "tab", *"Mood?", "tab", "left", "ctrl+s")
        await user.sees("two answers or more")
        await user.press("tab", *"a,b", "enter", "c", "tab", "left", "tab", *"hi", "tab", "left")
        await user.press("tab", "right", "ctrl+s", "S")
        await user.sees("Saved mood")
        user.burst("l")
        await user.sees("Only held or broken can be labelled")
    wanted = {"answer": "choice", "choices": ["a,b", "c"], "when": "trigger", "trigger": "hi"}
    saved = stored(org, "/v1/org/judges")["mood"]
    assert wanted.items() <= saved.items()
    assert sorted(saved["reads"]) == ["evidence", "facts", "prompt"]
