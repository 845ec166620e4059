from textual.app import App

from pinecall_tui.widgets.matrix import Grid, Matrix
from tests.support.pilot import User


async def test_200_cells_keep_their_headers_and_only_those_in_view_are_drawn():
    drawn, opened = set(), []
    matrix = Matrix(lambda: None, lambda: opened.append((matrix.row, matrix.column)))

    def cell(row, column):
        drawn.add((row, column))
        return (f"r{row}c{column}", "plain")

    class OnlyMatrix(App):
        crash = None

        def compose(self):
            yield matrix

    goldens, models = [f"golden-{at}" for at in range(25)], [f"model-{at}" for at in range(8)]
    app = OnlyMatrix()
    async with app.run_test(size=(80, 12)) as pilot:
        user = User(app, pilot)
        matrix.show(Grid(goldens, models, cell, [("held", [f"{at}%" for at in range(8)])]), (0, 0))
        await user.sees("model-0 model-1 model-2", "golden-0 ▌r0c0 r0c1 r0c2")
        assert drawn == {(row, column) for row in range(7) for column in range(3)}

        await user.press("G", *"l" * 9)
        assert user.rows[1].split()[-4:-1] == ["model-5", "model-6", "model-7"]
        await user.sees("5 more", "golden-24 r24c5 r24c6 ▌r24c7", "held 5% 6% 7%")
        assert "golden-17" not in user.words

        await user.click("r20c5")
        await user.click("model-6")
        await user.press("enter")
        assert opened == [(20, 5)]

        # A pane that has grown is painted once before it hears of its new size.
        matrix.top = 24
        painted = [matrix.render_line(y).text for y in range(12)]
        assert ["golden-" in row for row in painted[2:5]] == [True, False, False]
