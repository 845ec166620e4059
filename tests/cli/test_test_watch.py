"""`test --watch`, as a process of its own with a real agent under it."""

import os
import re
import signal
import subprocess
import sys

from tests.support import lines
from tests.support.waiting import until


def processes_of(folder):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], text=True)
    return [row for row in listing.splitlines() if f"--file {folder}/" in row]


def test_a_save_turns_red_to_green_and_ctrl_c_leaves_nothing(org, project, model, tmp_path):
    agent, log = project / "agents/front-desk/agent.py", tmp_path / "watch.log"
    source = agent.read_text()
    report = agent.with_name("report.md")
    command = [sys.executable, "-m", "pinecall_tui", "test", "invents-no-price", "--watch"]

    def await_round(number):
        until(lambda: log.read_text().count("Watching") >= number, 40)
        return log.read_text().split("Watching")[number - 1]

    model.delay(1, "agent")
    with log.open("w") as written:
        process = subprocess.Popen(
            [*command, "--markdown", report],
            env=os.environ | {"PINECALL_URL": org.url, "PINECALL_KEY": org.admin},
            stdin=subprocess.DEVNULL,
            stdout=written,
            stderr=written,
            # A shell's background job inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
        )
    try:
        [run] = until(lambda: org.api()("GET", "/v1/evals/runs")["runs"], 40)
        agent.write_text(source + "\ndef broken(:\n")
        assert run["status"] == "running"
        assert "✗ invents-no-price  broken" in await_round(1)
        model.restore()
        assert re.search(r"error: .*(?i:syntax)", await_round(2))
        assert "could not run" in report.read_text()

        agent.write_text(source.replace("Be brief,", f"{lines.CURES['grounded']} Be brief,"))
        assert "✓ 1/1 held" in await_round(3)
        assert report.read_text().startswith("## ✅ 1 held")
        assert len(processes_of(project)) == 1

        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    finally:
        process.kill()
        process.wait()
    assert processes_of(project) == []
    assert re.findall("Saved: (.*)", log.read_text()) == ["agents/front-desk/agent.py"] * 2
    assert "Traceback" not in log.read_text()
