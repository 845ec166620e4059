"""The watch loop: play a round, wait for a save, play again."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pinecall_tui.actions.runs.play import StoppedFollowing
from pinecall_tui.actions.specs.select import spec_files_at
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.models.specs import Spec
from pinecall_tui.project.layout import Project
from pinecall_tui.project.watch import Change, watch_files, watch_project

_POLL_S = 0.2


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
    with _saves_of(watched) as incoming, suppress(StoppedFollowing):
        while not stop.is_set():
            try:
                play_round(saves)
            except StoppedFollowing:
                raise
            except Problem as problem:
                on_problem(problem)  # A file that is saved half-written must not end the watch.
            on_idle()
            saves = []
            while not (stop.is_set() or (saves and incoming.empty())):
                with suppress(queue.Empty):
                    saves += filter(matters, [incoming.get(timeout=_POLL_S)])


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
