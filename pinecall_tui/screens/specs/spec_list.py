"""The project's specs as they are on disk, each with the results that the cache holds of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.models.specs import Spec, SpecResult, spec_name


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
        return self.spec.agent if self.spec else next((r.agent for r in self.results), None)

    @property
    def last(self) -> SpecResult | None:
        return next(iter(self.results), None)

    def matches(self, search: str) -> bool:
        words = [self.name, self.agent, self.spec.description if self.spec else None]
        words.append(self.last.outcome if self.last else None)
        return search.casefold() in " ".join(filter(None, words)).casefold()


def read_project_specs(root: Path) -> list[Listed]:
    """Blocks. Each has its whole path, as its stored results have."""
    from pinecall_tui.specs.reading import project_spec_files

    return [_read(path) for path in dict.fromkeys(map(real_path, project_spec_files(root)))]


def _read(path: Path) -> Listed:
    from pinecall_tui.specs.judges import judge_name
    from pinecall_tui.specs.reading import read_spec

    try:
        spec = read_spec(path)
        return Listed(path, spec, judge_name(spec.judge), saved_at=path.stat().st_mtime)
    except (Problem, OSError) as problem:
        return Listed(path, problem=str(problem))


def with_results(files: Sequence[Listed], results: Iterable[SpecResult]) -> list[Listed]:
    """The project's own come first."""
    own = {one.path: one for one in files}
    by_path: dict[Path, list[SpecResult]] = {path: [] for path in own}
    for result in results:
        by_path.setdefault(Path(result.file), []).append(result)
    return [
        replace(own.get(path) or Listed(path), results=tuple(found))
        for path, found in by_path.items()
    ]
