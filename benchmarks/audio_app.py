"""For `benchmarks.audio`: our list and page, and a live room heard meanwhile."""

import json
import os
import sys
import threading
import time
from pathlib import Path

from textual.app import App
from textual.containers import Horizontal

from pinecall_tui.audio.child_process import SoundProcess, report_on
from pinecall_tui.audio.live import LiveSound
from pinecall_tui.models.calls.seat import Seat
from pinecall_tui.views.calls.meters import meter_spans
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.bar import Bar, Item
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.paint import THEMES
from pinecall_tui.widgets.rows import RowList
from tests.support.namespace import is_inside

WORDS = "I would like to move my appointment to the afternoon, if the doctor has a free hour. "


def memory_mib(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


class ScrollingApp(App):
    CSS = "Horizontal { height: 1fr; } RowList, Page { width: 1fr; height: 100%; }"
    BINDINGS = [("r", "record"), ("q", "report")]

    def __init__(self, sound, report):
        super().__init__()
        self.sound, self.report = sound, report
        self.painted = 0
        self.rows, self.page, self.meters = RowList(self.show_page), Page(), Bar()
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = "pinecall-dark"

    def compose(self):
        yield Horizontal(self.rows, self.page)
        yield self.meters

    def on_mount(self):
        self.rows.show(50_000, self.paint_row)
        self.rows.focus()
        self.set_interval(0.1, self.show_meters)

    def paint_row(self, index, width):
        self.painted += 1
        return [(f"{index:>6} ", "muted"), (WORDS[: width - 7], "plain")]

    def show_page(self):
        """A new call for each row, as in the inbox; a long one where the page is scrolled."""
        at = self.rows.cursor
        turns = range(2_500 if at % 99 == 0 else 30)
        gutter = [("caller ", "caller")]
        self.page.show([line(f"{at}.{turn} {WORDS}", gutter=gutter) for turn in turns], at)

    def show_meters(self):
        levels = self.sound.levels()
        state = self.sound.problem or (
            "hearing " if "gaps" in self.metrics() and min(levels) else ""
        )
        self.meters.show([Item(((state, "plain"), *meter_spans(levels, 100, 48)))])

    def metrics(self):
        return self.sound.report if isinstance(self.sound, SoundProcess) else report_on(self.sound)

    def action_record(self):
        self.first, self.painted, self.samples = self.metrics(), 0, []
        self.first_mib = memory_mib(self.first["pid"])

        def sample():
            while True:
                now = self.metrics()
                self.samples.append((now["waited_s"] * 1000, now["held_s"] * 1000))
                time.sleep(0.047)

        threading.Thread(target=sample, daemon=True).start()

    def action_report(self):
        waits_ms, held_ms = zip(*self.samples, strict=True)
        last = self.metrics()
        found = {
            "waits_ms": waits_ms,
            "held_ms": held_ms,
            "latency_ms": last["latency_s"] * 1000,
            **{name: last[name] - self.first[name] for name in ("gaps", "underruns")},
            "memory_mib": (self.first_mib, memory_mib(last["pid"])),
            "painted": self.painted,
        }
        self.report.write_text(json.dumps(found))
        self.exit()


if __name__ == "__main__":
    assert is_inside(), "run `python -m benchmarks.audio`"
    sys.setswitchinterval(0.001)  # as the app does
    granted = json.loads(sys.argv[1])
    sound = LiveSound() if "--in-process" in sys.argv else SoundProcess()
    sound.listen(Seat(granted["server_url"], granted["participant_token"]))
    ScrollingApp(sound, Path(sys.argv[2])).run()
    sound.close()
