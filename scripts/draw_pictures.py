"""Draw the pictures in assets/ from the real app on the demo: `make pictures`."""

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
SIZE = (132, 24)
PLAYS_S = 180


def save(user, name):
    user.app.clear_notifications()
    # Without the web fonts, so that showing the picture fetches nothing.
    picture = re.sub(r"@font-face\s*{[^}]*}", "", user.app.export_screenshot())
    assert not {socket.gethostname(), str(Path.home())} & set(user.words.split())
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (ASSETS / f"{name}.svg").write_text(picture, encoding="utf-8")


async def move_to(user, words):
    await user.sees(words)
    await user.press("g")
    while words not in user.cursor_row:
        await user.press("j")


async def draw_cases(user):
    await move_to(user, "Please put me on the")
    await user.sees("▶ tool book_visit")
    save(user, "cases")


async def draw_runs(user):
    await user.press("3")
    await user.sees("▼1 broke", "Changed")
    await user.sees_no("◌")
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
    await user.press("4")
    await user.sees("[Past]", "price-checker")
    await user.press("[", "r")
    await user.sees("price-checker")
    user.burst(*" j ", "enter")
    await user.sees("Live: 2 running")
    await user.sees("Live: 2 ended", "✗", seconds=PLAYS_S)
    save(user, "simulations")


async def draw_proof(user):
    await user.press("2")
    await move_to(user, "grounded")
    await user.press("i")
    await user.sees("setting in knowledge")
    save(user, "groups")
    await user.press("s")
    await user.sees("+ A cleaning costs 60 euros.")
    await user.press("enter")
    await user.sees("saved as v2")
    await user.press("v", "v")
    await user.sees("✓ Proven", seconds=PLAYS_S)
    save(user, "proof")
    await user.press("escape")


async def draw(services, project):
    demo = SimpleNamespace(url=services.url, admin=services.keys["admin"])
    async with open_app(demo, size=SIZE, env="production") as user:
        await draw_monitors(user)
    async with open_app(demo, size=SIZE, project=project) as user:
        for scene in (draw_cases, draw_runs, draw_simulations, draw_proof):
            await scene(user)


if __name__ == "__main__":
    ASSETS.mkdir(exist_ok=True)
    os.environ[folders.GATEWAY_HOME_VARIABLE] = str(folders.gateway_home())
    with make_fresh_home() as fresh:
        os.environ["PINECALL_TUI_HOME"] = str(fresh)
        with run_services(home := folders.demo_home(), "demo", print) as running:
            ensure_project(home / "project", running.environment)
            asyncio.run(draw(running, home / "project"))
