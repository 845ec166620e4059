"""Following an agent's code, goldens and specs as they are saved."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.core.files import real_path
from pinecall_tui.project import sources
from pinecall_tui.project.layout import AGENT_FILES, Project

_STEP_S = 0.05
# A save is often several writes: a rename, a formatter, "save all".
_QUIET_S = 0.15
# For what no event tells of: a folder made since we began, or a mount that sends none.
_LOOK_ANYWAY_S = 2.0
_CLASS_SUFFIXES = {Path(name).suffix for name in AGENT_FILES}


@dataclass(frozen=True)
class Change:
    has_code: bool
    paths: tuple[Path, ...]


@contextlib.contextmanager
def watch_project(
    project: Project,
    agent: str,
    extra_paths: Iterable[Path] = (),
    stop: threading.Event | None = None,
    *,
    ignored: Iterable[Path] = (),
) -> Iterator[Iterator[Change]]:
    """Each Change is all that was saved since the one before, or since entering.

    `extra_paths` are golden files and folders, or a class file. `ignored` are the files that the
    caller writes. The iterator ends when `stop` is set.
    """
    extras = [path.absolute() for path in extra_paths]
    file = next((path for path in extras if path.suffix in _CLASS_SUFFIXES), None)
    goldens = project.places_for_goldens(agent)
    # A folder above the agent's goldens stands for them, and not for every JSON file in it.
    above = {
        folder for place in goldens if os.path.lexists(place) for folder in real_path(place).parents
    }
    goldens += [path for path in extras if path != file and real_path(path) not in above]
    code = sources.Sources(project, agent, file).likely_read
    watch = _Watch(code, lambda: goldens, {real_path(path) for path in ignored})
    with _listening(watch, stop) as changes:
        yield changes


def watch_files(
    find: Callable[[], list[Path]], stop: threading.Event | None = None
) -> contextlib.AbstractContextManager[Iterator[Change]]:
    """The same for whichever files `find` names at the time, so a new one counts as saved."""
    return _listening(_Watch(dict, find, set()), stop)


@contextlib.contextmanager
def _listening(watch: "_Watch", stop: threading.Event | None) -> Iterator[Iterator[Change]]:
    listener = threading.Thread(target=watch.listen, daemon=True)
    listener.start()
    try:
        yield watch.changes(stop or threading.Event())
    finally:
        watch.closed.set()
        listener.join()


class _Watch:
    """Events only wake it: what changed is read from the files, so none is lost or doubled."""

    def __init__(
        self,
        code: Callable[[], sources.Stamps],
        tests: Callable[[], list[Path]],
        ignored: set[Path],
    ) -> None:
        self._code, self._tests, self._ignored = code, tests, ignored
        self._woken = threading.Event()
        self.closed = threading.Event()
        self._seen = self._look()

    def _look(self) -> tuple[sources.Stamps, sources.Stamps]:
        code, goldens = self._code(), sources.golden_stamps(self._tests())
        return {path: stamp for path, stamp in code.items() if path not in goldens}, goldens

    def listen(self) -> None:
        import watchfiles  # noqa: PLC0415 (slow to import, and only a watch needs it)

        folders = {path.parent for stamps in self._seen for path in stamps}
        # With no events, such as past the system's limit on watches, we still look by the clock.
        with contextlib.suppress(OSError, RuntimeError):
            for _ in watchfiles.watch(
                *folders, watch_filter=None, recursive=False, stop_event=self.closed, debounce=200
            ):
                self._woken.set()

    def changes(self, stop: threading.Event) -> Iterator[Change]:
        while not (stop.is_set() or self.closed.is_set()):
            if change := self._take_change(stop):
                yield change
                continue
            deadline = time.monotonic() + _LOOK_ANYWAY_S
            while not (self._woken.is_set() or stop.wait(_STEP_S) or time.monotonic() > deadline):
                pass

    def _take_change(self, stop: threading.Event) -> Change | None:
        self._woken.clear()
        before, now = self._seen, self._seen
        while (again := self._look()) != now:
            now = again
            if stop.wait(_QUIET_S):
                return None
        self._seen = now
        code, goldens = (
            [
                path
                for path in sources.changed_files(old, new)
                if real_path(path) not in self._ignored
            ]
            for old, new in zip(before, now, strict=True)
        )
        return Change(bool(code), tuple(sorted(code + goldens))) if code or goldens else None
