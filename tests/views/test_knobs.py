"""Each knob's value in effect, and where it comes from."""

import pytest

from pinecall_tui.models.settings.pipeline import Models
from pinecall_tui.models.settings.versions import Settings
from pinecall_tui.views.knobs import Knobs


def knobs_of(team, fixed=()):
    row = {"version": 1, "author": "", "set_at": 0, "config": team}
    catalogue = {"defaults": {"llm": "big"}, "runs": {"llm/big": "b1", "llm/small": "s1"}}
    running = {"sandbox": {"vendor": "small"}, "production": {"vendor": "big", "model": "b0"}}
    models = {env: Models.from_wire(catalogue | {"decides": llm}) for env, llm in running.items()}
    return Knobs(Settings.from_wire({"team": row, "fixed": fixed}, {}), models)


@pytest.mark.parametrize(
    ("team", "fixed", "source", "yours", "production"),
    [
        ({}, (), "default", "big/b1", "big/b1"),
        ({"llm": "small"}, (), "team", "↳ small/s1", "big/b1"),
        ({"llm": "small/s2"}, (), "team", "↳ small/s2", "big/b1"),
        ({"llm": "big/b2"}, ["llm"], "code", "small/s1", "big/b0"),
    ],
)
def test_the_model_in_use(team, fixed, source, yours, production):
    knobs = knobs_of(team, fixed)
    assert knobs.source("yours", "llm") == source
    assert [knobs.cell(corner, "llm")[0] for corner in ("yours", "production")] == [
        yours,
        production,
    ]
