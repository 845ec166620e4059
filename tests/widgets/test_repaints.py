"""Our shortcuts through Textual give what Textual would."""

import pytest
from textual.widget import Widget

from pinecall_tui.views.lines import line
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.textual_patches import PatchedApp, ResizeSafeScreen, binding_of


class PageScreen(ResizeSafeScreen):
    resumes = 0

    def compose(self):
        yield Page([line((f"row {at} 予約", "muted")) for at in range(30)])

    def on_screen_resume(self):
        self.resumes += 1

    def on_mount(self):
        self.query_one(Page).focus()


class PagesApp(PatchedApp):
    MODES = {"first": PageScreen, "second": PageScreen}
    DEFAULT_MODE = "first"

    async def route_key(self, key):
        return False


@pytest.mark.parametrize("no_color", [False, True])
async def test_a_pane_paints_the_rows_that_textual_would(no_color, monkeypatch):
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    async with PagesApp().run_test(size=(30, 8)) as pilot:
        page = pilot.app.screen.query_one(Page)
        await pilot.press("j")
        ours = page.render_lines(page.outer_size.region)
        page.refresh()
        assert ours == Widget.render_lines(page, page.outer_size.region)
        assert "row 1 予約" in ours[1].text


async def test_a_key_finds_the_binding_that_textual_would():
    async with PagesApp().run_test() as pilot:
        screen = pilot.app.screen
        active = screen.active_bindings
        assert "j" in active and binding_of(screen, "F") is None
        assert {key: binding_of(screen, key) for key in active} == active


async def test_a_screen_is_resumed_once_at_each_opening():
    async with PagesApp().run_test() as pilot:
        resumes = []
        for mode in ("second", "first", "second"):
            await pilot.app.switch_mode(mode)
            await pilot.pause()
            resumes.append(pilot.app.screen.resumes)
        assert resumes == [1, 2, 2]
