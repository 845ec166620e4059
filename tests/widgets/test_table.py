from hypothesis import given
from hypothesis import strategies as st
from textual.app import App

from pinecall_tui.views.columns import Column, Layout, Sort
from pinecall_tui.views.lines import width_of
from pinecall_tui.widgets.table import Table

ROWS = [("pear", "green and soft", 3), ("apple", "red", None), ("fig", "purple", 12)]
COLUMNS = [
    Column("Name", lambda row: row[0], lambda row: row[0]),
    Column("Looks", lambda row: [(row[1], "plain"), (" ✓", "good")], grows_from=8),
    Column("N", lambda row: str(row[2] or ""), lambda row: row[2], is_number=True, drop_order=1),
]


def text_of(spans):
    return "".join(text for text, _ in spans)


def test_cells_line_up_under_their_headers():
    layout = Layout(COLUMNS, ROWS)
    assert text_of(layout.header(28, Sort("N", True))) == "NAME   LOOKS              N▼"
    assert text_of(layout.row(ROWS[0], 28)) == "pear   green and soft ✓   3"


def test_a_narrow_list_drops_a_column_before_it_squeezes_the_main_one():
    assert text_of(Layout(COLUMNS, ROWS).row(ROWS[0], 18)) == "pear   green and…"


@given(st.lists(st.tuples(st.text(max_size=9), st.text("ab 日", max_size=40)), min_size=1))
def test_every_row_is_as_wide_as_the_others(cells):
    rows = [(name, looks, 1) for name, looks in cells]
    layout = Layout(COLUMNS, rows)
    assert {width_of(text_of(layout.row(row, 60))) for row in rows} == {59}


async def test_sorting_keeps_the_cursor_on_its_row_and_empty_cells_last():
    table = Table()

    class Host(App):
        def compose(self):
            yield table

    def names():
        return [row[0] for row in table.rows]

    async with Host().run_test(size=(40, 8)) as pilot:
        table.show_rows(ROWS, COLUMNS, lambda row: row[0])
        await pilot.press(">")
        assert (names(), table.selected) == (["apple", "fig", "pear"], ROWS[0])
        await pilot.press(">", "<")
        assert names() == ["fig", "pear", "apple"]
        table.show_rows([("kiwi", "brown", 7), *ROWS], COLUMNS, lambda row: row[0])
        assert (names(), table.selected) == (["fig", "kiwi", "pear", "apple"], ROWS[0])
        await pilot.click(offset=(3, 1))
        assert table.sort == Sort("Name")
        await pilot.click(offset=(3, 2))
        assert table.selected == ROWS[1]
