"""A page whose chart takes the room that its text leaves."""

from collections.abc import Sequence

from pinecall_tui.views.chart import LEAST_HEIGHT, Chart, chart_lines
from pinecall_tui.views.lines import Line, paragraphs
from pinecall_tui.widgets.page import Page, rows_of

_GOOD_HEIGHT = 12


def show_with_chart(
    page: Page,
    subject: object,
    above: Sequence[Line],
    chart: Chart | None,
    *below: Sequence[Line],
) -> None:
    """With little room, the last blocks below the chart are reached by scrolling."""
    width = max(page.inner_width - 2, 20)
    for kept in reversed(range(len(below) + 1)):
        room = page.inner_height - len(rows_of(paragraphs(above, *below[:kept]), width)) - 1
        if room >= _GOOD_HEIGHT:
            break
    if chart is None:
        page.show(paragraphs(above, *below), subject)
    elif room > LEAST_HEIGHT:
        page.show(paragraphs(above, chart_lines(chart, width, room), *below), subject)
    else:  # the blank row goes to the chart
        page.show(paragraphs([*above, *chart_lines(chart, width, room + 1)], *below), subject)
