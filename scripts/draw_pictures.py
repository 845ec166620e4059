"""Draw the pictures in assets/ from the real app, with the tutorial's keys: `make pictures`."""

import asyncio
import os
import re
import socket
from pathlib import Path
from types import SimpleNamespace

from pinecall_tui.demo import folders
from pinecall_tui.demo.project import ensure_project
from pinecall_tui.demo.services import run_services
from tests.support.gateway import make_fresh_home
from tests.support.pilot import open_app

ASSETS = Path(__file__).parents[1] / "assets"
SIZE = (132, 30)
PLAYS_S = 300
VERDICT_S = 900


def save(user, name):
    user.app.clear_notifications()
    # Without the web fonts, so that showing the picture fetches nothing.
    picture = re.sub(r"@font-face\s*{[^}]*}", "", user.app.export_screenshot())
    assert not {socket.gethostname(), str(Path.home())} & set(user.words.split())
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (ASSETS / f"{name}.svg").write_text(picture, encoding="utf-8")
    print(f"Drew {name}.svg", flush=True)


async def move_to(user, *phrases):
    await user.sees(*phrases)
    await user.press("g")
    for _ in range(SIZE[1]):
        if all(phrase in user.cursor_row for phrase in phrases):
            return
        await user.press("j")
    raise AssertionError(f"no row has {phrases}:\n{user.screen}")


async def draw_today(user):
    await user.press("0")
    await user.sees("with v3", "LATENCY", "Monitor", seconds=PLAYS_S)
    await move_to(user, "grounded")
    save(user, "today")


async def draw_cases(user):
    await user.press("1")
    await move_to(user, "consent", "book_visit")
    await user.sees("▶ tool book_visit")
    save(user, "cases")


async def draw_chat(user):
    await user.press("t")
    await user.sees("book_visit", "● your turn", seconds=PLAYS_S)
    user.burst("ctrl+u", *"And how much is a cleaning?", "enter")
    await user.sees("euros", "● your turn")
    await user.press("ctrl+g")
    await user.sees("✗ consent", seconds=PLAYS_S)
    save(user, "chat")
    await user.press("escape")


async def draw_runs(user):
    await user.press("3")
    await user.sees("▼1 broke", "Changed")
    await user.sees_no("◌")
    await user.sees_no("log not read")
    save(user, "goldens")
    await user.press("D")
    await user.sees("caller", "+ ")
    save(user, "diff")
    await user.press("escape")


async def draw_monitors(user):
    await user.press("7")
    await user.sees("┤", "read just now")
    save(user, "monitors")


async def draw_simulations(user):
    await user.press("4", "r")
    await user.sees("price-checker")
    user.burst(*"j ", "enter")  # price-checker is ticked already, from the last simulation
    await user.sees("Live: 2")
    await user.sees("2 ended", "✗", seconds=PLAYS_S)
    save(user, "simulations")


async def draw_group(user):
    await user.press("2")
    await move_to(user, "grounded", "front-desk")
    await user.press("i")
    await user.sees("setting in knowledge")
    save(user, "groups")


async def draw_proof(user):
    await user.press("s")
    await user.sees("+ A cleaning costs 60 euros.")
    await user.press("enter")
    await user.sees("saved as v2")
    await user.press("v")
    await user.sees("v starts it")
    await user.press("v")
    await user.sees("✓ Proven", seconds=PLAYS_S)
    save(user, "proof")


async def draw_ship(user):
    await user.press("S")
    await user.sees("Start a canary of front-desk")
    await user.press(*"50", "enter")
    await user.sees("Give this to 50% of the real callers")
    await user.press("y")
    await user.sees("50% of calls get")
    await user.sees("result ✓ better", seconds=VERDICT_S)
    save(user, "ship")


SCENES = (
    *(draw_today, draw_cases, draw_chat, draw_runs, draw_simulations),
    *(draw_group, draw_proof, draw_ship),
)


async def draw(services, project):
    demo = SimpleNamespace(url=services.url, admin=services.keys["admin"])
    async with open_app(demo, size=SIZE, project=project) as user:
        for scene in SCENES:
            await scene(user)
    async with open_app(demo, size=SIZE, env="production") as user:
        await draw_monitors(user)


if __name__ == "__main__":
    ASSETS.mkdir(exist_ok=True)
    os.environ[folders.GATEWAY_HOME_VARIABLE] = str(folders.gateway_home())
    with make_fresh_home() as fresh:
        os.environ["PINECALL_TUI_HOME"] = str(fresh)
        with run_services(home := folders.demo_home(), "demo", print) as running:
            ensure_project(home / "project", running.environment)
            asyncio.run(draw(running, home / "project"))
