"""The command line that serves an agent's class, in each language that has an SDK."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json

_NODE_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs")
_NODE_SDK = "@pinecall/agents"
_NO_PYTHON_SDK = re.compile(r"No module named '?pinecall(\.serve)?'?(?![\w.])")
_NO_RUBY_SDK = re.compile(
    r"cannot load such file -- pinecall \(|Could not find (gem ')?(.*, )?pinecall\b"
)


def serve_command(
    root: Path, file: Path, slug: str, *, inspect: str | None = None, takes_calls: bool = False
) -> list[str]:
    """`inspect` is Node's flag whole (`--inspect-brk=9230`), its address alone, or empty."""
    if file.suffix in _NODE_SUFFIXES:
        runner = _node(root, inspect)
    elif file.suffix not in (".py", ".rb"):
        raise Problem(f"{file} is not Python, TypeScript or Ruby. Name the agent's class file.")
    elif inspect is not None:
        raise Problem(f"--inspect is Node's, and {file.name} does not run on Node. Drop the flag.")
    else:
        runner = _python(root) if file.suffix == ".py" else _ruby(root)
    console = [] if takes_calls else ["--console"]
    return [*runner, "start", "--file", str(file), "--slug", slug, *console, "--events"]


def awaits_debugger(command: Sequence[str]) -> bool:
    return any(word.startswith(("--inspect-brk", "--inspect-wait")) for word in command)


def explain_missing_sdk(command: Sequence[str], stderr: str) -> str | None:
    """The cause and the install command, when the process failed for lack of the SDK."""
    program = command[0]
    if _NO_PYTHON_SDK.search(stderr):
        install = f"{_venv_python()} -m pip install --upgrade pinecall"
        if not Path(program).is_absolute():
            install = f"{program} -m venv .venv && {install}"
    elif _NO_RUBY_SDK.search(stderr):
        is_in_gemfile = "Could not find" in stderr
        with_bundler = "bundle install" if is_in_gemfile else "bundle add pinecall"
        install = with_bundler if program.startswith("bundle") else "gem install pinecall"
    else:
        return None
    return f"the Pinecall SDK is not installed. Run `{install}` in the project's folder"


def _venv_python() -> Path:
    return Path(".venv", "Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _python(root: Path) -> list[str]:
    own = root / _venv_python()
    on_path = "python" if sys.platform == "win32" else "python3"
    return [str(own) if own.exists() else on_path, "-m", "pinecall.serve"]


def _ruby(root: Path) -> list[str]:
    bundle = "bundle.bat" if sys.platform == "win32" else "bundle"
    bundler = [bundle, "exec"] if (root / "Gemfile").exists() else []
    return [*bundler, "ruby", "-r", "pinecall", "-e", "exit Pinecall::Serve.main(ARGV)", "--"]


def _node(root: Path, inspect: str | None) -> list[str]:
    entry, flags = _node_entry(root), []
    if inspect is not None:
        is_whole = inspect.startswith("--inspect")
        flags.append(inspect if is_whole else f"--inspect={inspect}".removesuffix("="))
    if entry.suffix == ".ts":
        flags += ["--import", "tsx"]
    return ["node", *flags, str(entry)]


def _node_entry(root: Path) -> Path:
    """The `./serve` export of the nearest installed SDK."""
    places = (
        folder / "node_modules" / _NODE_SDK / "package.json" for folder in (root, *root.parents)
    )
    if (manifest := next(filter(os.path.isfile, places), None)) is None:
        raise Problem(
            f"The Pinecall SDK {_NODE_SDK} is not installed. "
            f"Run `npm install {_NODE_SDK}` in {root}."
        )
    match read_json(manifest):
        case {"exports": {"./serve": export}} if target := _export_target(export):
            return manifest.parent / target
    raise Problem(
        f"The {_NODE_SDK} in {manifest.parent} has no ./serve export. "
        f"Upgrade it with `npm install {_NODE_SDK}@latest`."
    )


def _export_target(export: object) -> str | None:
    if not isinstance(export, dict):
        return export if isinstance(export, str) else None
    for_node = (value for name, value in export.items() if name in ("node", "import", "default"))
    return next(filter(None, map(_export_target, for_node)), None)
