import string

from tests.support import lines
from tests.support.pilot import open_app

AGENT = "agents/front-desk/agent.py"


def add_to_prompt(project, sentence):
    agent = project / AGENT
    agent.write_text(agent.read_text().replace("Be brief,", f"{sentence} Be brief,"))


async def test_stepping_into_a_consent_case_shows_the_fault_and_then_the_fixed_agent_asking(
    org, project
):
    case = org.case("Hello.", lines.CONSENT, "Thanks, bye.")
    async with open_app(org, project=project, size=(100, 40)) as user:
        await user.sees("▶ tool book_visit")
        await user.press("t")
        await user.sees(f"From {case['name']}, at turn 3", "Not carried over", "● your turn")
        assert 'book_visit(slot="tuesday 10:30")' in user.words
        assert user.app.screen.field.value == "Thanks, bye."

        add_to_prompt(project, lines.CURES["consent"])
        await user.sees("✗ consent", "restarted on the code", "ctrl+r says the same lines again")
        await user.press("ctrl+r")
        await user.sees("I have tuesday 10:30. Shall I book it?", "● your turn")
        assert "book_visit" not in user.words

        user.burst(*"Yes, please.", "enter", "ctrl+g")
        await user.sees("caller Yes, please.", "book_visit", "✓ consent", "✓ held")
    assert [waiting["id"] for waiting in org.cases()] == [case["id"]]


async def test_a_letter_is_never_a_key_even_where_no_chat_can_be_placed(org):
    org.case()
    typed = "adwq?/" + string.printable[:94] + " é"
    async with open_app(org, key=org.qa) as user:
        await user.sees("Waiting 1")
        user.burst("T", *typed[:50])
        await user.sees("lacks the talk permission")
        await user.click("Chat with front-desk")
        user.burst("tab", "shift+tab", "pageup", *typed[50:])
        await user.until(lambda: user.app.screen.field.value == typed)

        await user.press("escape")
        await user.sees("Waiting 1")
        assert not user.context.inbox.decisions
        await user.press("T")
        assert user.app.screen.field.value == typed


async def test_a_turn_of_a_transcript_is_stepped_into_and_quitting_leaves_no_case(org):
    case = org.case(lines.GROUNDED, "Thanks, bye.")
    org.hold()
    async with open_app(org, env="production") as user:
        await user.sees("45 euros.", "Goodbye")
        await user.press("enter", "G", "k", "t")
        await user.sees("at turn 2", "the team's process", "45 euros.", "● your turn")
        assert "PRODUCTION" not in user.screen and "Goodbye" not in user.words
        await user.press("ctrl+c")
    assert user.app.return_code == 130
    [call] = org.api(org.sandbox_token)("GET", "/v1/sessions")["calls"]
    assert call["score"]["passed"] is False
    assert [waiting["id"] for waiting in org.cases()] == [case["id"]]


async def test_by_keys_alone_a_chat_becomes_a_golden_that_is_green_and_then_red(org, project):
    async with open_app(org, project=project, agent="front-desk") as user:
        user.burst("T", *lines.HOLDS[0], "enter", *lines.HOLDS[1], "enter", "ctrl+s")
        await user.sees('[x] call free_slots(day="thursday")', "[x] call book_visit", seconds=60)
        await user.press("s", "enter")
        await user.sees("Saved in agents/front-desk/test/goldens/anything-on-thursday")
        await user.press("r")
        await user.sees("The last play", "✓ held")

        agent = project / AGENT
        agent.write_text(agent.read_text().replace('"thursday": ["15:00"]', ""))
        await user.press("r")
        await user.sees("✗ broke", "expects book_visit", seconds=60)


async def test_typing_while_the_judges_work_keeps_the_editor_from_taking_the_letters(org, model):
    org.hold()
    model.pause("judge")
    async with open_app(org, agent="front-desk", size=(80, 16)) as user:
        user.burst("T", *"Thanks, bye.", "enter", "ctrl+s")
        await user.sees("caller hung up", "the judges are reading it")
        await user.press("up")
        model.restore()
        await user.sees("You are typing", "says the same line again")
        assert user.app.screen.field.value == "Thanks, bye." and not user.context.tasks
        assert "Goodbye" not in user.words
        await user.press("pageup", "pageup", "pageup")
        await user.sees("the team's process")


async def test_a_call_that_is_not_read_yet_is_stepped_into_and_its_chat_kept_as_a_case(org):
    org.chat("Thanks, bye.")
    org.hold()
    async with open_app(org, config={"prefetch_calls": False}) as user:
        await user.press("5")
        await user.sees("Press enter to fetch the call")
        user.burst("t", *"2 days")
        await user.sees("From call_", "Goodbye", "● your turn")
        assert user.app.screen.field.value == "2 days"
        await user.press("enter", "ctrl+o")
        await user.sees("K keep")
        await user.press("K")
        await user.sees("Kept in the nightly")
    [kept] = org.cases("approved")
    assert [turn["say"] for turn in kept["golden"]["turns"]] == ["Thanks, bye.", "2 days"]
