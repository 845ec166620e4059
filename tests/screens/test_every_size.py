"""Every screen that a key opens, in a small, a usual and a large window."""

import unicodedata

from textual._compositor import Compositor

from pinecall_tui.screens.frame.help import help_dialog
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.views.lines import plain_text
from pinecall_tui.widgets.pane import Pane
from tests.support.pilot import draw_text
from tests.support.random_keys.scenes import ROUTES, drive, furnish, show_a_replay

SIZES = [(80, 24), (120, 36), (200, 55)]
# Frames, bars, charts and the names of keys.
DRAWING = ("BOX DRAWINGS", "BRAILLE", "RETURN SYMBOL")


def misplaced(screen):
    """What reaches past the window or its own container, and panes with no room for a row."""
    widgets = set(screen.walk_children())
    for widget in widgets:
        chain = [node for node in widget.ancestors_with_self if node in widgets]
        if not all(node.display for node in chain) or any(
            node.allow_vertical_scroll for node in chain[1:]
        ):
            continue
        region = widget.region
        is_inside = all(node.region.contains_region(region) for node in (screen, *chain[1:]))
        if region.area and not is_inside:
            yield f"{widget} is at {region}"
        elif isinstance(widget, Pane) and not (widget.inner_height and widget.inner_width > 8):
            yield f"{widget} is only {region.size}"


def unexplained_marks(screen):
    marks = {
        mark
        for mark in "".join(draw_text(screen))
        if unicodedata.category(mark) in ("So", "Sm")
        and not (mark.isascii() or "▀" <= mark <= "▟" or unicodedata.name(mark).startswith(DRAWING))
    }
    return marks - set(plain_text(help_dialog(screen).page.lines))


async def faults_of(driver):
    found, screen = [], driver.app.screen
    for size in SIZES if driver.app.size == SIZES[0] else reversed(SIZES):
        if driver.app.size != size:
            driver.resize(size)
        await driver.paint()
        found += [f"{driver.where} at {size}: {fault}" for fault in misplaced(screen)]
    if isinstance(screen, Frame) and (marks := unexplained_marks(screen)):
        found.append(f"{driver.where} has no legend for {' '.join(sorted(marks))}")
    return found


async def test_no_pane_reaches_past_the_window_and_every_mark_has_a_legend(
    org, project, monkeypatch
):
    # The layout is what counts, and painting would take most of the time.
    monkeypatch.setattr(Compositor, "render_update", lambda *args, **options: None)
    furnish(org)
    faults = []
    async with drive(org.url, org.admin, "sizes", agent="front-desk") as driver:
        await driver.until(driver.app.context.inbox.waiting_by_group)
        driver.home_size = None
        for route, screen in ROUTES.items():
            await driver.reach(route.split(), screen)
            faults += [f"{route}: {fault}" for fault in await faults_of(driver)]
        await show_a_replay(driver)
        faults += [f"a replay: {fault}" for fault in await faults_of(driver)]
    assert not faults, "\n".join(faults)
