"""The real app and verbs through each kind of outage, at real time-outs. It takes some minutes.

python -m benchmarks.outages [app|verbs]
"""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pinecall_tui.demo.services import run_services
from pinecall_tui.sync.health import AWAY_S
from tests.support import lines
from tests.support.gateway import Gateway, make_fresh_home
from tests.support.model import Model
from tests.support.org import Org
from tests.support.proxy import Proxy
from tests.support.pty_child import Child
from tests.support.waiting import until

COMMAND = [sys.executable, "-m", "pinecall_tui"]
LIVE = "● live"
# Of a core, while the gateway is away. A busy loop would take all of one.
MOST_CPU = 0.1


class Site:
    """A gateway of our own, which can be stopped, and an org on it."""

    def __init__(self, folder):
        self.folder = folder
        self._running = ExitStack()
        self.org = Org(self.start())

    def start(self):
        services = run_services(self.folder / "gateway", "empty", lambda _: None)
        gateway = Gateway(self._running.enter_context(services))
        self._running.callback(gateway.http.close)
        return gateway

    def close(self):
        self._running.close()

    def environment(self, name, url, key):
        home = self.folder / name
        home.mkdir()
        (home / "config.toml").write_text("undo_seconds = 0\n")
        homes = {"PINECALL_TUI_HOME": str(home), "PINECALL_HOME": str(home)}
        return {**os.environ, **homes, "PINECALL_URL": url, "PINECALL_KEY": key}


def seconds_until(app, words):
    began = time.monotonic()
    app.wait_for(words, 120)
    app.output = b""
    return time.monotonic() - began


@contextmanager
def restarted(site, proxy):
    site.close()
    yield "○ offline"
    site.org.gateway = site.start()


@contextmanager
def stalled(site, proxy):
    proxy.stall()
    yield "○ offline"
    proxy.go_online()


def answering(status):
    @contextmanager
    def answered(site, proxy):
        proxy.answer(status, {"detail": "busy"}, headers={"Retry-After": "8"})
        yield "Try again in 8 s"
        proxy.restore()

    return answered


OUTAGES = {"restart": restarted, "stall": stalled, "429": answering(429), "503": answering(503)}


def ride_out(site, proxy, app, outage):
    """A case is approved in mid-outage, and must reach the gateway afterwards."""
    approved, app.output = len(site.org.cases("approved")), b""
    with outage(site, proxy) as words:
        noticed_s = seconds_until(app, words)
        app.type("a")
        seconds_until(app, "1 unsent")
        began, cpu_s = time.monotonic(), app.cpu_s()[0]
        while time.monotonic() - began < 5:
            app.read(1)
        cpu = (app.cpu_s()[0] - cpu_s) / (time.monotonic() - began)
        assert cpu < MOST_CPU and LIVE not in app.text(), cpu
    back_s = seconds_until(app, LIVE)
    until(lambda: app.read(0) is None and len(site.org.cases("approved")) == approved + 1)
    return f"said after {noticed_s:.1f} s, {cpu:.1%} of a core, live again in {back_s:.1f} s"


def wake_from_stop(proxy, app):
    """It stops with a poll under way, whose reply will never come."""
    proxy.fall_silent("status=pending")
    seconds_until(app, "◌ syncing")
    app.send(signal.SIGSTOP)
    time.sleep(AWAY_S + 1)
    app.send(signal.SIGCONT)
    return f"live again in {seconds_until(app, LIVE):.1f} s"


def try_app(site):
    site.org.case()
    site.org.copy_cases(len(OUTAGES) + 1, "pending")
    key = site.org.production_token
    with closing(Proxy(site.org.url)) as proxy, ExitStack() as stack:
        app = Child(COMMAND, (130, 36), site.environment("app", proxy.url, key))
        stack.callback(app.stop)
        seconds_until(app, LIVE)
        for name, outage in OUTAGES.items():
            print(f"app, {name}: {ride_out(site, proxy, app, outage)}", flush=True)
        print(f"app, SIGSTOP: {wake_from_stop(proxy, app)}", flush=True)
        site.org.revoke(key)
        print(f"app, revoked key: said after {seconds_until(app, 'key refused'):.1f} s")
        app.type("q")
        assert app.wait() == 0


def fail_verb(site, name, argv, cue, trouble):
    """The trouble begins once a request's path contains the cue."""
    key = site.org.gateway.control("add_token", admin=site.org.admin, env="sandbox")
    with closing(Proxy(site.org.url)) as proxy:
        env = site.environment(name, proxy.url, key)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        if cue is None:
            trouble(proxy, key)
        verb = subprocess.Popen([*COMMAND, *argv], env=env, cwd=site.folder, **pipes)
        try:
            if cue is not None:
                until(lambda: any(cue in path for _, path in list(proxy.requests)), 120)
                trouble(proxy, key)
            began = time.monotonic()
            said = verb.communicate(timeout=400)[0]
        finally:
            verb.kill()
    assert verb.returncode == 2 and "Traceback" not in said, said
    assert not list(Path(env["PINECALL_TUI_HOME"]).glob("data/crashes/*")), said
    last = said.strip().splitlines()[-1]
    print(f"{name}: exit 2 after {time.monotonic() - began:.0f} s: {last}", flush=True)


def try_verbs(site):
    org = site.org
    org.release_all()
    recorded = org.spoken_call(env="sandbox")
    org.hold(agent="billing")
    persona = {"goal": f'I ask "{lines.GROUNDED}"', "style": "Brief."}
    org.api()("PUT", "/v1/agents/front-desk/personas/asker", persona)
    golden = {"turns": [{"say": lines.GROUNDED}], "expect": {"grounded": True}}
    (site.folder / "price.json").write_text(json.dumps(golden))
    Model(org.gateway).pause("agent")

    def stall(proxy, key):
        proxy.stall()

    def stall_download(proxy, key):
        proxy.fall_silent("/recording", after_bytes=2000)

    def revoke(proxy, key):
        org.revoke(key)

    test = ["test", "price.json", "--agent"]
    simulate = ["simulate", "--agent", "front-desk", "--persona", "asker"]
    trials = [
        ("sync, stall", ["sync"], None, stall),
        ("play, stall", ["play", recorded, "--save", "call.ogg"], None, stall_download),
        ("test, stall", [*test, "front-desk"], "/evals/runs/", stall),
        ("test, revoked key", [*test, "billing"], "/evals/runs/", revoke),
        ("simulate, stall", simulate, "/events?after", stall),
    ]
    with ThreadPoolExecutor(len(trials)) as pool:
        list(pool.map(lambda trial: fail_verb(site, *trial), trials))


def main():
    parts = {"app": try_app, "verbs": try_verbs}
    with make_fresh_home() as folder, closing(Site(folder)) as site:
        for name in sys.argv[1:] or parts:
            parts[name](site)


if __name__ == "__main__":
    main()
