"""Run a test or a command in a network namespace of its own, from which nothing can leave.

The `livekit` SDK gathers no candidate on loopback and uses every other interface that it finds,
so the namespace has one more: an unrouted veth pair.

    @in_namespace
    def test_hearing(speaker): ...

    python -m tests.support.namespace COMMAND...
"""

import functools
import inspect
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from pinecall_tui.demo.install import install_gateway
from tests.support.needs import need

INSIDE = "TESTS_IN_NETWORK_NAMESPACE"
REPOSITORY = Path(__file__).parents[2]
NICENESS = "-19"  # sound plays in real time, and cannot wait for the other tests
SET_UP = f"""set -e
ip link set lo up
ip link add v0 type veth peer name v1
ip addr add 192.0.2.1/24 dev v0
ip link set v0 up
ip link set v1 up
export {INSIDE}=1
exec "$@"
"""


def is_inside():
    return INSIDE in os.environ


def confined(argv):
    """The same command, run in a new namespace."""
    return ["unshare", "--net", "sh", "-c", SET_UP, "-", *map(str, argv)]


def prioritize_session(pid):
    """Linux shares the CPU between sessions first, so `nice` counts only within one."""
    if os.getsid(pid) == pid:  # never the session of the user's shell
        with suppress(OSError):  # a kernel with no autogroups, where `nice` is enough
            Path(f"/proc/{pid}/autogroup").write_text(NICENESS)


@functools.cache
def why_no_namespace():
    """None where one can be made."""
    if not (shutil.which("unshare") and shutil.which("ip")):
        return "a network namespace needs Linux, with unshare and iproute2"
    tried = subprocess.run(confined(["true"]), capture_output=True, text=True, check=False)
    if tried.returncode:
        return f"a network namespace needs root's privileges: {tried.stderr.strip()}"
    return None


def in_namespace(test):
    """Run the test, and its fixtures, by a pytest of its own in a new namespace. No parametrize."""
    if is_inside():
        prioritize_session(os.getpid())
        return test

    def run_inside(request):
        need(not why_no_namespace(), why_no_namespace())
        install_gateway(lambda _: None, voice=True)  # nothing can be downloaded in there
        _run_pytest(f"{request.path}::{request.node.name}")

    functools.update_wrapper(run_inside, test)  # its name and its marks
    del run_inside.__wrapped__
    run_inside.__signature__ = inspect.signature(lambda request: None)
    return run_inside


def _run_pytest(test_id):
    # A borrowed gateway is out of reach in there, and the run is not one of xdist's workers.
    dropped = ("PINECALL_TEST_GATEWAY", "PYTEST_")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    argv = [sys.executable, "-m", "pytest", "-q", "-rsf", "-p", "no:cacheprovider", test_id]
    done = subprocess.run(
        confined(["nice", "-n", NICENESS, *argv]),
        start_new_session=True,
        cwd=REPOSITORY,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if done.returncode:
        pytest.fail(done.stdout, pytrace=False)
    skips = [line for line in done.stdout.splitlines() if line.startswith("SKIPPED")]
    need(not skips, "".join(skips))


if __name__ == "__main__":
    if why := why_no_namespace():
        sys.exit(why)
    install_gateway(print, voice=True)
    os.execvp("unshare", confined(sys.argv[1:]))
