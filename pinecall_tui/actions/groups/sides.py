"""The two sides of a proof: what everybody else has, and what the user would hand over."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from pinecall_tui.actions.agents.local_agent import agent_variables, class_file, why_not_started
from pinecall_tui.actions.agents.pool import AgentPool, PoolOptions
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import corner_meant, read_settings, read_versions
from pinecall_tui.actions.settings.for_runs import baseline_version
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, command, listed
from pinecall_tui.models.runs.run import AgentProcess
from pinecall_tui.models.settings.secrets import masked
from pinecall_tui.models.settings.versions import CORNER_NAMES, TEAM, YOURS, Version
from pinecall_tui.project import base_copies, git_copy, installed
from pinecall_tui.project.agent_code import Code, is_within
from pinecall_tui.project.git_change import (
    BaseCode,
    CodeChange,
    ids_of,
    read_change,
    read_folder,
    without_base,
)
from pinecall_tui.project.serve_process import Output, ServeProcess


@dataclass(frozen=True)
class Side:
    process: AgentProcess
    # For `Plan`. None when the corner has no version.
    version: int | None
    # A digest of its code and its settings in effect.
    fingerprint: str
    # "the team's v3, on main at 1a2b3c4"
    words: str


@dataclass(frozen=True)
class Sides:
    before: Side
    after: Side
    has_same_code: bool
    # Sentences to show before anything is played.
    notes: tuple[str, ...] = ()
    base: BaseCode | None = None
    # Why there is no `base`, as a clause.
    why_no_base: str = ""

    @property
    def are_same(self) -> bool:
        return self.before.fingerprint == self.after.fingerprint


@dataclass(frozen=True)
class _Choice:
    """A version of the process's corner, and the team's beneath it."""

    own: Version
    team: Version
    corner: str

    @property
    def in_effect(self) -> Json:
        return self.team.config | self.own.config

    @property
    def words(self) -> str:
        if self.corner != YOURS:
            return _teams(self.own)
        if not self.own.config:
            return _teams(self.team)
        return f"your v{self.own.number}" + (f" over {_teams(self.team)}" * bool(self.team.number))


def fingerprints(
    session: Session,
    agent: str,
    *,
    base: str | None = None,
    before_version: int | None = None,
    offline: bool = False,
    options: PoolOptions | None = None,
) -> tuple[str, str]:
    """Before and after, as `open_sides` would give them. It starts nothing and saves nothing."""
    change = _read_change(AgentPool(session, options), agent, base)
    return _fingerprints(change, *_choose(session, agent, before_version, offline=offline))


def has_changed_code(session: Session, agent: str) -> bool:
    return bool(_read_change(AgentPool(session), agent, None).changed)


@contextmanager
def open_sides(
    pool: AgentPool, agent: str, *, base: str | None = None, before_version: int | None = None
) -> Iterator[Sides]:
    """Blocks until both can play. Neither process is restarted until the block ends."""
    session = pool.session.pinned_to(pool.session.env)
    base_copies.remove_abandoned_copies()
    change = _read_change(pool, agent, base)
    before, after = _choose(session, agent, before_version, offline=False)
    changed = change.changed
    with ExitStack() as stack:
        second = None
        if change.before and changed:
            installed.refuse_if_mixed(change.before, changed)
            second = stack.enter_context(_base_process(session, agent, change.before))
            # That took seconds, in which a file may have been saved.
            change = replace(change, after=_read_change(pool, agent, base).after)
        # The gateway describes an agent by its newest process, so that must be the working tree's.
        restart = second is not None or _reaches_outside(change)
        process = stack.enter_context(
            pool.using(pool.process_for(agent, session.env, restart=restart))
        )
        if process.corner != after.corner:
            raise Problem(
                f"{agent} runs in {process.words}, which has neither your code nor your settings. "
                "Prove it from the agent's project, or start the agent with your own key."
            )
        played = before.own.number
        if masked(before.in_effect) == masked(after.in_effect):
            played = after.own.number
        elif not played:
            played = baseline_version(session, agent)
            # Saving it gives the user's own settings a new number.
            before, after = _choose(session, agent, before_version, offline=False)
        digests = _fingerprints(change, before, after)
        code_words = _code_words(change, process)
        sides = Sides(
            Side(second or process, played or None, digests[0], f"{before.words}, {code_words[0]}"),
            Side(process, after.own.number or None, digests[1], f"{after.words}, {code_words[1]}"),
            has_same_code=second is None,
            base=change.before,
            why_no_base=change.why_no_base,
        )
        yield replace(sides, notes=tuple(_notes(change, sides)))


def _read_change(pool: AgentPool, agent: str, base: str | None) -> CodeChange:
    project, options = pool.session.project, pool.options
    is_here = bool(options.file) or agent in project.agents()
    if not is_here:
        return without_base({}, f"this folder does not have the code of {agent}", base)
    file = class_file(project, agent, options.file)
    if pool.starts_here(agent):
        return read_change(project.root, file, base)
    return without_base(read_folder(project.root, file), f"{agent} is not started here", base)


def _choose(
    session: Session, agent: str, before_version: int | None, *, offline: bool
) -> tuple[_Choice, _Choice]:
    corner, settings = corner_meant(session), read_settings(session, agent, offline=offline)
    team = settings.control(TEAM) if corner == YOURS else Version()
    after = _Choice(settings.current(corner), team, corner)
    if not before_version:
        return (replace(after, own=Version()) if corner == YOURS else after), after
    for version in read_versions(session, agent, corner, offline=offline):
        if version.number == before_version:
            return replace(after, own=version), after
    history = command("pinecall-tui", "agent", "history", agent=agent)
    raise Problem(
        f"--before {before_version}: {CORNER_NAMES[corner]} has no v{before_version} of {agent}. "
        f"`{history}` lists its versions."
    )


def _fingerprints(change: CodeChange, before: _Choice, after: _Choice) -> tuple[str, str]:
    old_code = change.before.code if change.before and change.changed else change.after
    return _digest(old_code, before), _digest(change.after, after)


def _digest(code: Code, choice: _Choice) -> str:
    # Masked, as the cache has them, so that it is the same offline.
    text = json.dumps([ids_of(code), masked(choice.in_effect)], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def _reaches_outside(change: CodeChange) -> bool:
    """The pool notices a save only inside the project."""
    root = str(change.before.root) if change.before else "."
    return not all(is_within(path, root) for path in change.after)


@contextmanager
def _base_process(session: Session, agent: str, before: BaseCode) -> Iterator[AgentProcess]:
    if why := why_not_started(session, takes_calls=False):
        raise Problem(why)
    with git_copy.copy_of(before) as copy, ExitStack() as stack:
        try:
            launch = git_copy.launch_of(before, copy, agent, agent_variables(session))
            process = ServeProcess(launch, Output())
            stack.callback(process.stop)
            process.await_ready()
        except Problem as problem:
            raise Problem(
                f"On {before.base.words}, {problem} That is the code before your change, in "
                "today's environment. Name a commit that starts with --base."
            ) from None
        words = f"the process of {before.base.words}"
        yield AgentProcess(process.app or "", corner_meant(session), words, is_local=True)


def _teams(version: Version) -> str:
    return f"the team's v{version.number}" if version.number else "no settings"


def _code_words(change: CodeChange, process: AgentProcess) -> tuple[str, str]:
    own = "on your working tree" if process.is_local else f"on {process.words}"
    return (f"on {change.before.base.words}" if change.before else own), own


def _notes(change: CodeChange, sides: Sides) -> Iterator[str]:
    if change.why_no_base:
        yield (
            f"Both sides play the same code, since {change.why_no_base}. "
            "Only a change in the settings can be proven."
        )
    elif sides.are_same:
        yield "Before and after are the same in code and settings, so there is no change to prove."
    if manifests := installed.changed_dependencies(change.changed):
        yield f"You changed {listed(manifests)}, but both sides use the packages installed now."
