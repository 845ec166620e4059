from pinecall_tui.views.chart import Chart, chart_lines


def drawn(values, **more):
    chart = Chart(values, ("a", "z"), "{:.0%}".format, **more)
    return ["".join(words for words, _ in row.gutter).rstrip() for row in chart_lines(chart, 10, 4)]


def test_a_small_fall_shows_against_its_line():
    assert drawn([1.0, 0.97, None, 0.82], limit=0.9) == [
        "100% ┤▀▄",
        " 90% ┤┄┄┄┄",
        "     │",
        " 80% ┤  ·▀",
        "      a  z",
    ]


def test_any_values_have_a_scale():
    for values in ([], [None], [0.0], [1.0], [0.5, 0.5], [1e-9], [1e30, 2e30]):
        for limit in (None, -1.0, 0.0, 1.0):
            assert len(drawn(values, limit=limit)) == 5
