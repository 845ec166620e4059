"""`test --watch`, as a process of its own with a real agent under it."""

import re

from tests.support import lines
from tests.support.waiting import until
from tests.support.watching import processes_of, watching


def test_a_save_turns_red_to_green_and_ctrl_c_leaves_nothing(org, project, model, tmp_path):
    agent, log = project / "agents/front-desk/agent.py", tmp_path / "watch.log"
    source = agent.read_text()
    report = agent.with_name("report.md")
    model.pause("agent")
    with watching(org, log, "invents-no-price", "--markdown", report) as await_round:
        [run] = until(lambda: org.api()("GET", "/v1/evals/runs")["runs"], 40)
        agent.write_text(source + "\ndef broken(:\n")
        assert run["status"] == "running"
        model.restore()
        assert "✗ invents-no-price  broken" in await_round(1)
        assert re.search(r"error: .*(?i:syntax)", await_round(2))
        assert "could not run" in report.read_text()

        agent.write_text(source.replace("Be brief,", f"{lines.CURES['grounded']} Be brief,"))
        assert "✓ 1/1 held" in await_round(3)
        assert report.read_text().startswith("## ✅ 1 held")
        assert len(processes_of(project)) == 1
    assert processes_of(project) == []
    assert re.findall("Saved: (.*)", log.read_text()) == ["agents/front-desk/agent.py"] * 2
    assert "Traceback" not in log.read_text()


def test_a_saved_prompt_is_played_on_a_new_process(org, project, tmp_path):
    agent, prompt = project / "agents/front-desk/agent.py", project / "prompt.txt"
    prompt.write_text("")
    reads_prompt = "\n    __doc__ += open('prompt.txt').read()\n    view_template"
    agent.write_text(agent.read_text().replace("\n    view_template", reads_prompt))
    with watching(org, tmp_path / "watch.log", "invents-no-price") as await_round:
        assert "✗ invents-no-price  broken" in await_round(1)
        prompt.write_text(lines.CURES["grounded"])
        assert "✓ 1/1 held" in await_round(2)
