"""The app under Textual's pilot, read as a user reads it: by the words on the screen."""

import asyncio
import re
import time
from contextlib import asynccontextmanager, closing
from itertools import zip_longest

from textual import events
from textual._wait import wait_for_idle
from textual.keys import _character_to_key, key_to_character

from pinecall_tui.actions.session import Session
from pinecall_tui.app import HarnessApp
from pinecall_tui.core.config import Config
from pinecall_tui.core.credentials import Credentials
from pinecall_tui.core.keys import use_keys
from pinecall_tui.screens.frame.launch_options import LaunchOptions

# What differs from run to run, in ids, names and the org's slug.
RANDOM = re.compile(r"(?<=[-_])[0-9a-f]{6,}(?![a-z])|(?<=_)[0-9a-f]+(?=…)")
IDLE_WITHIN_S = 0.5  # while sound plays or a sync runs, the process is never idle


def key_event(key):
    if len(key) == 1:
        return events.Key(_character_to_key(key), key)
    return events.Key(key, key_to_character(key))


def draw_text(screen):
    """The text of `render_strips`, which also joins and measures each row's styled segments."""
    compositor = screen._compositor
    rows = compositor._render_chops(compositor.size.region, lambda _: True)
    return ["".join(strip.text for strip in row.values() if strip is not None) for row in rows]


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        # Drawing the whole screen costs more than most keys do, and starves the app's threads. So
        # a wait looks at one drawing until the app has painted again.
        self._is_looking, self._drawn = False, None
        app.post_display_hook = self._forget_drawing

    def _forget_drawing(self):
        self._drawn = None

    @property
    def context(self):
        return self.app.context

    @property
    def rows(self):
        if not (self._is_looking and self._drawn):
            self._drawn = draw_text(self.app.screen)
        return list(self._drawn)

    @property
    def screen(self):
        return "\n".join(row.rstrip() for row in self.rows)

    @property
    def words(self):
        """The screen without its frames and line breaks, then each notice in one piece."""
        notices = [notice.message for notice in self.app._notifications]
        return " ".join([*re.sub("[│┃─╭╮╰╯]", " ", self.screen).split(), *notices])

    @property
    def words_by_pane(self):
        """Panes side by side are read one after the other, so a phrase may wrap in its own."""
        panes = zip_longest(*(re.split("[│┃╮╯][│╭╰]", row) for row in self.rows), fillvalue="")
        return " ".join(re.sub("[│┃─╭╮╰╯]", " ", " ".join(map(" ".join, panes))).split())

    @property
    def suggested(self):
        """The words on the one button that stands out."""
        [button] = self.app.screen.query("KeyButton.-suggested")
        return button.content.plain

    @property
    def cursor_row(self):
        return next((row for row in self.rows if "▌" in row[:3]), "").split("│")[1:2][0]

    def still(self):
        """The screen for a snapshot."""
        return RANDOM.sub(lambda found: "0" * len(found[0]), self.screen)

    async def press(self, *keys):
        """As `pilot.press`, with one wait for the process to go idle after each key, not two."""
        for key in keys:
            self.app.post_message(key_event(key))
            await wait_for_idle(0, IDLE_WITHIN_S)
        await self.pilot.pause(0)

    def burst(self, *keys):
        """All at once, as a slow link delivers them."""
        for key in keys:
            name = {"/": "slash", " ": "space"}.get(key, key)
            self.app.post_message(events.Key(name, key if len(key) == 1 else None))

    def paste(self, text):
        self.app.post_message(events.Paste(text))

    async def type(self, text):
        for character in text[:-1]:
            self.app.post_message(key_event(character))
            await self.pilot.pause(0)
        await self.press(*text[-1:])

    async def click(self, words):
        await self.until(lambda: words in self.screen)
        y, row = next((y, row) for y, row in enumerate(self.rows) if words in row)
        await self.pilot.click(offset=(row.index(words) + 1, y))

    async def until(self, condition, seconds=20):
        deadline = time.monotonic() + seconds
        self._forget_drawing()
        while not (found := self._look(condition)):
            assert self.app.crash is None
            assert time.monotonic() < deadline, f"still waiting, with the screen at:\n{self.screen}"
            await asyncio.sleep(0.03)
        return found

    def _look(self, condition):
        self._is_looking = True
        try:
            return condition()
        finally:
            self._is_looking = False

    async def sees(self, *phrases, seconds=20):
        def has_all():
            words = self.words
            return all(phrase in words or phrase in self.words_by_pane for phrase in phrases)

        await self.until(has_all, seconds)

    async def sees_no(self, phrase):
        await self.until(lambda: phrase not in self.words)

    async def has_sent_everything(self):
        await self.until(
            lambda: not any(decision.is_unsent for decision in self.context.inbox.decisions)
        )


@asynccontextmanager
async def run_app(options, config=None, size=(130, 36)):
    app = HarnessApp(options, config or Config())
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            yield User(app, pilot)
    finally:
        use_keys({})
        if app.context:
            app.context.stop()


@asynccontextmanager
async def open_app(
    org, *, key=None, url=None, size=(130, 36), config=None, ready="● live", **options
):
    """`config` has the file's keys; decisions wait for no undo unless it says so."""
    config = Config(**{"undo_seconds": 0, **(config or {})})
    credentials = Credentials(url or org.url, key or org.admin, "the test")
    session = Session(
        credentials,
        config,
        options.get("env", "sandbox"),
        options.get("agent"),
        options.pop("project", None),
    )
    with closing(session):
        async with run_app(LaunchOptions(session, **options), config, size) as user:
            await user.sees(ready)
            yield user
