"""The watch loop: play a round, wait for a save, play again."""

import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pinecall_tui.actions.runs.play import StoppedFollowing
from pinecall_tui.actions.specs.select import spec_files_at
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.models.specs.spec import Spec
from pinecall_tui.project.layout import Project
from pinecall_tui.project.sources import is_program
from pinecall_tui.project.watch import Change, watch_files, watch_project

_POLL_S = 0.2
_MOST_ECHOES = 3
# A file is stamped by a coarser clock than ours.
_CLOCK_TICK_S = 0.05


@dataclass(frozen=True)
class Watched:
    project: Project
    agents: Sequence[str]
    # Goldens, or a class file, that may lie outside the project's layout.
    extra_paths: Sequence[Path] = ()
    spec_paths: Sequence[Path] = ()
    # Files that a round writes.
    ignored: Sequence[Path] = ()


@dataclass(frozen=True)
class Save:
    # None for a save of specs.
    agent: str | None
    change: Change

    def concerns(self, spec: Spec) -> bool:
        """A judge costs money, so only its own file or its agent's code plays a spec again."""
        if self.agent is None:
            return spec.path in self.change.paths
        return self.agent == spec.agent and self.change.has_code


def watch(
    watched: Watched,
    play_round: Callable[[list[Save]], object],
    on_problem: Callable[[Problem], object],
    *,
    on_idle: Callable[[], object] = lambda: None,
    matters: Callable[[Save], bool] = lambda save: True,
    stop: threading.Event | None = None,
) -> None:
    """Until `stop` is set. Each round is given what was saved since the last one began."""
    stop = stop or threading.Event()
    saves: list[Save] = []
    echoes = 0

    def next_saves(incoming: queue.SimpleQueue[Save]) -> list[Save]:
        found: list[Save] = []
        while not (stop.is_set() or (found and incoming.empty())):
            with suppress(queue.Empty):
                found += filter(matters, [incoming.get(timeout=_POLL_S)])
        return found

    with _saves_of(watched) as incoming, suppress(StoppedFollowing):
        while not stop.is_set():
            began_at = time.time()
            try:
                play_round(saves)
            except StoppedFollowing:
                raise
            except Problem as problem:
                on_problem(problem)  # A file that is saved half-written must not end the watch.
            is_echo = partial(_is_data_written_between, began_at, time.time())
            on_idle()
            saves = next_saves(incoming)
            echoes = echoes + 1 if all(map(is_echo, saves)) else 0
            # An agent that writes a file on each call would otherwise be played for ever.
            if saves and echoes >= _MOST_ECHOES:
                on_problem(_echo_problem(saves[0].change.paths[0]))
                while saves and all(map(is_echo, saves)):
                    saves = next_saves(incoming)


def _is_data_written_between(start: float, end: float, save: Save) -> bool:
    try:
        return save.change.has_code and all(
            not is_program(path) and start - _CLOCK_TICK_S <= path.stat().st_mtime <= end
            for path in save.change.paths
        )
    except OSError:
        return False


def _echo_problem(path: Path) -> Problem:
    return Problem(
        f"{path} changes during every round, so the agent may be writing it, and no round follows. "
        "Save a file to play again, or have the agent write under logs/."
    )


@contextmanager
def _saves_of(watched: Watched) -> Iterator[queue.SimpleQueue[Save]]:
    saves, stop = queue.SimpleQueue[Save](), threading.Event()
    watches: dict[str | None, AbstractContextManager[Iterator[Change]]] = {
        agent: watch_project(
            watched.project, agent, watched.extra_paths, stop, ignored=watched.ignored
        )
        for agent in watched.agents
    }
    if watched.spec_paths:
        watches[None] = watch_files(partial(spec_files_at, watched.spec_paths), stop)

    def pass_on(agent: str | None, changes: Iterable[Change]) -> None:
        for change in changes:
            # A spec that lies beside the agent's code is not code.
            specs = set(map(real_path, spec_files_at(watched.spec_paths)))
            if agent is None or set(map(real_path, change.paths)) - specs:
                saves.put(Save(agent, change))

    with ExitStack() as stack:
        for agent, watcher in watches.items():
            changes = stack.enter_context(watcher)
            threading.Thread(target=pass_on, args=(agent, changes), daemon=True).start()
        stack.callback(stop.set)
        yield saves
