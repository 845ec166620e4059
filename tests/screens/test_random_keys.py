"""A short run of `python -m benchmarks.random_keys`, and each kind of fault it found."""

import socket

import pytest
from textual import events

from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from pinecall_tui.widgets.dialogs import Answer, Dialog
from tests.support.pilot import run_app
from tests.support.random_keys.driver import CLICK, ROOMY
from tests.support.random_keys.fence import fenced
from tests.support.random_keys.scenes import ROUTES, drive, furnish
from tests.support.sessions import made_case, offline_session


async def wander_everywhere(driver, steps):
    for place in MAIN_SCREENS:
        await driver.go_home()
        await driver.follow(place.key)
        assert driver.where == f"{place.title}Screen"
        await driver.wander(steps)


async def test_every_screen_full(org, proxy, project):
    furnish(org)
    async with drive(proxy.url, org.admin, "full", also=[org.url], agent="front-desk") as driver:
        await driver.until(driver.app.context.inbox.waiting_by_group)
        for route, screen in ROUTES.items():
            await driver.reach(route.split(), screen)
            await driver.squeeze()
        # So that the gateway's timing does not change what the keys meet.
        proxy.go_offline()
        await wander_everywhere(driver, 6)


async def test_every_screen_empty_and_the_welcome(org, proxy):
    # Every role may change judges and monitors, but a key with fewer scopes may not.
    proxy.rewrite("/whoami", lambda reply: reply | {"scopes": ["calls"]})
    async with drive(proxy.url, org.qa, "empty", also=[org.url], agent="front-desk") as driver:
        writes = {"6": ("switch", "add", "edit", "remove", "try"), "7": ("add", "remove")}
        for place, actions in writes.items():
            await driver.follow(place)
            assert all("lacks the evals" in driver.app.screen.why_not(action) for action in actions)
        proxy.go_offline()
        await wander_everywhere(driver, 4)
    async with drive(proxy.url, None, "welcome") as driver:
        await driver.wander(10)
        await driver.reach("l", "Form")
        await driver.wander(10)


async def test_keys_and_clicks_that_outrun_the_screen(org):
    async with drive(org.url, org.admin, "no dice") as driver:
        with driver.app.batch_update():
            driver.press("2")
            driver.point(CLICK, 100, 20)
            await driver.settle()
        driver.press("ctrl+p", *"no such thing", "enter", "ctrl+u", *"go to jud", "enter", "?")
        await driver.paint()
        assert [type(screen).__name__ for screen in driver.app.screen_stack] == [
            "JudgesScreen",
            "HelpDialog",
        ]

        answers = []
        driver.resize((1, 1))
        await driver.until(lambda: driver.where == "TooSmall")
        late = Dialog("Sure?", answers=[Answer("y", "Yes", lambda: answers.append("y"))])
        await driver.app.push_screen(late)
        await driver.until(lambda: driver.where == "TooSmall")
        await driver.follow("y")
        driver.resize(ROOMY)
        await driver.until(lambda: driver.app.screen is late)
        assert not answers


def test_the_fence_keeps_out_every_other_address(proxy, gateway):
    ours, unlisted = (
        ("127.0.0.1", int(server.url.rpartition(":")[2])) for server in (gateway, proxy)
    )
    with fenced(gateway.url), socket.socket() as direct:
        socket.create_connection(ours).close()
        for dial in (socket.create_connection, direct.connect):
            with pytest.raises(OSError, match="not an address of this run"):
                dial(unlisted)


async def test_two_sizes_that_queue_up_do_not_take_turns_for_ever():
    session = offline_session(made_case(1))
    async with run_app(LaunchOptions(session), size=ROOMY) as user:
        app, layouts = user.app, []
        await user.press("?")

        def count(_):
            layouts.append(app.size)
            if len(layouts) > 50:
                app.screen.disable_messages(events.Resize)
                app.screen_stack[0].disable_messages(events.Resize)

        with app.batch_update():  # as for a moment after any change of screen
            for screen in app.screen_stack:
                screen.screen_layout_refresh_signal.subscribe(app, count, immediate=True)
            for size in ((70, 20), (90, 22)):
                app.post_message(events.Resize.from_dimensions(size, None))
                app.call_later(app._check_resize)
                app.call_later(lambda: [screen.call_later(len, ()) for screen in app.screen_stack])
            await user.until(lambda: app.screen.outer_size == (90, 22) or len(layouts) > 50)
        await user.pilot.pause()
        assert len(layouts) < 50
