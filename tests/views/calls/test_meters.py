from pinecall_tui.views.calls.meters import meter_spans


def text_of(*values):
    return "".join(text for text, _ in meter_spans(*values))


def test_meters_show_each_side_and_the_volume():
    assert text_of((0.5, 1.0), 80, 36) == "caller ━━━━┄┄┄┄ agent ━━━━━━━━   80%"
    assert text_of((0.0, 0.5), 0, 15) == "┄┄┄┄ ━━┄┄ muted"


def test_meters_fit_any_width_and_do_not_jitter():
    for width in range(90):
        assert len(text_of((1, 1), 100, width)) == len(text_of((0, 0.3), 0, width)) <= width
