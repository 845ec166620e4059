"""Deciding cases by keyboard, against the real gateway."""

import json
from pathlib import Path

from tests.support import lines
from tests.support.pilot import open_app

PATIENT = {"undo_seconds": 300}


def statuses(org):
    return {case["golden"]["turns"][0]["say"]: case["status"] for case in org.cases()}


def labels(org, env="production"):
    judges = org.api(env=env)("GET", "/v1/evals/calibration?agent=front-desk")["judges"]
    return {judge["judge"]: judge["labelled"] for judge in judges if judge["labelled"]}


async def test_a_d_and_w_change_the_case_on_the_gateway(org):
    for said in (lines.TWO_JUDGES, [lines.DISCLOSED], [lines.GROUNDED]):
        org.case(*said)
    async with open_app(org) as user:
        await user.sees("Waiting 3/50", "▶ agent A cleaning costs 45 euros.")
        await user.press("a", "d", "w")
        await user.sees("Which judge was wrong?")
        await user.press("down")
        await user.type("a bad day")
        await user.press("enter")
        await user.sees("1 approved · 2 dismissed", "Nothing is waiting")
        await user.has_sent_everything()
        assert list(statuses(org).values()) == ["approved", "dismissed", "dismissed"]
        assert labels(org) == {"promises": 1}

        await user.press("u")
        await user.sees("The label on promises stays", "Waiting 1/50")
        await user.press("]", "o")
        await user.has_sent_everything()
    assert list(statuses(org).values()) == ["pending", "pending", "dismissed"]


async def test_undo_sends_nothing_and_quitting_sends_what_waits(org, proxy):
    first, second = org.case(lines.PROMISES), org.case(lines.GROUNDED)
    async with open_app(org, url=proxy.url, config=PATIENT) as user:
        await user.press("a")
        await user.sees("1 unsent", "Nightly 1")
        assert "promises" in user.cursor_row
        await user.press("u")
        await user.sees("never sent", "Nightly 0")
        assert "grounded" in user.cursor_row
        await user.press("j", "d")
    written = [path for method, path in proxy.requests if method == "PATCH"]
    assert written == [f"/v1/evals/cases/{first['id']}"]
    assert org.cases("pending") == [second]


async def test_marks_decide_many_and_one_undo_takes_all_back(org):
    for said in (lines.PROMISES, lines.DISCLOSED, lines.GROUNDED):
        org.case(said)
    async with open_app(org, config=PATIENT) as user:
        await user.press("space", "j", "space")
        await user.sees("2 marked")
        await user.press("a")
        await user.sees("2 cases approved", "Waiting 1/50")
        assert "disclosed" in user.cursor_row
        await user.press("u")
        await user.sees("Waiting 3/50")
        await user.press("*", "d")
    assert set(statuses(org).values()) == {"dismissed"}


async def test_keys_in_a_burst_act_in_order_and_on_what_is_shown(org):
    for said in (lines.PROMISES, lines.GROUNDED, lines.SPANISH):
        org.case(said)
    async with open_app(org, config=PATIENT) as user:
        user.burst("w", *"bad", "enter", "u", "j", "w", *"odd", "enter")
        await user.sees("1 unsent")
        await user.until(
            lambda: [decision.verdict.note for decision in user.context.inbox.decisions] == ["odd"]
        )

        user.burst("u", "space", "space", *"/tomorrow", "enter", "d")
        await user.sees("“Could you call me tomorrow?” dismissed")

        user.burst("u", "escape", "2", "enter", "a")
        await user.sees("“¿Cuánto cuesta una limpieza?” approved", "group:grp_")
        user.burst("u", "escape")
        await user.sees("[2 Groups]")
        user.burst("1", "U", "1", "G")
        await user.sees("Waiting 3/50")
        await user.click("Waiting 3/50")
        await user.sees(lines.SPANISH)


async def test_typing_never_decides_however_fast(shared_org):
    async with open_app(shared_org, config=PATIENT) as user:
        await user.sees("Waiting 8")
        user.burst(*"/cuantx", "backspace", "o", " ")
        await user.sees("Waiting 1", lines.SPANISH)
        await user.type("adwu q")
        await user.sees("Nothing here matches")
        assert user.context.inbox.decisions == []

        await user.press("escape", "slash")
        await user.type("judge:prom agent:front")
        await user.sees("Waiting 2", "Nightly 1")
        await user.press("enter", "escape")
        await user.sees("Waiting 8")


async def test_a_sync_never_changes_what_the_next_key_hits(org):
    older, watched = org.case(lines.PROMISES), org.case(lines.GROUNDED)
    async with open_app(org) as user:
        await user.sees("Waiting 2/50")
        org.case(lines.DISCLOSED)
        await user.sees("Waiting 3/50")
        assert "grounded" in user.cursor_row

        org.decide(watched, "dismissed", key=org.developer)
        await user.sees("Just dismissed by")
        assert "dismissed" in user.cursor_row and lines.GROUNDED in user.words
        await user.press("a")
        await user.sees("so yours was not sent", "1 not applied")
        assert statuses(org)[lines.GROUNDED] == "dismissed"

        await user.press("U")
        await user.sees("conflict", "Already dismissed by")
        await user.press("O")
        await user.until(lambda: statuses(org)[lines.GROUNDED] == "approved")
        await user.press("escape")

        org.api(env="production")("DELETE", f"/v1/calls/{older['source_call']}")
        await user.sees("erased with its call")
        assert lines.PROMISES not in user.screen
        await user.press("a")
    assert statuses(org)[lines.DISCLOSED] == "pending"


async def test_offline_decisions_meet_a_colleagues_earlier_one(org, proxy):
    org.case(lines.PROMISES)
    contested = org.case(lines.GROUNDED)
    ben = org.developer
    async with open_app(org, url=proxy.url) as user:
        await user.press("j")
        await user.sees("we will call you")
    proxy.go_offline()
    async with open_app(org, url=proxy.url, ready="offline since") as user:
        await user.sees("A cleaning costs 45 euros.", "Waiting 2/50")
        await user.press("a", "a")
        await user.sees("2 unsent")
        org.decide(contested, "dismissed", key=ben)
        proxy.go_online()
        await user.sees("decided first by Ben", "● live")
        await user.has_sent_everything()
        await user.press("U", "x")
        await user.sees("Every decision and label has arrived")
    assert statuses(org) == {lines.GROUNDED: "dismissed", lines.PROMISES: "approved"}


async def test_without_production_access_a_case_arrives_and_says_what_is_missing(org):
    async with open_app(org, key=org.developer) as user:
        await user.sees("Nothing is waiting")
        org.case(lines.GROUNDED)
        await user.sees(lines.GROUNDED, "Nothing the agent read", "You have no production access")
        assert "A cleaning costs" not in user.screen
        await user.press("w")
        await user.sees("this key cannot read it")
        await user.press("d")
        await user.has_sent_everything()
        await user.press("@", "G", "enter")
        await user.sees("An admin can grant it")
        assert "PRODUCTION" not in user.rows[0]
    assert statuses(org) == {lines.GROUNDED: "dismissed"}
    assert labels(org) == {}


async def test_callers_words_are_text_in_straight_columns(org):
    said = [
        "[bold]x[/] [/ [inaudible]",
        "\x1b[2J\x1b]0;t\x07 gone",
        "مرحبا بكم",
        "我想预约洗牙",
        "👨‍👩‍👧 ❤️ 🦷",
    ]
    for words in said:
        org.case(f"{words} how much?")
    async with open_app(org, size=(80, 24)) as user:
        for shown in (
            "🦷",
            "我想预约洗牙",
            "مرحبا",
            "␛[2J␛]0;t␇ gone",
            "[bold]x[/] [/ [inaudible]",
        ):
            await user.sees(shown)
            strips = user.app.screen._compositor.render_strips()
            assert {sum(segment.cell_length for segment in strip) for strip in strips} == {80}
            assert not any("\x1b" in row for row in user.rows)
            await user.press("j")
        for typed, shown in (
            ("预约", "我想"),
            ("بكم", "مرحبا"),
            ("🦷", "🦷"),
            ("[bold]", "[inaudible]"),
        ):
            await user.press("slash")
            await user.type(typed)
            await user.sees("Waiting 1]", shown)
            await user.press("escape")
        await user.press("a")
        await user.sees("“[bold]x[/] [/ [inaudible]")


async def test_at_the_cap_dropped_calls_are_listed_and_kept(org):
    org.case(lines.GROUNDED)
    org.copy_cases(49, status="pending")
    dropped = org.chat(lines.DISCLOSED)
    async with open_app(org) as user:
        await user.sees("Waiting 50/50", "at the cap of 50", "Not kept 1")
        await user.click("Not kept")
        await user.sees("I am a real person", "K keeps it")
        for typed, found in (("zebra", "Not kept 0"), ("since:1h agent:front", "Not kept 1")):
            await user.press("slash")
            await user.type(typed)
            await user.sees(found)
            await user.press("escape")
        await user.press("K")
        await user.sees("Nightly 1", "Not kept 0")
    [kept] = org.cases("approved")
    assert kept["source_call"] == dropped
    assert kept["name"].startswith("are-you-a-robot-")


async def test_pull_asks_before_it_overwrites_an_edited_file(org):
    case = org.case(lines.GROUNDED)
    path = Path("agents/front-desk/test/goldens", f"{case['name']}.json")
    async with open_app(org) as user:
        await user.press("p")
        await user.sees("Pulled into", "kept in the repository")
        path.write_text("edited")
        await user.press("p")
        await user.sees("Overwrite the file")
        assert path.read_text() == "edited"
        await user.press("O")
        await user.until(lambda: path.read_text() != "edited")
    assert json.loads(path.read_text()) == case["golden"]


async def test_the_preview_has_all_that_the_case_knows(shared_org):
    [rich] = [case for case in shared_org.cases() if case["golden"].get("memory")]
    async with open_app(shared_org, case=rich["name"], size=(160, 48)) as user:
        await user.sees(
            "Allergic to penicillin",
            'patient="Marta Ruiz"',
            "event slot.released(",
            "promises must hold",
        )
        await user.press("y")
        assert user.app.clipboard == rich["name"]
        await user.press("Y")
        assert user.app.clipboard.endswith(f"test --agent front-desk --case {rich['name']}")
        await user.press("k")
        await user.sees(
            "This case forbids nothing", "▶ tool book_visit(", 'tool free_slots(day="tuesday") → ['
        )
        await user.click("check-up")
        await user.sees("simulated by price-checker")


async def test_a_turn_cited_far_down_is_still_in_view(org):
    org.case(*["Hello there."] * 8, lines.GROUNDED)
    async with open_app(org, size=(80, 24)) as user:
        await user.sees("Nothing the agent read", "▶ agent A cleaning costs 45 euros.")


async def test_with_prefetch_off_only_enter_reads_a_call(shared_org, proxy):
    async with open_app(shared_org, url=proxy.url, config={"prefetch_calls": False}) as user:
        await user.press("j", "k")
        await user.sees("Press enter to fetch")
        assert not [path for _, path in proxy.requests if path.startswith("/v1/calls/")]
        await user.press("enter")
        await user.sees("▶ agent A cleaning costs 45 euros.")


async def test_a_call_too_long_for_a_case_is_listed_and_its_last_turns_are_kept(org, cli):
    said = [f"Hello {number}." for number in range(40)]
    call = org.chat(*said, lines.GROUNDED)
    # It has no case either, but somebody wanted that.
    org.api()("DELETE", f"/v1/evals/cases/{org.case()['id']}")
    async with open_app(org) as user:
        await user.sees("Not kept 1")
        await user.click("Not kept")
        await user.sees("K keeps its last 40")
        await user.press("K")
        await user.sees("Nightly 1", "Not kept 0", "the last 40 of the call's 41 turns")
    (case,) = org.cases()
    assert [turn["say"] for turn in case["golden"]["turns"]] == [*said[1:], lines.GROUNDED]
    assert case["golden"]["expect"]["grounded"]
    assert "already" in cli("cases", "keep", call).err
    assert cli("cases", "keep", call, "--name", "long", "--json").json["status"] == "approved"
    assert "--from-seq" in cli("runs", "promote", call).err
