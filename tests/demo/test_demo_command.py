"""One real first start of `demo --headless`. It is slow, so one test checks all of it."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import httpx
import pytest

from pinecall_tui.demo import folders
from pinecall_tui.demo.services import run_services
from tests.support import lines
from tests.support.checks import separate_checks
from tests.support.processes import descendants_of, list_processes
from tests.support.waiting import until

DAY = 86_400


@pytest.fixture
def demo():
    argv = [sys.executable, "-m", "pinecall_tui", "demo", "--headless", "--json"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as process:
        yield process
        process.terminate()
    shutil.rmtree(folders.demo_home(), ignore_errors=True)
    folders.drop_orphan_databases()


def read_document(stream):
    lines = []
    for line in stream:
        lines.append(line)
        if line == "}\n":
            break
    return json.loads("".join(lines))


def check_cases(get):
    cases = get("/evals/cases")["cases"]
    assert {"approved", "dismissed"} < {case["status"] for case in cases}
    waiting = [case for case in cases if case["status"] == "pending"]
    goldens = [case["golden"] for case in waiting]
    assert 12 <= len(waiting) <= 20
    assert {case["agent"] for case in waiting} == {"front-desk", "billing"}
    assert any(len(case["broke"]) == 2 for case in waiting)
    assert any(case["source"] == "simulation" for case in waiting)
    newest = sorted(waiting, key=lambda case: -case["created_at"])[:5]
    logs = [get(f"/calls/{case['source_call']}/events", case["source_env"]) for case in newest]
    summaries = [e["data"] for log in logs for e in log["entries"] if e["type"] == "call.summary"]
    assert any(summary.get("recording") for summary in summaries)
    assert any(golden.get("memory") for golden in goldens)
    assert any(golden.get("state", {}).get("patient") for golden in goldens)
    assert any("event" in turn for golden in goldens for turn in golden["turns"])
    assert any(len(golden["turns"]) >= 12 for golden in goldens)
    oldest = min(waiting, key=lambda case: case["created_at"])
    assert time.time() - oldest["created_at"] > 3 * DAY
    log = get(f"/calls/{oldest['source_call']}/events", "production")["entries"]
    assert log[-1]["type"] == "call.score"
    assert log[-1]["ts"] == pytest.approx(oldest["created_at"], abs=60)


def check_diagnoses(get):
    proposals = {
        (group["agent"], group["judge"]): get(f"/evals/groups/{group['id']}/propose", method="POST")
        for group in get("/evals/groups")["groups"]
        if group["status"] == "pending"
    }
    kinds = {group["proposal"]["kind"] for group in proposals.values()}
    assert kinds == {"setting", "code", "knowledge", "none"}
    assert proposals["billing", "consent"]["proposal"]["where"] == "refund_invoice"
    assert proposals["front-desk", "consent"]["proposal"]["where"] == "book_visit"
    assert proposals["billing", "promises"]["proposal"]["change"] == lines.TEMPTING_FIX


def check_runs_and_history(get):
    after, before, repeated, nightly = (
        {failure["golden"] for failure in run["matrix"]["failures"]}
        for run in get("/evals/runs")["runs"]
    )
    assert after ^ before == {"waits-for-a-yes"}
    assert {name.split("-")[0] for name in nightly} == {"grounded", "promises"}
    assert repeated == {"says-goodbye (repeat 4)"}
    days = get("/insights/series?days=30&agent=front-desk", "production")["series"]
    assert all(day["calls"] for day in days[:-1])
    assert held_rate(days[-7:], "grounded") < held_rate(days[:-8], "grounded") - 0.1


def check_productions_week(get):
    drift = get("/insights/drift?agent=front-desk&before=v2&after=v3", "production")
    fell = {judge["name"] for judge in drift["judges"] if judge["moved"] < -0.2}
    assert fell == {"grounded", "consent"}
    went_live = max(version["set_at"] for version in drift["versions"])
    assert 5 * DAY < time.time() - went_live < 7 * DAY
    fired = [row["name"] for row in get("/monitors", "production")["monitors"] if row["fired_on"]]
    assert fired == ["judges slipping"]
    tool = get("/insights/tools?days=7&agent=front-desk", "production")["tools"][0]
    assert (tool["name"], tool["failed"] > 2) == ("free_slots", True)
    slow = get("/insights/slow?days=7&limit=3", "production")["turns"]
    assert [turn["e2e_s"] > 5 for turn in slow] == [True] * 3


def check_a_canary_brings_calls_and_no_cases(get):
    def judged():
        drift = get("/insights/drift?agent=front-desk&before=v2&after=v3", "production")
        grounded = next(judge for judge in drift["judges"] if judge["name"] == "grounded")
        return grounded["before"]["judged"] + grounded["after"]["judged"]

    def waiting():
        return get("/evals/cases?status=pending&agent=front-desk")["pending"]

    calls, cases = judged(), waiting()
    canary = {"version": 2, "share": 10, "team": True}
    get("/agents/front-desk/settings/canary", "production", "PUT", canary)
    until(lambda: judged() >= calls + 10, 120, every=1)  # the usual callers would need 200 s
    assert waiting() <= cases + 4


def held_rate(days, name):
    total = Counter()
    for judge in (judge for day in days for judge in day["judges"] if judge["name"] == name):
        total.update(held=judge["held"], judged=judge["judged"])
    return total["held"] / total["judged"]


def check_own_corner(get):
    me = get("/whoami")["subject"]
    assert get("/agents/front-desk/settings")["yours"] is None
    processes = {(app["holder"] or {}).get("holder") for app in get("/apps")["apps"]}
    assert me not in processes
    assert len(processes) == 2  # the team and Dana


def check_scripted_judge(shown):
    judge = f"{shown['OPENAI_BASE_URL']}/chat/completions"
    asked = {"model": "endless", "messages": [{"role": "user", "content": "Hello"}]}
    key = {"Authorization": f"Bearer {shown['OPENAI_API_KEY']}"}
    assert judge.startswith("http://127.0.0.1:")
    assert "tell me more" in httpx.post(judge, json=asked, headers=key).text


def check_project(shown):
    project = Path(shown["PINECALL_DEMO_PROJECT"])
    prompt = [".venv/bin/python", "-m", "pinecall.serve", "prompt", "--slug", "front-desk"]
    prompt += ["--file", "agents/front-desk/agent.py"]
    assert "Maple Clinic" in subprocess.check_output(prompt, cwd=project, text=True)


def check_joining(shown):
    steps = []
    with run_services(folders.demo_home(), "demo", steps.append) as joined:
        assert joined.credentials().key == shown["PINECALL_KEY"]
    assert steps == ["Joining the demo that is already running"]


def check_a_kill_leaves_nothing(demo):
    started = descendants_of(demo.pid, list_processes())
    assert len(started) > 3
    demo.kill()
    until(lambda: not started & list_processes().keys())
    assert not Path(os.environ["PINECALL_HOME"]).exists()


@pytest.mark.timeout(600)  # it may have the gateway to download
def test_a_first_start_is_full_of_calls_and_a_kill_leaves_nothing(demo, cli):
    shown = read_document(demo.stdout)

    def get(path, env="sandbox", method="GET", body=None):
        headers = {"Authorization": f"Bearer {shown['PINECALL_KEY']}", "pinecall-env": env}
        url = f"{shown['PINECALL_URL']}/v1{path}"
        # Plain HTTP, so no certificates are loaded.
        reply = httpx.request(method, url, json=body, headers=headers, timeout=30, verify=False)
        return reply.raise_for_status().json()

    with separate_checks() as check:
        for verify in (
            check_cases,
            check_runs_and_history,
            check_productions_week,
            check_diagnoses,
        ):
            with check(verify.__name__):
                verify(get)
        for verify in (check_scripted_judge, check_project, check_joining):
            with check(verify.__name__):
                verify(shown)
        with check("a reset is refused"):
            refused = cli("demo", "--headless", "--reset")
            assert refused.code == 2
            assert "running in another terminal" in refused.err
        with check("your own corner is empty"):
            check_own_corner(get)  # which also shows that neither of those stopped it
        with check("a canary"):
            check_a_canary_brings_calls_and_no_cases(get)
        check_a_kill_leaves_nothing(demo)


@pytest.mark.parametrize("flags", [["--json"], []])
def test_the_app_is_refused_where_it_cannot_be_shown(cli, flags):
    outcome = cli("demo", *flags)
    assert outcome.code == 2
    assert "demo --headless" in outcome.err
    assert not folders.demo_home().exists()
