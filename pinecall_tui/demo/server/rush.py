"""Many more callers while a canary runs in production, so that it reaches a verdict in minutes."""

import asyncio
import functools
import logging

from . import history, rows
from .calls import play_call
from .stage import Stage

LOOK_EVERY_S = 3
CALLS_AT_ONCE = 2
ROUND_S = 1.4  # at least this long for those calls, which leaves the machine time for the app
CALLS_A_CANARY = 1200  # so that one that was left running does not keep a core busy


async def follow_canaries(stage: Stage, agent: str) -> None:
    counted, calls_left = None, 0
    while True:
        try:
            canary = await _read_split(stage, agent)
            if canary != counted:
                counted, calls_left = canary, CALLS_A_CANARY
            if canary and calls_left > 0:
                calls_left -= CALLS_AT_ONCE
                calls = (_place_call(stage, agent) for _ in range(CALLS_AT_ONCE))
                await asyncio.gather(asyncio.sleep(ROUND_S), *calls)
                continue
        except Exception:  # the user may have changed anything; the next round tries again
            logging.getLogger(__name__).exception("a canary's calls could not be placed")
        await asyncio.sleep(LOOK_EVERY_S)


async def _read_split(stage: Stage, agent: str) -> object:
    """The canary, if it splits the calls. At a share of 0 or 100 there is nothing to compare."""
    path = f"/agents/{agent}/settings/canary?team=true"
    canary = (await stage.api("admin", "production")("GET", path))["canary"]
    return canary if canary and 0 < canary["share"] < 100 else None


async def _place_call(stage: Stage, agent: str) -> None:
    """It is judged and counted as any other, but leaves no case: hundreds would fill the inbox."""
    # With any other mix of callers, Today would report judges that had not moved.
    script = history.usual_scene(agent).script
    on_open = functools.partial(rows.leave_no_case, stage.database)
    await play_call(stage.api("admin", "production"), stage.agents, script, on_open)
