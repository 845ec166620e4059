"""The fixtures of every test. Their code is in `tests/support`."""

import gc
import os
import re
import signal
from contextlib import closing
from pathlib import Path

import pytest

from pinecall_tui.demo import folders
from pinecall_tui.demo.judge_server import JudgeServer
from pinecall_tui.demo.project import ensure_project
from pinecall_tui.specs.providers import PROVIDERS
from tests.support import scheduling
from tests.support.command import run_command
from tests.support.gateway import open_gateway
from tests.support.model import Model
from tests.support.needs import need
from tests.support.org import Org, fill_with_varied_cases
from tests.support.proxy import Proxy
from tests.support.speaker import Speaker, has_portaudio

CHILD_STARTUP = Path(__file__).parent / "support" / "child_startup"
INHERITED = re.compile(
    r"(PINECALL|OPENAI|ANTHROPIC|DEEPSEEK|OLLAMA|LIVEKIT)_.*"
    r"|.*_API_KEY|(HTTPS?|ALL|NO|WSS?)_PROXY|(NO|FORCE)_COLOR",
    re.IGNORECASE,
)


def pytest_configure(config):
    for name, meaning in scheduling.MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    # A shell's background job ignores SIGINT, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(50_000, 3, 3)  # by default it runs for much of every screen's test


def pytest_itemcollected(item):
    scheduling.add_markers(item)


@pytest.hookimpl(trylast=True)  # after -m and -k have chosen
def pytest_collection_modifyitems(config, items):
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    items[:] = scheduling.order_for_workers(items, workers)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    gc.disable()  # importing makes many objects and little garbage
    try:
        return (yield)
    finally:
        gc.enable()


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Scratch homes, an empty working folder, and none of the developer's keys or proxies."""
    scratch = tmp_path_factory.mktemp("isolated")
    gateway_home = folders.gateway_home()
    for name in filter(INHERITED.fullmatch, list(os.environ)):
        monkeypatch.delenv(name)
    for provider in PROVIDERS.values():  # nothing can listen on port 0, so no default is dialled
        monkeypatch.setenv(provider.url_variable, "http://127.0.0.1:0")
    monkeypatch.setenv(folders.GATEWAY_HOME_VARIABLE, str(gateway_home))
    monkeypatch.setenv("PINECALL_TUI_HOME", str(scratch / "tui"))
    monkeypatch.setenv("PINECALL_HOME", str(scratch / "pinecall"))
    monkeypatch.setenv("PYTHONPATH", str(CHILD_STARTUP), prepend=os.pathsep)
    (scratch / "work").mkdir()
    monkeypatch.chdir(scratch / "work")


@pytest.fixture(scope="session")
def gateway():
    with open_gateway() as running:
        yield running


@pytest.fixture
def org(gateway):
    """A new org, for a test that writes."""
    made = Org(gateway)
    yield made
    made.release_all()


@pytest.fixture(scope="session")
def shared_org(gateway):
    """An org to read and never write. Its waiting cases, newest first:

    grounded; consent; promises (with an opening state, recalled facts and a backend event);
    grounded in Spanish; two judges; disclosed (from the sandbox); grounded, simulated;
    billing's grounded. One more is approved (promises), and one dismissed (never-stumped).

    In a test that also has an `org`, routes that name an agent answer for that one only.
    """
    made = Org(gateway)
    fill_with_varied_cases(made)
    made.release_all()
    return made


@pytest.fixture(autouse=True)
def _give_agents_to_shared_org(request):
    if "shared_org" not in request.fixturenames or "org" in request.fixturenames:
        yield
        return
    shared = request.getfixturevalue("shared_org")
    shared.take_agents()
    yield
    shared.release_all()


@pytest.fixture
def model(gateway):
    """Knobs for this test alone: `model.fail("judge")`, `model.pause("diagnosis")`."""
    knobs = Model(gateway)
    yield knobs
    knobs.restore()


@pytest.fixture
def judge_server(isolated, monkeypatch):
    """The scripted judge as every provider. Its `.requests` have `provider`, `headers`, `body`."""
    with closing(JudgeServer(keeps_requests=True)) as running:
        for name, value in running.variables.items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture
def project(gateway, isolated, tmp_path, monkeypatch):
    """A copy of the demo's project, with the SDK in its `.venv`, as the working folder."""
    folder = tmp_path / "project"
    ensure_project(folder, gateway.environment)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def proxy(gateway):
    with closing(Proxy(gateway.url)) as running:
        yield running


@pytest.fixture
def speaker(tmp_path_factory, monkeypatch):
    """The only output device, of this process and its children: `speaker.samples()`."""
    need(has_portaudio(), "needs Linux and libportaudio2")
    made = Speaker(tmp_path_factory.mktemp("speaker"))
    monkeypatch.setenv("ALSA_CONFIG_PATH", made.environment["ALSA_CONFIG_PATH"])
    yield made
    made.unplug()


@pytest.fixture
def cli(request, monkeypatch, capsys):
    """`cli("cases", "--json")`, as the admin of the test's `org` or `shared_org`, if it has one."""

    def run(*argv, key=None, url=None):
        named = [name for name in ("org", "shared_org") if name in request.fixturenames]
        if named:
            default = request.getfixturevalue(named[0])
            key, url = key or default.admin, url or default.url
        assert url or not key, "a key with no address would be sent to the public gateway"
        with monkeypatch.context() as patch:
            for name, value in {"PINECALL_KEY": key, "PINECALL_URL": url}.items():
                if value:
                    patch.setenv(name, value)
            return run_command(argv, capsys)

    return run
