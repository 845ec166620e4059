"""No golden is passed over in silence."""

import json
from pathlib import Path

import pytest

from pinecall_tui.core.files import write_text

GOLDEN = json.dumps({"turns": [{"say": "Hello"}], "expect": {"says": ["Hi"]}})


@pytest.fixture(autouse=True)
def two_agents(isolated):
    for agent in ("billing", "desk"):
        write_text(Path("agents", agent, "agent.py"), "")
    write_text(Path("agents/desk/test/goldens/top.json"), GOLDEN)


def listed(cli, *words):
    goldens = cli("test", "--list", "--json", *words).json["goldens"]
    return {golden["name"]: golden["agent"] for golden in goldens}


@pytest.mark.parametrize(
    ("path", "agent"),
    [
        ("agents/desk/test/goldens/booking/late/new.json", "desk"),
        ("agents/desk/test/goldens/memory.json", "desk"),
        ("test/goldens/billing/new.json", "billing"),
        ("test/runs-elsewhere/goldens/new.json", "runs-elsewhere"),
    ],
)
def test_a_golden_is_played_for_the_agent_that_its_folder_names(cli, path, agent):
    write_text(Path(path), GOLDEN)
    assert listed(cli) == {"top": "desk", Path(path).stem: agent}
    assert listed(cli, Path(path).parent)[Path(path).stem] == agent


@pytest.mark.parametrize(
    "path",
    [
        "test/goldens/new.json",
        "test/goldens/biling/new.json",
        "tests/desk/goldens/new.json",
        "goldens/new.json",
        "agents/desk/goldens/new.json",
        "agents/desk/test/new.json",
        "agents/desk/test/golden/new.json",
        "agents/desk/test/goldens/new.jsonc",
        "agents/desk/test/goldens/new.json.txt",
        "agents/desk/test/goldens/.new.json",
        "agents/desk/test/goldens/booking/new",
        "agents/desk/test/goldens/new.jsn",
    ],
)
def test_a_golden_that_cannot_be_placed_is_an_error(cli, path):
    write_text(Path(path), GOLDEN)
    for words in ([], ["--list"], ["--list", "."]):
        refused = cli("test", *words)
        assert (refused.code, f"{path} looks like a golden" in refused.err) == (2, True)
    assert list(listed(cli, path, "--agent", "billing").values()) == ["billing"]
    assert listed(cli, "top") == {"top": "desk"}


def test_a_subfolder_named_vendor_is_played_like_any_other(cli):
    write_text(Path("agents/desk/test/goldens/vendor/new.json"), GOLDEN)
    assert listed(cli)["new"] == "desk"


def test_a_misnamed_spec_in_a_folder_of_specs_is_an_error(cli):
    for name in ("a.spec.yaml", "a.spec.yaml.1", "b.spec.yaml.off", ".c.spec.yaml", "d.yaml"):
        write_text(Path("specs", name), "agent: desk\nworkflow: Greet.\n")
    refused = cli("test", "--list", "specs")
    assert (refused.code, (refused.out + refused.err).count("looks like a spec")) == (2, 2)


def test_other_files_of_the_tests_are_left_alone(cli):
    for path in ("candidates/a.json", "slow/a.json", "goldens/a.json.off", "goldens/.old/a.json"):
        write_text(Path("agents/desk/test", path), GOLDEN)
    write_text(Path("agents/desk/test/fixture.json"), '{"turns": 3}')
    Path("agents/desk/test/goldens/loop").symlink_to(".")
    assert listed(cli) == {"top": "desk"}
