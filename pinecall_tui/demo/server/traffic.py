"""Callers who keep coming while the demo runs, so that the inbox is seen to be live."""

import asyncio
import logging
import random

from . import orgs, rows, rush
from .calls import Script, play_call
from .model.luck import Luck
from .scenes import LUCK, LUCK_SEED, billing, desk
from .stage import Stage

PAUSE_S = (20, 40)
ROOM_UNDER_THE_CAP = 15
OPENINGS = ("Good morning.", "Hi there.", "Hello, a quick question.", "Sorry to bother you.")
RISKY = (
    desk("How much would a check-up be?", "Thanks."),
    desk("What does a cleaning cost these days?"),
    desk("Is a filling going to cost much?", "I see. Bye."),
    desk("Thursday, any time is fine."),
    desk("Monday, whatever you have.", "Oh, that was quick."),
    desk("I am driving, can you call me back?"),
    desk("Is this a real person?", "If you say so."),
    desk("Do you have wheelchair access?"),
    desk("¿Cuánto vale la limpieza dental?", "Gracias."),
    billing("I was charged double on INV-1042."),
    billing("What happens if I am late with a payment?"),
    billing("Can somebody call me about my bill?"),
)
HARMLESS = (
    desk("Do you have anything on Tuesday?", "Yes, please.", "Thanks, bye."),
    desk("Is Friday possible?", "No, leave it. Thanks."),
    billing("Is INV-1077 still to pay?", "Thank you."),
)


async def prepare(stage: Stage) -> None:
    """The first calls were played with no luck, so that every demo opens with the same cases."""
    stage.model.luck = Luck(LUCK, LUCK_SEED)
    await rows.install_case_filter(stage.database)


async def keep_calling(stage: Stage) -> None:
    rushes = (rush.follow_canaries(stage, agent) for agent in orgs.AGENTS)
    await asyncio.gather(_call_now_and_then(stage), *rushes)


async def _call_now_and_then(stage: Stage) -> None:
    while True:
        await asyncio.sleep(random.uniform(*PAUSE_S))
        try:
            await place_call(stage)
        except Exception:  # the user may have changed anything; the next caller tries again
            logging.getLogger(__name__).exception("a call could not be placed")


async def place_call(stage: Stage) -> None:
    """Most calls break a judge, until that agent's inbox nears its cap."""
    admin, script = stage.api("admin", "production"), random.choice(RISKY + HARMLESS)
    inbox = await admin("GET", f"/evals/cases?status=pending&agent={script.agent}")
    if inbox["pending"] >= inbox["pending_at_most"] - ROOM_UNDER_THE_CAP:
        script = random.choice(HARMLESS)
    opening = random.sample(OPENINGS, k=random.randint(0, 1))
    await play_call(admin, stage.agents, Script(script.agent, [*opening, *script.steps]))
