"""What decisions teach about a judge, and what the inbox then says of it."""

from tests.support import lines
from tests.support.pilot import open_app


def agreement(org):
    judges = org.api(env="production")("GET", "/v1/evals/calibration?agent=front-desk")["judges"]
    return {
        judge["judge"]: (judge["labelled"], judge["agreed"])
        for judge in judges
        if judge["labelled"]
    }


async def test_a_judge_often_called_wrong_is_flagged_and_approvals_can_label(org):
    for _ in range(10):
        label = {"call": org.chat(lines.GROUNDED), "judge": "grounded", "held": True}
        org.api(env="production")("POST", "/v1/evals/calibration", label)
    async with open_app(org, config={"label_approvals": True}, size=(160, 48)) as user:
        await user.sees("grounded is often wrong: people agreed with it on 0 of 10")
        await user.press("a")
        await user.has_sent_everything()
        await user.sees("people agreed with it on 1 of 10")
    assert agreement(org) == {"grounded": (10, 1)}
