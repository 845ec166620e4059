"""The first opening of each main screen in a run of the app, with its data cached."""

import time
from contextlib import contextmanager

from benchmarks.bench import COMMAND, SMALL, Row, connect, launch
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from tests.support import lines

TARGET = 0.3
OTHER_SCREENS = [screen for screen in MAIN_SCREENS if screen.name != "cases"]
# Its last row: a frame is written from the top.
FOOTER = "? help"


def time_opening(app, screen):
    """Milliseconds from the digit until a whole frame of that screen is painted."""
    app.output, app.started = b"", time.perf_counter()
    app.type(screen.key)
    title = f"[{screen.key} {screen.title}]"
    app.wait_for(title)
    while FOOTER not in app.text().partition(title)[2]:
        if not app.read(10):
            raise TimeoutError(f"{screen.title} was painted only in part.")
    return (time.perf_counter() - app.started) * 1000


def measure_openings(bench):
    inbox = bench.inbox(SMALL)
    inbox.date_whole_list(time.time())

    @contextmanager
    def connected():
        command = [COMMAND, "--agent", "front-desk"]
        with launch(command, [lines.GROUNDED], inbox.environment) as (app, _):
            connect(app)
            yield app

    def open_alone(screen):
        """In an app of its own, since screens share much of what they import."""
        with connected() as app:
            return time_opening(app, screen)

    def open_all():
        with connected() as app:
            for screen in OTHER_SCREENS:
                time_opening(app, screen)
                app.drain(1.5, 4.5)
            return app.peak_mib()

    open_all()  # Each screen has sync fill its part of the cache.
    bench.beside_floor(
        lambda: {
            Row(f"First opening of {screen.title}", "launch", TARGET): open_alone(screen)
            for screen in OTHER_SCREENS
        }
    )
    bench.beside_floor(lambda: {Row("Memory, with every screen opened", "memory"): open_all()})
