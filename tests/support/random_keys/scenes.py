"""Orgs with everything and with nothing, and the keys that lead to each screen."""

import json
from contextlib import asynccontextmanager
from dataclasses import replace

from pinecall_tui.actions.session import Session
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.demo.project import TEMPLATE
from pinecall_tui.models.ship.notes import candidate_note
from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.screens.goldens.diff_screen import show_replay
from tests.support import lines
from tests.support.callers import SETTINGS
from tests.support.pilot import run_app
from tests.support.random_keys.driver import OPEN_A_CALL, ROOMY, Driver
from tests.support.random_keys.fence import fenced
from tests.support.waiting import until

DAY_S = 86_400
# What each opens, for an admin with a furnished org, from each screen's first tab and row.
ROUTES = {
    "1": "CasesScreen",
    "1 ?": "HelpDialog",
    "1 @": "Picker",
    "1 M": "Dialog",
    "1 ctrl+p": "CommandPalette",
    "1 T": "ChatScreen",
    "1 t": "ChatScreen",
    "1 U": "OutboxScreen",
    "1 L": "AgentOutputScreen",
    f"1 {OPEN_A_CALL}": "CallScreen",
    "1 e": "EditorScreen",
    "2": "GroupsScreen",
    "3": "GoldensScreen",
    "3 r": "Checklist",
    "3 D": "DiffScreen",
    "3 enter enter": "CellScreen",
    "3 enter space escape j enter D": "CompareScreen",
    "3 ]": "GoldensScreen",
    "3 [": "GoldensScreen",
    "4": "SimulationsScreen",
    "4 r": "Checklist",
    "4 ] ] a": "Form",
    "5": "CallsScreen",
    "6": "JudgesScreen",
    "6 n": "Form",
    "6 l": "LabelScreen",
    "7": "MonitorsScreen",
    "7 n enter": "Form",
    "8": "MemoryScreen",
    "9": "SettingsScreen",
    "2 S": "ShipScreen",
    "9 S": "ShipScreen",
    # Last, since a proof plays on behind the other screens.
    "2 v": "ProofScreen",
}


def furnish(org):
    """Something for every screen: cases, calls with a past, runs, monitors, memory, a canary."""
    for env in ("sandbox", "production"):
        rule = {"name": "judges slipping", "metric": "held_rate", "above": False, "threshold": 0.9}
        org.api(env=env)("POST", "/v1/monitors", rule)
    org.hold(org.admin)
    _play_goldens(org)
    org.simulated_case()
    said = org.case(lines.REMEMBERED, *lines.TWO_JUDGES, env="sandbox", contact="+15550100")
    org.gateway.control("copy_call", call=said["source_call"], ages_s=[DAY_S, 9 * DAY_S])
    org.case_of(org.spoken_call(env="sandbox"))
    org.copy_cases(30, status="pending")
    org.copy_cases(3)
    _start_canary(org)
    org.release_all()


def _start_canary(org):
    api = org.api(env="production")
    base = api("GET", SETTINGS)["production"]
    candidate = base["config"] | {"knowledge": lines.CURES["grounded"]}
    for config, note in (
        (candidate, candidate_note(base["version"], None, "")),
        (base["config"], ""),
    ):
        api("PUT", SETTINGS, {"config": config, "note": note, "team": True})
    api("PUT", f"{SETTINGS}/canary", {"version": base["version"] + 1, "share": 50, "team": True})
    org.chats(2)


def _play_goldens(org):
    api, folder = org.api(), TEMPLATE / "agents" / "front-desk" / "test" / "goldens"
    golden = json.loads((folder / "invents-no-price.json").read_text())
    for _ in range(2):
        run = api("POST", "/v1/evals/run", {"agent": "front-desk", "goldens": [golden]})
        until(lambda run=run: api("GET", f"/v1/evals/runs/{run['id']}")["status"] != "running")


async def show_a_replay(driver):
    """As `r` and then `D` on a case would, but with a run that `furnish` has played already."""
    await driver.go_home()
    await driver.follow("3")
    context = driver.app.context
    run, case = context.screen("goldens").runs.run, context.screen("cases").cursor.seen
    golden = next(iter(run.cells.values())).golden
    driver.app.call_later(show_replay, context, replace(case, name=golden), run)
    await driver.until(lambda: driver.where == "DiffScreen" and driver.app.screen.entry)


def key_of(org, person):
    """`supervisor` may change only the words of a setting, and `nobody` has no key."""
    if person != "supervisor":
        return None if person == "nobody" else getattr(org, person)
    member = org.api(org.developer)("GET", "/v1/whoami")["subject"]
    org.api()("PATCH", f"/v1/members/{member}", {"role": "supervisor"})
    return org.developer


@asynccontextmanager
async def drive(url, key, seed, *, also=(), **options):
    """The app behind its fence, at its first screen. With no key, that is the welcome."""
    config, session = Config(undo_seconds=2), None
    with fenced(url, *also):
        if key:
            credentials = Credentials(url, key, "a random run")
            session = Session(
                credentials, config, options.get("env", "sandbox"), options.get("agent")
            )
        try:
            async with run_app(LaunchOptions(session, **options), config, ROOMY) as user:
                driver = Driver(user.app, seed)
                await driver.until(lambda: not key or driver.where == "CasesScreen")
                yield driver
        finally:
            if session:
                session.close()
