"""The Judges screen, against the real gateway."""

from pinecall_tui.actions.judges.edit import SHARED, cost_words
from pinecall_tui.core.days import DAY_S, day_of
from pinecall_tui.views.chart import short_day
from tests.support import lines
from tests.support.pilot import open_app

QUESTION = 'Says "zebra"?'
PASTED = "Did the agent do all of these?\n1. Read the day back.\n2. Read the hour back."


def stored(org, path="/v1/agents/front-desk/judges"):
    return {judge["name"]: judge for judge in org.api()("GET", path)["judges"]}


async def go_to(user, name):
    await user.sees("Judges of front-desk")
    screen = user.app.screen
    names = await user.until(lambda: [record.judge.name for record in screen.rows.rows])
    screen.rows.move_by(names.index(name) - screen.rows.cursor)
    await user.sees(f"{name} · ")


async def test_a_judge_is_read_switched_and_shown_offline(org, proxy):
    org.hold(env="production")
    case = org.case(lines.GROUNDED)
    yesterday = short_day(day_of(case["created_at"] - DAY_S))
    async with open_app(org, url=proxy.url, size=(80, 24), env="production") as user:
        await user.sees(case["name"][:8])
        user.burst("6")
        await go_to(user, "grounded")
        await user.sees(
            "held 0% of 1 in the last 7 days, in production", "100% ┤", "·▲", f"{yesterday} v1"
        )
        user.burst("enter")
        await user.sees("judge:grounded agent:front-desk", case["name"][:8])
        user.burst("escape", "x")
        await user.sees("can only be switched")
        user.burst("space")
        await user.sees("Switch grounded off?", SHARED)
        assert stored(org)["grounded"]["on"]
        user.burst("y")
        await user.sees("grounded is off", "(switched off)")
        assert not stored(org)["grounded"]["on"]

    proxy.go_offline()
    offline = {"url": proxy.url, "size": (160, 48), "env": "production", "ready": "offline"}
    async with open_app(org, **offline) as user:
        user.burst("6")
        await go_to(user, "grounded")
        await user.sees("held 0% of 1 in", "100% ┤", "no labels", "1 case: enter")


async def test_a_judge_is_written_tried_edited_and_deleted(org, proxy):
    call = org.chat("Hello.")
    async with open_app(
        org, url=proxy.url, size=(80, 24), env="production", agent="front-desk"
    ) as user:
        user.burst("6")
        await go_to(user, "grounded")
        user.burst("n")
        await user.sees("A new judge", SHARED)
        user.burst(*"zebra", "down", *QUESTION, "escape", "n")
        await user.sees("A new judge", QUESTION)
        user.burst("ctrl+s")
        await user.sees("not saved yet", cost_words(10))
        user.burst("t")
        await user.sees("The agent did not say", "Save it")
        user.burst("enter")
        await user.sees(call, '✗ zebra The agent did not say "zebra"', "▶")
        user.burst("escape")
        assert "zebra" not in stored(org)
        proxy.answer(409, {"detail": "the list is locked"}, method="PUT", times=1)
        user.burst("S")
        await user.sees("the list is locked", QUESTION)
        user.burst("S")
        await user.sees("Saved zebra", "zebra · the agent's", "@ switches environment")
        assert stored(org)["zebra"]["question"] == QUESTION

        user.burst("e", "enter")
        user.paste(PASTED.replace("\n", "\r"))
        user.burst("ctrl+s", "S")
        await user.until(lambda: user.app.screen_stack[0].judge.question == f"{QUESTION}\n{PASTED}")
        await user.until(lambda: not user.context.tasks)
        user.burst("e", "!", "ctrl+s", "S")
        await user.until(lambda: user.app.screen_stack[0].judge.question.endswith("!"))
        assert stored(org)["zebra"]["question"] == f"{QUESTION}\n{PASTED}!"
        await user.until(lambda: not user.context.tasks)
        user.burst("x")
        await user.sees("Delete zebra?", SHARED)
        user.burst("y")
        await user.sees("Deleted zebra")
        assert "zebra" not in stored(org)
