"""The real gateway for one pytest process: the demo's services, with no org and no traffic.

On one gateway an agent's slug belongs to one org, and a run locks that slug for all of them. So
that every test can have a `front-desk`, each pytest process has a gateway to itself, and each
test is given the slugs in turn.
"""

import fcntl
import json
import os
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from pinecall_tui.demo import folders
from pinecall_tui.demo.services import is_running, run_services

# Read once, before a test's isolation clears it.
SERVED = os.environ.get("PINECALL_TEST_GATEWAY")


class Gateway:
    def __init__(self, services):
        self.url = services.url
        self.home = services.home
        self.environment = services.environment  # has the SDK, for a project's `.venv`
        self.http = httpx.Client(timeout=90, trust_env=False, verify=False)  # plain HTTP only
        # The agents that its orgs hold, by key, agent and environment.
        self.apps = {}
        self._services = services

    def control(self, action, **arguments):
        """Run one action of `pinecall_tui/demo/server/control.py`."""
        headers = {"Authorization": f"Bearer {self._services.control_key}"}
        url = f"{self._services.control_url}/{action}"
        reply = self.http.post(url, json=arguments, headers=headers)
        if reply.is_error:
            raise RuntimeError(f"{action}: {reply.status_code} {reply.text}")
        return reply.json()


@contextmanager
def make_fresh_home():
    try:
        with tempfile.TemporaryDirectory(prefix="pinecall-tui-test-") as home:
            yield Path(home)
    finally:
        folders.drop_orphan_databases()


@contextmanager
def open_gateway():
    """One of those that `tests.support.serve` keeps, if one is free; else a new one."""
    with ExitStack() as stack:
        home = _borrow_home(stack) or stack.enter_context(make_fresh_home())
        gateway = Gateway(stack.enter_context(run_services(home, "empty", lambda _: None)))
        stack.enter_context(gateway.http)
        gateway.control("clear")
        yield gateway


def _borrow_home(stack):
    homes = json.loads(Path(SERVED).read_text())["homes"] if SERVED else []
    for home in filter(is_running, map(Path, homes)):
        lock = stack.enter_context((home / "borrowed.lock").open("a"))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            continue
        return home
    return None
