"""The command line that serves an agent's class, in each language that has an SDK."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json, real_path

_NODE_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs")
_NODE_SDK = "@pinecall/agents"
_VENV_PYTHON = ".venv/bin/python"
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
        install = f"{_VENV_PYTHON} -m pip install --upgrade pinecall"
        if not Path(program).is_absolute():
            install = f"{program} -m venv .venv && {install}"
    elif _NO_RUBY_SDK.search(stderr):
        is_in_gemfile = "Could not find" in stderr
        with_bundler = "bundle install" if is_in_gemfile else "bundle add pinecall"
        install = with_bundler if program.startswith("bundle") else "gem install pinecall"
    else:
        return None
    return f"the Pinecall SDK is not installed. Run `{install}` in the project's folder"


def _python(root: Path) -> list[str]:
    if sys.platform == "win32":
        raise Problem(
            "A Python agent cannot start on Windows, since its SDK needs Unix signals. "
            "Run pinecall-tui and the agent under WSL."
        )
    own = root / _VENV_PYTHON
    return [str(own) if own.exists() else "python3", "-m", "pinecall.serve"]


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
        flags += ["--import", _tsx_of(entry)]
    return ["node", *flags, str(entry)]


def _node_entry(root: Path) -> Path:
    """The `./serve` export of the nearest installed SDK."""
    if (manifest := _nearest_package(_NODE_SDK, root)) is None:
        raise Problem(
            f"The Pinecall SDK {_NODE_SDK} is not installed. "
            f"Run `npm install {_NODE_SDK}` in {root}."
        )
    if entry := _exported(manifest, "./serve"):
        return entry
    raise Problem(
        f"The {_NODE_SDK} in {manifest.parent} has no ./serve export. "
        f"Upgrade it with `npm install {_NODE_SDK}@latest`."
    )


def _tsx_of(entry: Path) -> str:
    """Node looks a bare name up from the project, which a linked SDK's own tsx is hidden from."""
    manifest = _nearest_package("tsx", real_path(entry).parent)
    loader = manifest and _exported(manifest, ".")
    return loader.as_uri() if loader else "tsx"


def _nearest_package(name: str, start: Path) -> Path | None:
    places = (folder / "node_modules" / name / "package.json" for folder in (start, *start.parents))
    return next(filter(os.path.isfile, places), None)


def _exported(manifest: Path, name: str) -> Path | None:
    match read_json(manifest):
        case {"exports": dict(exports)} if target := _export_target(exports.get(name)):
            return manifest.parent / target
    return None


def _export_target(export: object) -> str | None:
    if not isinstance(export, dict):
        return export if isinstance(export, str) else None
    for_node = (value for name, value in export.items() if name in ("node", "import", "default"))
    return next(filter(None, map(_export_target, for_node)), None)
