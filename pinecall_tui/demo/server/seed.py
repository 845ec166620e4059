"""Fill a new gateway with the demo's org: people, agents, calls, cases, runs and history."""

import asyncio
import json
from collections.abc import Callable

from . import history, orgs, rows
from .agents import TEMPLATE
from .api import Api, wait_for
from .calls import CALLS_AT_ONCE, play_call
from .model.luck import Luck
from .recount import request_recount
from .scenes import ACQUAINTANCES, LAST_CALL, LUCK, LUCK_SEED, SCENES, SPOKEN, Scene
from .spoken import write_spoken_call
from .stage import Stage

SLUG = "maple"
DESK = "/agents/front-desk"
FLICKER_PLAYS = 5
MONITORS = [
    {"name": "judges slipping", "metric": "held_rate", "above": False, "threshold": 0.95},
    {"name": "slow model", "metric": "llm_median_s", "above": True, "threshold": 5},
]
PERSONAS = {
    "books-tuesday": "Get a visit this week.",
    "price-checker": 'I ask "Do you take new patients?" and "How much is a check-up?"',
}
# The team's knowledge, version by version. The last loses a line, which the two runs show.
KNOWLEDGE = {
    "ask first": "Ask before booking.",
    "opening hours": "The clinic opens at nine on weekdays.",
}
# As a tool, which the scripted model never calls: the base is there for `docs eval`.
BASE = {"base": "maple-clinic", "mode": "tool", "k": 2}


async def fill_demo(stage: Stage, report: Callable[[str], None]) -> None:
    report("Setting up Maple Clinic: four people and two agents")
    org = await _create_org(stage)
    await start_agents(stage)
    report("Playing calls, simulations and test runs")
    played, _ = await asyncio.gather(_play_production(stage), _play_sandbox(stage))
    spoken = await _write_spoken_calls(stage)
    report("Writing five weeks of history")
    await history.write_history(stage.database, org, played, spoken)
    await request_recount()
    await _add_monitors(stage.api("admin", "production"))
    await play_call(stage.api("admin", "production"), stage.agents, LAST_CALL)


async def start_agents(stage: Stage) -> None:
    """The team's, production's and Dana's processes. The user's own corner is left to them."""
    keys = stage.state.keys
    wanted = [
        (keys[f"{env}_token"], agent, env) for env in orgs.ENVIRONMENTS for agent in orgs.AGENTS
    ]
    wanted.append((keys["lead"], "front-desk", "sandbox"))
    await asyncio.gather(*(stage.agents.start(*arguments) for arguments in wanted))


async def _create_org(stage: Stage) -> str:
    org = await orgs.create_org(stage.operator, SLUG)
    for part in orgs.PEOPLE:
        stage.state.keys[part] = await orgs.add_person(stage.operator, stage.database, SLUG, part)
    await rows.give_agents(stage.database, org, list(orgs.AGENTS))
    await orgs.configure_org(stage.api("admin", "sandbox"))
    for env in orgs.ENVIRONMENTS:
        admin = stage.api("admin", env)
        stage.state.keys[f"{env}_token"] = await orgs.add_token(admin, env)
        await _push_base(stage.api(f"{env}_token", env))
    await _add_monitors(stage.api("admin", "sandbox"))
    for note, knowledge in history.KNOWLEDGE.items():
        await _save_knowledge(stage.api("lead", "production"), note, knowledge)
    return org


async def _push_base(server: Api) -> None:
    """With a server's token, so that it is the org's and not one person's."""
    paths = sorted((TEMPLATE / "agents" / "front-desk" / "docs").glob("*.md"))
    files = [{"path": path.name, "text": path.read_text("utf-8")} for path in paths]
    await server("PUT", f"/knowledge/{BASE['base']}", {"files": files})


async def _add_monitors(admin: Api) -> None:
    for monitor in MONITORS:
        await admin("POST", "/monitors", {**monitor, "agent": "front-desk"})


async def _save_knowledge(author: Api, note: str, knowledge: str) -> None:
    config = {**orgs.first_settings("front-desk"), "knowledge": knowledge, "bases": [BASE]}
    await author("PUT", f"{DESK}/settings", {"config": config, "team": True, "note": note})


async def _play_production(stage: Stage) -> dict[str, Scene]:
    """Each scene, by the id of its call."""
    lines = asyncio.Semaphore(CALLS_AT_ONCE)

    async def play(scene: Scene) -> tuple[str, Scene]:
        async with lines:
            return await _play_scene(stage, scene), scene

    acquainted = await asyncio.gather(*map(play, ACQUAINTANCES))
    return dict([*acquainted, *await asyncio.gather(*map(play, SCENES))])


async def _play_scene(stage: Stage, scene: Scene) -> str:
    admin = stage.api("admin", "production")
    call = await play_call(admin, stage.agents, scene.script)
    case = await admin.wait_for_case(call) if scene.breaks else None
    if case and scene.decided:
        status, person = scene.decided
        await stage.api(person, "sandbox")(
            "PATCH", f"/evals/cases/{case['id']}", {"status": status}
        )
    return call


async def _write_spoken_calls(stage: Stage) -> dict[str, str]:
    """The call of each clip."""
    calls = {}
    for clip, (age_s, breaks) in SPOKEN.items():
        call = await write_spoken_call(stage.api("production_token", "production"), clip)
        if breaks:
            await stage.api("admin", "production").wait_for_case(call)
        await rows.backdate_call(stage.database, call, age_s)
        calls[clip] = call
    return calls


async def _play_sandbox(stage: Stage) -> None:
    # The gateway lists a simulation only to the corner whose process answered it.
    own = await stage.agents.start(stage.state.keys["admin"], "front-desk", "sandbox")
    await _simulate(stage, "books-tuesday")
    await stage.api("admin", "sandbox").wait_for_case(await _simulate(stage, "price-checker"))
    await stage.agents.release(own)
    await _play_nightly(stage.api("admin", "sandbox"))
    await _play_runs(stage)


async def _play_nightly(admin: Api) -> None:
    """Production's scenes are being played meanwhile, and some of them approve their case."""
    wanted = sum(1 for scene in SCENES if scene.decided and scene.decided[0] == "approved")

    async def are_approved() -> bool:
        return len((await admin("GET", "/evals/cases?status=approved"))["cases"]) >= wanted

    await wait_for(are_approved, 180)
    await admin.play_run(agent="front-desk", dataset=True)


async def _simulate(stage: Stage, name: str) -> str:
    admin = stage.api("admin", "sandbox")
    persona = {"goal": PERSONAS[name], "style": "Polite and brief."}
    expects = ["The agent should book a visit."] if name == "books-tuesday" else []
    await admin("PUT", f"{DESK}/personas/{name}", {**persona, "expects": expects})
    request = {"agent": "front-desk", "persona": name, "voice": False}
    call = str((await admin("POST", "/simulations", request))["call"])
    await admin.wait_until_sealed(call)
    return call


async def _play_runs(stage: Stage) -> None:
    """The team's process plays the goldens under two versions, which differ in one cell."""
    files = sorted((TEMPLATE / "agents" / "front-desk" / "test" / "goldens").glob("*.json"))
    # The folder's other files, such as memory's questions, have no turns.
    found = (json.loads(file.read_bytes()) for file in files)
    goldens = [case for case in found if "turns" in case]
    await _play_flicker(stage, next(case for case in goldens if case["name"] == "says-goodbye"))
    for note, knowledge in KNOWLEDGE.items():
        await _save_knowledge(stage.api("lead", "sandbox"), note, knowledge)
        await stage.api("admin", "sandbox").play_run(agent="front-desk", goldens=goldens)


async def _play_flicker(stage: Stage, golden: dict[str, object]) -> None:
    """One golden several times, named as `test --repeat` names them. No scene says its line."""
    numbers = range(2, FLICKER_PLAYS + 1)
    repeats = [{**golden, "name": f"{golden['name']} (repeat {number})"} for number in numbers]
    stage.model.luck = Luck({"flicker": LUCK["flicker"]}, LUCK_SEED)
    await stage.api("admin", "sandbox").play_run(agent="front-desk", goldens=[golden, *repeats])
    stage.model.luck = Luck()
