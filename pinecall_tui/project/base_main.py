"""Starts a Python agent from a copy of its repository: `base_main.py TOP COPY MODULE ARGS...`.

An editable install points the environment at the working tree, in one of several ways. Whichever
it is, a module that is found there is taken from the copy.

It runs in the project's environment, so it imports nothing of ours.
"""

import sys

if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    sys.path[0] = ""  # As under `python -m`. Our neighbours must not shadow anything.

import os
import runpy
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType


class FromTheCopy:
    def __init__(self, top: Path, copy: Path) -> None:
        self._top, self._copy = top, copy

    def moved(self, path: str) -> str:
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self._copy) or not real.is_relative_to(self._top):
            return path
        twin = self._copy / real.relative_to(self._top)
        # What the two sides share is a link in the copy.
        return path if Path(os.path.realpath(twin)) == real else str(twin)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        others = (
            finder
            for finder in sys.meta_path
            if finder is not self and hasattr(finder, "find_spec")
        )
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None:
            return None
        if spec.origin and spec.has_location and (twin := self.moved(spec.origin)) != spec.origin:
            if not Path(twin).exists():
                raise ModuleNotFoundError(f"No module named {name!r} at the base", name=name)
            return spec_from_file_location(name, twin)
        folders = list(spec.submodule_search_locations or ())
        if (twins := [self.moved(folder) for folder in folders]) != folders:
            spec.submodule_search_locations = twins
        return spec


def main() -> None:
    top, copy, module = sys.argv[1:4]
    del sys.argv[1:4]
    finder = FromTheCopy(Path(top), Path(copy))
    sys.path[:] = [finder.moved(entry or str(Path.cwd())) for entry in sys.path]
    sys.meta_path.insert(0, finder)
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
