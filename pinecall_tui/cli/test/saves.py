"""The saves that `test --watch` waits for, and what each one asks to be played again."""

import argparse
import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pinecall_tui.actions.specs.select import spec_files_at
from pinecall_tui.cli import output
from pinecall_tui.cli.test.reports import report_paths
from pinecall_tui.cli.test.request import Request
from pinecall_tui.core.files import real_path
from pinecall_tui.models.specs import Spec
from pinecall_tui.project.watch import Change, watch_files, watch_project

_LOOK_S = 0.5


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


Saves = queue.SimpleQueue[Save]


def await_saves(saves: Saves, matters: Callable[[Save], bool]) -> list[Save]:
    """All that was saved, during the last round or after it."""
    taken: list[Save] = []
    while not (taken and saves.empty()):
        # On Windows, Ctrl+C cannot interrupt a wait with no end.
        with suppress(queue.Empty):
            if matters(save := saves.get(timeout=_LOOK_S)):
                taken.append(save)
    paths = list(
        dict.fromkeys(output.shown_path(path) for one in taken for path in one.change.paths)
    )
    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    output.note(f"\nSaved: {paths[0]}{more}")
    return taken


@contextmanager
def saves_of(args: argparse.Namespace, request: Request, agents: Sequence[str]) -> Iterator[Saves]:
    saves, stop = Saves(), threading.Event()
    typed = [Path(name) for one in request.choice.paths for name in (one, f"{one}.json")]
    extras = [*typed, args.file] if args.file else typed
    watches: dict[str | None, AbstractContextManager[Iterator[Change]]] = {
        agent: watch_project(request.project, agent, extras, stop, ignored=report_paths(args))
        for agent in agents
    }
    if request.spec_paths:
        watches[None] = watch_files(partial(spec_files_at, request.spec_paths), stop)

    def pass_on(agent: str | None, changes: Iterable[Change]) -> None:
        for change in changes:
            # A spec that lies beside the agent's code is not code.
            specs = set(map(real_path, spec_files_at(request.spec_paths)))
            if agent is None or set(map(real_path, change.paths)) - specs:
                saves.put(Save(agent, change))

    with ExitStack() as stack:
        for agent, watch in watches.items():
            changes = stack.enter_context(watch)
            threading.Thread(target=pass_on, args=(agent, changes), daemon=True).start()
        stack.callback(stop.set)
        yield saves
