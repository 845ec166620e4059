"""Specs in `test`, on the real gateway and agent, with a scripted judge."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pinecall_tui.models.specs import spec as specs
from pinecall_tui.models.specs.spec import SpecResult
from pinecall_tui.project.serve_process import ServeProcess
from pinecall_tui.views.specs.results import PlayedSpec, spec_result
from tests.cli.test.test_goldens import junit
from tests.support.waiting import until
from tests.support.watching import processes_of, watching

SPECS = "agents/front-desk/test/specs"
GREETS = 'workflow: |\n  1. Say "Good morning."\n  2. Verify the agent says "Which day"\n'


def write_specs(**texts):
    folder = Path("agent/specs")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.spec.yaml").write_text(text)


def test_goldens_and_specs_share_one_process_and_one_report(
    cli, org, project, judge_server, monkeypatch
):
    starts, ready = [], ServeProcess.await_ready
    monkeypatch.setattr(
        ServeProcess, "await_ready", lambda process: (starts.append(process), ready(process))
    )
    write_specs(away=f"agent: florencia\n{GREETS}")
    ran = cli("test", SPECS, "says-goodbye", "agent/specs", "--junit", "junit.xml")

    assert (ran.code, len(starts), processes_of(project)) == (1, 1, [])
    assert junit() == {
        "says-goodbye": [],
        f"{SPECS}/asks-before-booking.spec.yaml": [("failure", "broken")],
        f"{SPECS}/books-a-visit.spec.yaml": [],
        f"{SPECS}/greets.spec.yaml": [],
        f"{SPECS}/invents-no-price.spec.yaml": [("failure", "broken")],
        "agent/specs/away.spec.yaml": [("error", "the set-up's fault")],
    }
    pieces = {piece.split()[1]: piece for piece in ran.out.split("\n\n") if ".spec.yaml" in piece}
    booked = pieces[f"{SPECS}/books-a-visit.spec.yaml"]
    assert re.search(r"(?s)^✓ .*Thursday\?.*free_slots.*book_visit.*2 turns", booked)
    assert "No process is running florencia" in pieces["agent/specs/away.spec.yaml"]
    *each, total = (
        int(number.replace(",", "")) for number in re.findall(r"(\S+) tokens in", ran.out)
    )
    assert (len(each), sum(each)) == (4, total)
    assert "✗ 2/5 specs passed, 2 failed, 1 the set-up's fault" in ran.out
    assert ran.err.count("judges like any other") == 1


def test_a_folder_plays_with_no_project_and_a_wrong_file_stops_no_other(cli, org, judge_server):
    org.hold()
    write_specs(
        greeting=f"agent: florencia\ndescription: The Date\nmode: voice\ntimout: 5s\n{GREETS}",
        other=f"agent: florencia\n{GREETS}",
    )
    asked = ("test", "agent/specs/", "--agent", "front-desk", "--grep", "the date", "--json")
    spoken = cli(*asked)
    [result] = spoken.json["results"]
    assert (spoken.code, result["outcome"], result["call"]) == (2, "needs voice", None)
    assert not judge_server.requests

    asked += ("--in-writing",)
    ran = cli(*asked, "--judge", "openai/gpt-6-luna", "--repeat", "2")

    document = ran.json
    assert (ran.code, document["passed"], document["failed"]) == (0, 2, 0)
    first, second = document["results"]
    assert (first["file"], first["agent"]) == ("agent/specs/greeting.spec.yaml", "front-desk")
    assert (first["judge"], first["call"] != second["call"]) == ("openai/gpt-6-luna", True)
    assert first["turns"][0]["testerMessage"] == "Good morning."
    assert document["tokens"]["input"] == first["tokens"]["input"] + second["tokens"]["input"] > 0
    assert document["repeats"][0]["interval"] == [0.3424, 1.0]
    assert "'timout'" in ran.err
    assert ran.err.count("played in writing") == 1

    write_specs(wrong="agent: a\ntimeout: soon\nworkflow: x\n")
    ran = cli(*asked)
    assert (ran.code, ran.json["passed"]) == (2, 1)
    assert re.search(r"wrong.spec.yaml(:|, line )2", ran.json["unreadable"][0]["error"])

    refused = cli(*asked, "--prod")
    assert (refused.code, refused.out) == (2, "")
    assert "Play front-desk in production" in refused.err
    nothing = cli("test", "agent/specs/other.spec.yaml", "--grep", "zebra")
    assert (nothing.code, "No spec's path" in nothing.err) == (2, True)


def test_a_spec_that_the_judge_passed_fails_when_the_agent_crashed(cli, org, project, judge_server):
    with (project / "agents/front-desk/agent.py").open("a") as code:
        code.write("\n    def on_call(self, call):\n        raise KeyError('patient')\n")
    ran = cli("test", f"{SPECS}/greets.spec.yaml", "--json")
    [result] = ran.json["results"]
    assert (ran.code, result["outcome"], result["fault"]) == (1, "agent crashed", "agent")
    assert re.search("on_call raised KeyError.*would be “passed”", result["summary"])


def test_a_judge_that_runs_out_of_its_time_measures_nothing(cli, org, judge_server):
    org.hold()
    write_specs(slow=f"agent: front-desk\njudge:\n  timeout: 1h\n{GREETS}")
    judge_server.shutdown()  # it still listens, and never answers
    ran = cli("test", "agent/specs", "--judge-timeout", "1")
    assert (ran.code, "over 1 s" in " ".join(ran.out.split())) == (2, True)


def test_specs_in_subfolders_are_found(cli):
    for folder in ("specs", "specs/booking/late", "specs/node_modules/other"):
        Path(folder).mkdir(parents=True)
        Path(folder, "a.spec.yaml").write_text(f"agent: a\n{GREETS}")
    found = [spec["file"] for spec in cli("test", "specs", "--list", "--json").json["specs"]]
    assert found == ["specs/a.spec.yaml", "specs/booking/late/a.spec.yaml"]
    assert "a.spec.yaml" not in cli("test", ".", "--list").out


def test_a_list_needs_no_key_and_no_sdk():
    write_specs(spoken=f"agent: 007\nmode: voice\n{GREETS}", wrong="agent: a\n")
    script = (
        "import sys; from pinecall_tui.cli.main import main\n"
        "code = main(['test', 'agent/specs', '--list', '--judge', 'ollama:gemma3:4b'])\n"
        "print(code, {'anthropic', 'openai'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "spoken.spec.yaml (voice: needs --in-writing)" in ran.stdout
    assert "007, judged by ollama/gemma3:4b" in ran.stdout
    assert ran.stdout.endswith("2 set()\n")
    assert "wrong.spec.yaml" in ran.stderr


def test_only_a_path_names_specs_and_a_folder_may_contain_both_kinds(cli):
    write_specs(greeting=f"agent: a\n{GREETS}")
    golden = json.dumps({"turns": [{"say": "Hi"}], "expect": {"says": ["Hello"]}})
    Path("test/goldens").mkdir(parents=True)
    for folder in ("agent/specs", "test/goldens"):
        Path(folder, "hello.json").write_text(golden)

    both = cli("test", "agent/specs", "--list", "--json").json
    assert (len(both["goldens"]), len(both["specs"])) == (1, 1)
    assert "specs" not in cli("test", "--list", "--json").json
    assert "is not a provider" in cli("test", "agent/specs", "--list", "--judge", "gpt-4.1").err
    assert "--judge is for specs" in cli("test", "--judge", "openai/x").err
    assert (
        "without --models" in cli("test", "agent/specs/greeting.spec.yaml", "--model", "opus").err
    )


@pytest.mark.parametrize(
    ("outcomes", "reported", "rate"),
    [
        ([specs.PASSED, specs.PASSED], "held", "passed 2 of 2 (95% interval 34% to 100%)"),
        ([specs.PASSED, specs.FAILED], "flaky", "passed 1 of 2 (95% interval 9% to 91%)"),
        ([specs.NO_VERDICT, specs.HUNG_UP], "broken", "passed 0 of 1"),
        ([specs.PASSED, specs.NO_VERDICT], "the judge's fault", "passed 1 of 1"),
        ([specs.MISSING_KEY, specs.MISSING_KEY], "the set-up's fault", "missing key"),
    ],
)
def test_repeats_blame_the_agent_only_for_its_own_faults(outcomes, reported, rate):
    plays = tuple(
        SpecResult("a.spec.yaml", "a", "sandbox", "", "j/m", 0, outcome) for outcome in outcomes
    )
    result = spec_result(PlayedSpec(plays))
    assert result.label == reported
    assert result.message.startswith(rate)


@pytest.mark.parametrize(
    ("others", "reported"),
    [
        ([specs.PASSED, specs.FAILED], "held"),
        ([specs.FAILED, specs.FAILED], "flaky"),
        ([specs.FAILED, specs.NO_VERDICT], "the judge's fault"),
    ],
)
def test_min_held_is_a_share_of_all_of_a_specs_plays(others, reported):
    outcomes = [*others, *[specs.PASSED] * 3]
    plays = (SpecResult("a.spec.yaml", "a", "sandbox", "", "j/m", 0, ended) for ended in outcomes)
    result = spec_result(PlayedSpec(tuple(plays), 0.8))
    assert result.label == reported and "4 of 5 plays must hold" in result.message


def test_a_save_plays_one_spec_and_ctrl_c_hangs_up(org, project, model, judge_server, tmp_path):
    write_specs(first=f"agent: front-desk\n{GREETS}")

    def live_calls():
        return [call for call in org.api()("GET", "/v1/sessions")["calls"] if call["live"]]

    with watching(org, tmp_path / "watch.log", "agent/specs", "--markdown", "r.md") as await_round:
        assert "✓ 1/1 spec passed" in await_round(1)
        write_specs(second=f"agent: front-desk\n{GREETS}".replace("Which day", "Bonjour"))
        assert re.findall(r"(.) agent/specs/(\w+).spec.yaml  ", await_round(2)) == [("✗", "second")]
        assert Path("r.md").read_text().startswith("## ❌ 1 held, 1 broken")

        model.pause("agent")
        with (project / "agents/front-desk/agent.py").open("a") as code:
            code.write("# saved\n")
        until(lambda: len(live_calls()) == 2, 30)
    assert processes_of(project) == []
    assert until(lambda: not live_calls(), 30)
