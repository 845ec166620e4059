"""The first opening of each main screen in a run of the app, with its data cached."""

import time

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

    def open_each(rest_s):
        metrics = {}
        with launch([COMMAND, "--agent", "front-desk"], [lines.GROUNDED], inbox.environment) as (
            app,
            _,
        ):
            connect(app)
            for screen in OTHER_SCREENS:
                row = Row(f"First opening of {screen.title}", "launch", TARGET)
                metrics[row] = time_opening(app, screen)
                app.drain(rest_s, 3 * rest_s)
            return metrics | {Row("Memory, with every screen opened", "memory"): app.peak_mib()}

    open_each(rest_s=1.5)  # Each screen has sync fill its part of the cache.
    bench.beside_floor(lambda: open_each(rest_s=0.5))
