"""`agent`: reading, changing and pushing settings, without losing anyone's words."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from pinecall_tui.actions.settings.knowledge_draft import Draft
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.project.settings_file import read_settings_file

SETTINGS = "/v1/agents/front-desk/settings"


@pytest.fixture
def agent(org, cli):
    return lambda *argv, **who: cli("agent", *argv, "--agent", "front-desk", **who)


def config_of(org, corner):
    return org.api()("GET", SETTINGS)[corner]["config"]


def colleague_saves(org, env="sandbox", **knobs):
    api = org.api(org.lead, env)
    api("PUT", SETTINGS, {"config": api("GET", SETTINGS)["team"]["config"] | knobs, "team": True})


def test_set_clear_diff_rollback_and_history(org, agent):
    team = config_of(org, "team")
    assert agent("pull").code == 1
    done = agent("set", "--greeting", "Hola", "--remember", "pets", "--note", "warmer")
    assert "+ Hola" in done.out and "Saved as v1 of your corner" in done.out
    first = {"greeting": {"say": "Hola"}, "memory": team["memory"] | {"remember": ["pets"]}}
    assert config_of(org, "yours") == first
    assert agent("set", "--greeting", "Hola").code == 2
    answer = agent("set", "--max-duration", "5", "--record", "off", "--json").json["answer"]
    assert answer["yours"]["config"] == first | {"max_duration_s": 300, "record": False}

    assert agent("clear").code == 2
    assert agent("clear", "greeting", "--max-duration").code == 0
    assert config_of(org, "yours").keys() == {"memory", "record"}
    assert "follows the team's" in agent("clear", "greeting").err
    assert agent("diff", "--against", "team", "--json").json["diff"]["changed"] == [
        "memory",
        "record",
    ]
    assert agent("diff", "1", "yours:2", "--json").json["diff"]["changed"] == [
        "max_duration_s",
        "record",
    ]
    assert "lists no v9" in agent("rollback", "9").err
    assert agent("clear", "--all").code == 0
    assert agent("rollback", "1").code == 0
    assert config_of(org, "yours") == first
    history = agent("history", "--json").json["history"]
    assert history == org.api()("GET", f"{SETTINGS}/history")
    assert [row["note"] for row in history["rows"]] == ["rollback to v1", *[None] * 3, "warmer"]


def test_settings_read_the_same_offline(cli, agent):
    agent("set", "--greeting", "Hola")
    history = agent("history", "--json").json["history"]
    cli("sync")
    assert "not cached" in agent("--offline").err
    shown = agent()
    assert "≠ greeting" in shown.out and "↳" in shown.out
    assert agent("--offline").out == shown.out
    assert agent("history", "--offline", "--json").json["history"] == history


def test_show_reads_production_and_refuses_a_key_without_access(org, agent):
    production = org.api(env="production")("GET", SETTINGS)
    assert agent("--prod", "--json").json["answer"] == production
    assert "does not open" in agent(key=org.qa).err


def test_push_keeps_other_knobs_and_a_colleagues_change(org, agent):
    team = config_of(org, "team")
    agent("set", "--greeting", "Hola")
    assert "+ Hola" in agent("push", "--team").out
    assert config_of(org, "team") == team | {"greeting": {"say": "Hola"}}

    Path("team.json").write_text(agent("pull", "--team").out)
    colleague_saves(org, greeting={"say": "Dana's"})
    stale = agent("push", "team.json", "--team")
    assert stale.code == 2 and "- Dana's" in stale.out and "changed greeting" in stale.err
    assert config_of(org, "team")["greeting"] == {"say": "Dana's"}


def test_push_to_production_asks_first_and_can_be_rolled_back(org, agent, monkeypatch):
    Path("bare.json").write_text(json.dumps({"knowledge": "Only this."}))
    assert "--yes" in agent("push", "bare.json", "--prod").err
    assert "no production access" in agent("push", "bare.json", "--prod", key=org.developer).err
    with monkeypatch.context() as patch:
        patch.setattr(
            output, "confirm", lambda *_: colleague_saves(org, "production", record=False)
        )
        assert "has moved since v1" in agent("push", "bare.json", "--prod").err
    assert config_of(org, "production")["record"] is False
    replaced = agent("push", "bare.json", "--prod", "--replace", "--yes")
    assert "greeting is no longer set" in replaced.out
    assert config_of(org, "production") == {"knowledge": "Only this."}
    assert agent("rollback", "1", "--prod", "--yes", key=org.lead).code == 0
    assert "greeting" in config_of(org, "production")


def test_a_draft_outlives_a_refusal_and_never_replaces_unseen_words(org, agent, monkeypatch):
    append = "import sys; open(sys.argv[1], 'a').write('Mine.\\n')"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-S", "-c", append]))
    colleague_saves(org, knowledge="Old.")
    edit = Draft.edit

    def edit_while_saving(**knobs):
        def both(draft, **options):
            edit(draft, **options)
            colleague_saves(org, **knobs)

        with monkeypatch.context() as patch:
            patch.setattr(Draft, "edit", both)
            return agent("knowledge", "edit", "--team", "--yes")

    assert edit_while_saving(record=False).code == 0
    assert config_of(org, "team").items() >= {"knowledge": "Old.\nMine.", "record": False}.items()

    refused = edit_while_saving(knowledge="Dana's.")
    assert refused.code == 2 and "+ Dana's." in refused.err
    draft = Path(refused.err.split("kept in ")[1].split(", and")[0])
    assert draft.read_text() == "Old.\nMine.\nMine.\n"
    monkeypatch.setenv("VISUAL", "false")
    assert "kept in" in agent("knowledge", "edit", "--team").err
    monkeypatch.setenv("VISUAL", "true")
    assert "Replace that newer knowledge" in agent("knowledge", "edit", "--team").err
    assert agent("knowledge").out == "Dana's.\n"
    saved = agent("knowledge", "edit", "--team", "--yes", "--json")
    assert saved.json["knowledge"] == "Old.\nMine.\nMine." and not draft.exists()
    assert "unchanged" in agent("knowledge", "edit").err


def test_an_editor_that_returns_at_once_loses_nothing(org, agent, monkeypatch):
    colleague_saves(org, knowledge="Old.")
    monkeypatch.setenv("VISUAL", "true")
    returned = agent("knowledge", "edit")
    assert returned.code == 0 and "code --wait" in returned.err
    draft = Path(returned.err.split("kept in ")[1].split(", and")[0])
    assert draft.read_text() == "Old.\n"
    # The window stays open, even after its first save was taken.
    for text in ("Old.\nLate.", "Old.\nLate.\nLater."):
        draft.write_text(text)
        assert agent("knowledge", "edit").code == 0
        assert config_of(org, "yours") == {"knowledge": text}


@pytest.mark.parametrize("corner", [[], ["--team"]])
def test_your_own_later_save_is_not_taken_for_a_colleagues(agent, corner):
    agent("set", "--greeting", "Hola", *corner)
    Path("mine.json").write_text(agent("pull", *corner).out)
    agent("set", "--greeting", "Adiós", *corner)
    pushed = agent("push", "mine.json", *corner)
    assert pushed.code == 0 and "+ Hola" in pushed.out


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[]", "contains no settings"),
        ('{"greting": {"say": "Hi"}}', "Did you mean greeting?"),
        ('{"config": {"greeting": "Hi"}}', '"greeting" must be an object'),
        ('{"config": {}, "version": "x"}', '"version" must be only digits'),
    ],
)
def test_a_bad_file_is_named_with_its_fault(text, named):
    Path("mine.json").write_text(text)
    with pytest.raises(Problem) as raised:
        read_settings_file(Path("mine.json"))
    assert "mine.json" in str(raised.value) and named in str(raised.value)
