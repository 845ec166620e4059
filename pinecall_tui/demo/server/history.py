"""Five weeks of production calls, copied from the scenes, in which the held rates move."""

import asyncio
import random
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from . import rows
from .scenes import DAY, Scene

DAYS = 35
CALLS_A_DAY = {"front-desk": 9, "billing": 3}
# The share of calls that break each judge: in the weeks before, and in the last week.
BROKEN_SHARE = {
    "grounded": (0.04, 0.28),
    "consent": (0.02, 0.10),
    "promises": (0.16, 0.04),
    "disclosed": (0.03, 0.03),
    "never-stumped": (0.04, 0.04),
}


def plan_history(played: dict[str, Scene]) -> dict[str, list[float]]:
    """For each call that was played, the ages of its copies. The same on every machine."""
    chance = random.Random(7)
    ages: dict[str, list[float]] = defaultdict(list)
    for agent, usual in CALLS_A_DAY.items():
        # A known caller's words would be missed by an erasure of that contact.
        calls = {
            call: scene
            for call, scene in played.items()
            if scene.script.agent == agent and "contact" not in scene.script.query
        }
        for day in range(DAYS):
            weights = _weigh(list(calls.values()), is_recent=day < 7)
            for call in chance.choices(list(calls), weights, k=usual + chance.randint(-2, 2)):
                ages[call].append((day + chance.uniform(0.02, 1)) * DAY)
    return ages


def _weigh(scenes: list[Scene], *, is_recent: bool) -> list[float]:
    shares: dict[str | None, float] = {name: both[is_recent] for name, both in BROKEN_SHARE.items()}
    shares[None] = 1 - sum(shares.values())
    kinds = [scene.breaks for scene in scenes]
    return [shares[kind] / kinds.count(kind) for kind in kinds]


async def write_history(database: Any, org: str, played: dict[str, Scene]) -> None:
    for call, ages in plan_history(played).items():
        await rows.copy_call(database, call, ages)
    for call, scene in played.items():
        await rows.backdate_call(database, call, scene.age_s)
    await rows.backdate_org(database, org, (DAYS + 1) * DAY)
    await database.execute("analyze")


@asynccontextmanager
async def prepare_recount() -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """A way to have the gateway's own code count each day again. Its slow import begins now."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", f"{__package__}.gateway", "recount", stdin=asyncio.subprocess.PIPE
    )

    async def recount() -> None:
        await process.communicate(b"now\n")
        if process.returncode:
            raise RuntimeError("the gateway could not count the demo's history")

    try:
        yield recount
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
