"""The project's specs as they are on disk, each with its cached results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pinecall_tui import specs
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.models.specs.spec import Spec, SpecResult, spec_name


@dataclass(frozen=True)
class Listed:
    """With neither a spec nor a problem, it is a file from elsewhere that the verb played."""

    path: Path
    spec: Spec | None = None
    judge: str = ""
    problem: str | None = None
    saved_at: float = 0.0
    # Newest first.
    results: tuple[SpecResult, ...] = ()

    @property
    def name(self) -> str:
        return spec_name(self.path)

    @property
    def agent(self) -> str | None:
        return (
            self.spec.agent if self.spec else next((result.agent for result in self.results), None)
        )

    @property
    def last(self) -> SpecResult | None:
        return next(iter(self.results), None)

    def matches(self, search: str) -> bool:
        words = [self.name, self.agent, self.spec.description if self.spec else None]
        words.append(self.last.outcome if self.last else None)
        return search.casefold() in " ".join(filter(None, words)).casefold()


def read_project_specs(root: Path) -> list[Listed]:
    """Reads the disk. Paths are absolute, to match those of the stored results."""
    paths = specs.reading.project_spec_files(root)
    return [_read(path) for path in dict.fromkeys(map(real_path, paths))]


def _read(path: Path) -> Listed:
    try:
        spec = specs.reading.read_spec(path)
        return Listed(
            path, spec, specs.judges.judge_name(spec.judge), saved_at=path.stat().st_mtime
        )
    except (Problem, OSError) as problem:
        return Listed(path, problem=str(problem))


def with_results(files: Sequence[Listed], results: Iterable[SpecResult]) -> list[Listed]:
    """The project's own come first."""
    own = {entry.path: entry for entry in files}
    by_path: dict[Path, list[SpecResult]] = {path: [] for path in own}
    for result in results:
        by_path.setdefault(Path(result.file), []).append(result)
    return [
        replace(own.get(path) or Listed(path), results=tuple(found))
        for path, found in by_path.items()
    ]
