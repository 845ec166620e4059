"""Five weeks of production calls, copied from the scenes, in which the held rates move."""

import random
from collections import defaultdict
from typing import Any

from . import rows
from .scenes import DAY, SCENES, Scene
from .spoken import write_recording

DAYS = 35
RECENT_DAYS = 6
CALLS_A_DAY = {"front-desk": 9, "billing": 3}
# The days on which each clip's call is repeated. Only spoken turns have a caller's wait.
SPOKEN_DAYS = {"new-patient": range(14), "slow-answers": (1, 3)}
# Production's knowledge for front-desk, from v2. The last replaces two lines that cured faults.
KNOWLEDGE = {
    "prices, and ask first": "A cleaning costs 60 euros. Ask before booking.",
    "opening hours": "The clinic opens at nine on weekdays.",
}
LIVE_FOR_DAYS = {3: RECENT_DAYS, 2: DAYS + 0.5}
# The share of calls that break each judge: before the last version, and since.
BROKEN_SHARE = {
    "grounded": (0.04, 0.36),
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
        calls = {call: scene for call, scene in played.items() if _is_repeated(scene, agent)}
        for day in range(DAYS):
            weights = _weigh(list(calls.values()), is_recent=day < RECENT_DAYS)
            for call in chance.choices(list(calls), weights, k=usual + chance.randint(-2, 2)):
                ages[call].append((day + chance.uniform(0.02, 1)) * DAY)
    return ages


def usual_scene(agent: str) -> Scene:
    """One more call, as likely to break each judge as the last days' calls were."""
    scenes = [scene for scene in SCENES if _is_repeated(scene, agent)]
    return random.choices(scenes, _weigh(scenes, is_recent=True))[0]


def _is_repeated(scene: Scene, agent: str) -> bool:
    """A known caller's words would be missed by an erasure of that contact."""
    return scene.script.agent == agent and "contact" not in scene.script.query


def _weigh(scenes: list[Scene], *, is_recent: bool) -> list[float]:
    shares: dict[str | None, float] = {name: both[is_recent] for name, both in BROKEN_SHARE.items()}
    shares[None] = 1 - sum(shares.values())
    totals = {
        kind: sum(scene.weight for scene in scenes if scene.breaks == kind) for kind in shares
    }
    return [shares[scene.breaks] * scene.weight / totals[scene.breaks] for scene in scenes]


async def write_history(
    database: Any, org: str, played: dict[str, Scene], spoken: dict[str, str]
) -> None:
    """`spoken` gives the call of each clip."""
    for clip, days in SPOKEN_DAYS.items():
        for copy in await rows.copy_call(
            database, spoken[clip], [(day + 0.6) * DAY for day in days]
        ):
            write_recording(copy, clip)
    for call, ages in plan_history(played).items():
        await rows.copy_call(database, call, ages)
    for call, scene in played.items():
        await rows.backdate_call(database, call, scene.age_s)
    await rows.backdate_org(database, org, (DAYS + 1) * DAY)
    for version, days_live in LIVE_FOR_DAYS.items():
        await rows.backdate_version(database, "front-desk", version, days_live * DAY)
    await database.execute("analyze")
