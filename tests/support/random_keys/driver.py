"""A seeded user who does anything, with events posted straight to the app."""

import asyncio
import random
import time
from collections import Counter

from textual import events

from pinecall_tui.models.targets import CallTarget
from pinecall_tui.screens.frame.screen import is_typing
from tests.support.pilot import key_event

HANG_S = 60
ROOMY = (110, 24)
# In a route, in place of a key: by keys, that screen opens only once a spec has been played.
OPEN_A_CALL = "call"
SIZES = [(60, 16), (61, 17), (80, 24), (109, 30), (110, 16), (130, 36), (200, 50), (60, 50)]
TINY_SIZES = [(1, 1), (2, 40), (7, 3), (12, 30), (59, 24), (120, 1), (120, 5), (80, 15)]
LOOSE_KEYS = [
    *"abcdefghijklmnopqrstuvwxyzADGJKLNOPRSUWY0123456789 /*@[]?+-:\"'\\é漢",
    *("enter", "escape", "tab", "shift+tab", "backspace", "delete", "up", "down", "left", "right"),
    *("home", "end", "pageup", "pagedown", "ctrl+a", "ctrl+u", "ctrl+v", "ctrl+w", "f1"),
]
WORDS = [
    *("a", "zebra", "much", "grounded", "front-desk", "true", "en", "+15550100", "0", "1", "7"),
    *("0.5", "-1", "1e999", "nan", "²", "٣", "9" * 30, "judge:", "agent:billing", "status:x"),
    *(
        "channel:web",
        "persona:p",
        '"',
        "[",
        "[/]",
        "[b]x",
        "{",
        "{}",
        "null",
        "*",
        "%",
        "\\",
        "a b",
    ),
    *(" ", ".", "..", "a/b", "a,b", "?", "#", ":", "漢字", "🙂", "e\u0301", "مرحبا"),
]
PASTES = [*WORDS, "", "two\nlines\r\n", "\x1b[2J\x07\x00", "\t", "long " * 400, "x" * 3000]
# Each of these leaves the screen, so it is pressed less.
_LEAVING = ("go.", "app.", "dialog.")
_DEEPEST = 40
_STEPS_A_FRAME = (1, 3, 10, 20)
_PATIENCE_S = 10
CLICK = (events.MouseMove, events.MouseDown, events.MouseUp)


class Hang(Exception):
    pass


class Driver:
    """`steps` is what it did, `seen` where it did it, and `pressed` the ids of the keys."""

    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)
        self.steps, self.seen, self.pressed = [], Counter(), Counter()
        # With None, going home leaves the window as it is.
        self.home_size = ROOMY

    @property
    def where(self):
        return type(self.app.screen).__name__

    async def wander(self, steps):
        """A few steps to a frame, as on a slow terminal: painting is most of the cost."""
        while steps > 0:
            with self.app.batch_update():
                for _ in range(taken := min(self.random.choice(_STEPS_A_FRAME), steps)):
                    self.seen[self.where] += 1
                    self._any_move()()
                    await self.settle()
            steps -= taken
            await self.paint()

    def _any_move(self):
        moves = {
            self._press_bound: 58,
            self._press_any: 6,
            self._burst: 9,
            self._write: 40 * is_typing(self.app.screen),
            self._paste: 2,
            self._click: 10,
            self._scroll: 3,
            self._resize: 300 if self.where == "TooSmall" else 4,
        }
        return self.random.choices(list(moves), moves.values())[0]

    async def follow(self, keys):
        """Each key after the one before it has opened a screen, or ended what it started."""
        with self.app.batch_update():
            for key in keys:
                await self._take_and_wait(key)
        await self.paint()

    async def _take_and_wait(self, key):
        tasks = self.app.context.tasks if self.app.context else []
        earlier, screen, began = set(tasks), self.app.screen, time.monotonic()
        self._open_a_call() if key == OPEN_A_CALL else self.press(key)
        await self.settle()
        await self.until(
            lambda: (
                earlier.issuperset(tasks)
                or self.app.screen is not screen
                or time.monotonic() - began > _PATIENCE_S
            )
        )
        await self.settle()

    def _open_a_call(self):
        context = self.app.context
        if case := context.screen("cases").cursor.seen:
            self._note(OPEN_A_CALL)
            self.app.call_later(context.open, CallTarget(case.source_call, case.source_env))

    async def reach(self, keys, screen):
        """The keys again and again, until what they need has been read from the gateway."""
        deadline = time.monotonic() + HANG_S
        while True:
            await self.go_home()
            await self.follow(keys)
            if self.where == screen:
                return
            if time.monotonic() > deadline:
                raise Hang(f"{keys} lead to {self.where}, and not to {screen}")

    async def squeeze(self):
        """Down to one cell and back."""
        for size in ((1, 1), ROOMY):
            self.resize(size)
            await self.paint()

    async def go_home(self):
        if self.home_size not in (None, self.app.size):
            self.resize(self.home_size)
            await self.paint()
        for _ in range(_DEEPEST):
            # Out of a field or a pane, then out of a search.
            self.press("escape", "escape")
            await self.settle()
            if len(self.app.screen_stack) == 1 or self.where == "Welcome":
                return
        raise Hang(f"escape does not leave {self.where}")

    def press(self, *keys):
        self._note("press", *keys)
        for key in keys:
            self.app.post_message(key_event(key))

    def resize(self, size):
        self._note("resize", size)
        self.app._driver._size = size
        self.app.post_message(events.Resize.from_dimensions(size, None))

    async def settle(self):
        """Until the app, then the screen in view, have taken all that was posted."""
        for pump in (lambda: self.app, lambda: self.app.screen):
            await self._await_turn(pump(), pump().call_later)

    async def paint(self):
        await self.settle()
        await self.until(lambda: self.app.screen.outer_size == self.app.size)
        await self._await_turn(self.app.screen, self.app.screen.call_after_refresh)
        await self.settle()

    async def until(self, condition):
        deadline, pause = time.monotonic() + HANG_S, 0.0002
        while True:
            if self.app.crash:
                raise self.app.crash
            if condition():
                return
            if time.monotonic() > deadline:
                raise Hang(f"{self.where} did not answer in {HANG_S} seconds")
            await asyncio.sleep(pause := min(pause * 2, 0.02))

    async def _await_turn(self, pump, call):
        done = asyncio.Event()
        call(done.set)
        await self.until(lambda: done.is_set() or pump not in (self.app, self.app.screen))

    def _note(self, verb, *details):
        self.steps.append(
            f"{self.where}: {verb} {' '.join(repr(detail)[:40] for detail in details)}"
        )

    def _bound_key(self):
        screen = self.app.screen
        weights = {answer.key: 4.0 for answer in getattr(screen, "answers", ())}
        active = {key: bound.binding for key, bound in screen.active_bindings.items()}
        for key, binding in active.items():
            is_own = binding.id and not binding.id.startswith(_LEAVING)
            weights.setdefault(key, 1 if is_own else 0.2)
        weights |= {"escape": 0.6, "tab": 0.7, "enter": 4 if is_typing(screen) else 2}
        weights |= dict.fromkeys({"right_square_bracket", "slash"} & set(active), 1)
        key = self.random.choices(list(weights := dict(sorted(weights.items()))), weights.values())[
            0
        ]
        if key in active:
            self.pressed[active[key].id] += 1
        return key

    def _press_bound(self):
        self.press(self._bound_key())

    def _press_any(self):
        self.press(self.random.choice(LOOSE_KEYS))

    def _burst(self):
        """Typed ahead: most of it lands on whatever the first keys open."""
        usual = ("enter", "escape", "y", "tab", "down", *"123456789")
        picks = (self._bound_key, lambda: self.random.choice((*usual * 4, *LOOSE_KEYS)))
        self.press(*(self.random.choice(picks)() for _ in range(self.random.randint(2, 7))))
        if self.random.random() < 0.3:
            self.random.choice((self._click, self._resize, self._scroll))()

    def _write(self):
        self.press(*["ctrl+u"] * self.random.randint(0, 1), *self.random.choice(WORDS))

    def _paste(self):
        self._note("paste", text := self.random.choice(PASTES))
        self.app.post_message(events.Paste(text))

    def _click(self):
        self._point(CLICK * self.random.choice((1, 1, 2)))

    def _scroll(self):
        wheel = self.random.choice((events.MouseScrollDown, events.MouseScrollUp))
        self._point([wheel] * self.random.randint(1, 4))

    def _point(self, kinds):
        """At a widget rather than at a cell, or bars and buttons would seldom be hit."""
        regions = [widget.region for widget in self.app.screen._compositor.visible_widgets]
        area = self.random.choice(
            [region for region in regions if region.area] or [self.app.size.region]
        )
        x = area.x + self.random.randrange(max(area.width, 1))
        self.point(kinds, x, area.y + min(int(self.random.expovariate(0.3)), area.height - 1))

    def point(self, kinds, x, y):
        self._note(f"{kinds[-1].__name__} x{kinds.count(kinds[-1])}", (x, y))
        for kind in kinds:
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))

    def _resize(self):
        self.resize(self.random.choice(self.random.choice((SIZES, SIZES, TINY_SIZES))))
