"""From the paths that a user typed to the specs among them. It needs no gateway and no judge."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import as_on_disk, each_once, read_text, real_path
from pinecall_tui.core.text import has_words
from pinecall_tui.models.specs.spec import Spec
from pinecall_tui.project.goldens import golden_files, looks_like_golden
from pinecall_tui.project.layout import Project
from pinecall_tui.project.walk import misnamed_files
from pinecall_tui.specs.reading import ENDINGS, read_spec, spec_files

_WORKFLOW = re.compile(r"^workflow:", re.MULTILINE)


@dataclass(frozen=True)
class ChosenSpecs:
    specs: list[Spec] = field(default_factory=list)
    # Each wrong file, with the sentence that names its line.
    unreadable: dict[Path, str] = field(default_factory=dict)

    @property
    def agents(self) -> list[str]:
        return list(dict.fromkeys(spec.agent for spec in self.specs))

    @property
    def is_empty(self) -> bool:
        return not (self.specs or self.unreadable)

    def only(self, files: Collection[Path]) -> "ChosenSpecs":
        unreadable = {file: why for file, why in self.unreadable.items() if file in files}
        return ChosenSpecs([spec for spec in self.specs if spec.path in files], unreadable)


def split_paths(project: Project, typed: Sequence[str]) -> tuple[list[str], list[Path]]:
    """Those that name goldens, and those that name specs. A folder may be in both."""
    paths = {name: as_on_disk(Path(name)) for name in typed}
    of_specs = dict.fromkeys(name for name in typed if _specs_at(paths[name]))
    of_goldens = [
        name for name in typed if name not in of_specs or _has_goldens(project, paths[name])
    ]
    return of_goldens, [paths[name] for name in of_specs]


def spec_files_at(paths: Sequence[Path]) -> list[Path]:
    return each_once(file for path in paths for file in _specs_at(path))


def choose_specs(
    paths: Sequence[Path], *, grep: str = "", agent: str | None = None, in_writing: bool = False
) -> ChosenSpecs:
    """A wrong file stops no other. `agent` takes the place of each spec's own."""
    chosen = ChosenSpecs()
    for file in spec_files_at(paths):
        try:
            spec = read_spec(file, agent)
        except Problem as problem:
            chosen.unreadable[file] = str(problem)
            continue
        if any(has_words(words, grep) for words in (str(file), spec.description)):
            chosen.specs.append(replace(spec, is_in_writing=in_writing))
    for file in _misnamed_specs(paths):
        chosen.unreadable[file] = (
            f"{file} looks like a spec, but is not played. Give it a name that ends in .spec.yaml "
            "and starts with no dot, or add .off to its name."
        )
    return chosen


def _misnamed_specs(paths: Sequence[Path]) -> Iterator[Path]:
    named = set(map(real_path, paths))
    for file in (file for path in paths for file in misnamed_files(path, ENDINGS)):
        with suppress(Problem):
            if real_path(file) not in named and _WORKFLOW.search(read_text(file, errors="replace")):
                yield file


def _specs_at(path: Path) -> list[Path]:
    # A folder that cannot be read is left to the goldens, whose reader says so.
    with suppress(Problem):
        return spec_files(path)
    return []


def _has_goldens(project: Project, path: Path) -> bool:
    with suppress(OSError):
        if path.is_dir():
            agents = project.tested_agents() or project.agents()
            folders = (folder for agent in agents for folder in project.goldens_folders(agent))
            below = (real_path(folder).is_relative_to(real_path(path)) for folder in folders)
            return any(below) or any(
                file.parent == path or looks_like_golden(file) for file in golden_files(path)
            )
    return False
