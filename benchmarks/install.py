"""Install as a user would, with pip and no compiler, and run what was installed.

Each interpreter gets the wheel and the git URL (so the last commit), each in a new environment.
They share one demo, which the first of them fills.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from contextlib import chdir, contextmanager
from pathlib import Path

from uv import find_uv_bin

from pinecall_tui import __version__
from pinecall_tui.demo import folders
from pinecall_tui.models.cases.case import Case
from tests.support.pty_child import Child

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("python3.11", "python3.13")
PLATFORMS = (
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "aarch64-manylinux_2_28",
    "x86_64-manylinux_2_28",
)
# Each has an SDK of its own, whose oldest release must play a spec.
JUDGES = ("anthropic/scripted", "openai/scripted")
# All that is on the PATH: for pip, for finding PortAudio, and for the demo's gateway.
PROGRAMS = ("git", "ldconfig", "python3.13")
INHERITED = ("PIP_", "UV_", "SSL_", "REQUESTS_", "HTTP_", "HTTPS_", "NO_PROXY", "PYENV_", "HOME")
# A deprecated call of ours ends the run.
IMPORT_ALL = """
import importlib, pkgutil, warnings, pinecall_tui
warnings.filterwarnings("error", category=DeprecationWarning, module="pinecall_tui")
for found in pkgutil.walk_packages(pinecall_tui.__path__, "pinecall_tui."):
    if not found.name.startswith(("pinecall_tui.demo.server.", "pinecall_tui.__main__")):
        importlib.import_module(found.name)
"""


def run(*command, env=None):
    ran = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=False)
    if ran.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with {ran.returncode}:\n{ran.stderr}")
    return ran.stdout


def expect(condition, fault):
    if not condition:
        sys.exit(fault)


def build_wheel(scratch):
    """From the sdist, so that the wheel proves both. It must contain each file of the package."""
    run("git", "clone", "--quiet", ROOT, scratch / "source")
    run(find_uv_bin(), "build", "--out-dir", scratch / "dist", scratch / "source")
    [wheel], [sdist] = (list((scratch / "dist").glob(kind)) for kind in ("*.whl", "*.tar.gz"))
    tracked = run("git", "-C", scratch / "source", "ls-files", "pinecall_tui").splitlines()
    with zipfile.ZipFile(wheel) as packed, tarfile.open(sdist) as source:
        missing = set(tracked) - set(packed.namelist())
        expect(not missing, f"The wheel lacks {sorted(missing)}")
        for names in (packed.namelist(), source.getnames()):
            expect(any(name.endswith("/LICENSE") for name in names), "The licence is missing")
    return wheel


def bare_environment(scratch):
    """No compiler and no key. The demo's gateway is the one that this user has installed."""
    (scratch / "bin").mkdir()
    for program in filter(None, map(shutil.which, PROGRAMS)):
        (scratch / "bin" / Path(program).name).symlink_to(program)
    env = {name: value for name, value in os.environ.items() if name.upper().startswith(INHERITED)}
    return env | {
        "PATH": str(scratch / "bin"),
        "LANG": "C.UTF-8",
        "PYTHONWARNINGS": "always::DeprecationWarning",
        "PINECALL_HOME": str(scratch / "pinecall"),
        "PINECALL_TUI_HOME": str(scratch / "tui"),
        folders.GATEWAY_HOME_VARIABLE: str(folders.gateway_home()),
    }


def install_with_pip(python, source, venv, env):
    run(python, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "--only-binary", ":all:", "--no-compile", source, env=env)


def install_lowest(python, venv, source):
    """The oldest release of each dependency that pyproject.toml allows."""
    uv, pins = find_uv_bin(), venv.with_suffix(".txt")
    wheels_only = ("--python", venv / "bin/python", "--only-binary", ":all:")
    run(uv, "venv", "--python", python, venv)
    oldest = ("--resolution", "lowest-direct", "--output-file", pins)
    run(uv, "pip", "compile", *wheels_only, *oldest, ROOT / "pyproject.toml")
    run(uv, "pip", "install", *wheels_only, "--requirements", pins, source)


@contextmanager
def headless_demo(command, env):
    argv = [command, "demo", "--headless", "--json"]
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as log,
        subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, stderr=log) as demo,
    ):
        try:
            # The object's closing brace is the only line that starts with one.
            printed = b""
            while not printed.endswith(b"\n}\n") and (more := demo.stdout.readline()):
                printed += more
            log.seek(0)
            expect(printed, f"The demo did not start:\n{log.read()}")
            yield json.loads(printed)
        finally:
            demo.terminate()


def try_installed(venv, env, judges=()):
    command = str(venv / "bin/pinecall-tui")
    version = run(command, "--version", env=env)
    expect(version == f"pinecall-tui {__version__}\n", f"--version printed {version!r}")
    run(venv / "bin/python", "-c", IMPORT_ALL, env=env)
    expect("cases" in run(command, "completion", "bash", env=env), "Completion has no verb")
    with headless_demo(command, env) as variables, chdir(variables["PINECALL_DEMO_PROJECT"]):
        signed_in = env | variables
        cases = json.loads(run(command, "cases", "--status", "pending", "--json", env=signed_in))
        newest = max(cases["cases"], key=lambda case: case["created_at"])
        open_app(command, signed_in, Case.from_wire(newest).lines[0])
        for judge in judges:
            spec = "agents/front-desk/test/specs/greets.spec.yaml"
            run(command, "test", spec, "--judge", judge, env=signed_in)


def open_app(command, env, callers_line):
    app = Child([command], (160, 40), env)
    try:
        app.wait_for(callers_line[:20], seconds=120)
        app.type("q")
        expect(app.wait() == 0, f"The app did not quit cleanly: {app.text()[-900:]}")
        expect("DeprecationWarning" not in app.text(), f"The app warned: {app.text()[-900:]}")
    finally:
        app.stop()


def check_platforms():
    """Every dependency has a wheel there. Nothing is run."""
    for platform in PLATFORMS:
        for version in ("3.11", "3.13"):
            target = ("--python-platform", platform, "--python-version", version)
            wheels_only = ("--only-binary", ":all:", ROOT / "pyproject.toml")
            run(find_uv_bin(), "pip", "compile", *target, *wheels_only)
        print(f"{platform}: wheels exist", flush=True)


def try_each(tries, scratch):
    wheel, env = build_wheel(scratch), bare_environment(scratch)
    sources = {"wheel": wheel, "git": f"git+{(scratch / 'source').as_uri()}"}
    for python, way in tries:
        started, venv = time.monotonic(), scratch / "venv"
        if way == "lowest":
            install_lowest(python, venv, wheel)
            try_installed(venv, env, JUDGES)
        else:
            install_with_pip(python, sources[way], venv, env)
            try_installed(venv, env)
        shutil.rmtree(venv)
        took = time.monotonic() - started
        print(f"{run(python, '--version').strip()}, {way}: works ({took:.0f} s)", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.install", description=__doc__)
    parser.add_argument("pythons", nargs="*", default=PYTHONS, metavar="PYTHON")
    ways = ("wheel", "git", "lowest", "platforms")
    parser.add_argument("--only", nargs="+", choices=ways, default=ways)
    args = parser.parse_args()
    pythons = [shutil.which(name) or parser.error(f"{name} was not found") for name in args.pythons]
    pythons = [str(Path(python).absolute()) for python in pythons]
    if "platforms" in args.only:
        check_platforms()
    with tempfile.TemporaryDirectory() as name, chdir(name):
        tries = [(python, way) for python in pythons for way in ("wheel", "git")]
        tries.append((pythons[0], "lowest"))
        try_each([(python, way) for python, way in tries if way in args.only], Path(name))


if __name__ == "__main__":
    main()
