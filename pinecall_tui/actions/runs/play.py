"""Having the gateway play a suite, and following it to its end."""

import contextlib
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pinecall_tui import gateway, store, sync
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.for_runs import versions_to_play
from pinecall_tui.core.errors import Problem, Refused, Unreachable, retry_after_of
from pinecall_tui.core.text import Json
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.goldens.phrases import with_usual_spellings
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.runs.run import (
    DECLARED,
    PROOF_BEFORE,
    RUNNING,
    SHRINK,
    AgentProcess,
    ProofTag,
    Run,
    RunSetup,
)
from pinecall_tui.models.runs.run_parts import Backlog, Part, is_no_free_line
from pinecall_tui.models.wire.runs import RunRow

_POLL_S = 2.0
_STEP_S = 0.05
_LET_GO_S = 0.2
# Each read is of the whole run, so the larger it has grown, the more changes make one read.
_COALESCE_S_A_CALL = 0.05
_GIVE_UP_OFFLINE_S = 90.0

Progress = Callable[[Run], object]


class RunInTheWay(Problem):
    """The agent has a run going. It may be a colleague's, or in the other environment."""

    def __init__(self, agent: str, run_id: str) -> None:
        super().__init__(f"{agent} is playing {run_id}, and plays one run at a time.")
        self.run_id = run_id


class StoppedFollowing(Problem):
    """The gateway cannot cancel a run: it plays on."""


@dataclass(frozen=True)
class Plan:
    agent: str
    suite: Sequence[Playable]
    process: AgentProcess
    # As `provider/model`. With none, the model that the agent declares.
    models: Sequence[str] = ()
    version: int | None = None
    repeat: int = 1
    # For a spoken run: {"voice": True}, and any noise on the line, by the gateway's names.
    line: Json = field(default_factory=dict)
    # Wait behind a run that is going, in place of raising RunInTheWay.
    waits: bool = False
    purpose: str = ""
    proof: ProofTag | None = None
    min_held: float = 1.0
    # On a proof's after side: by golden, the tools that failed before the change too.
    failed_before: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def play(
    session: Session,
    plan: Plan,
    progress: Progress = lambda run: None,
    stop: threading.Event | None = None,
    on_wait: Callable[[str], object] = lambda sentence: None,
    warn: Callable[[str], object] = lambda warning: None,
) -> Run:
    """The run once it has ended. It is in the store from its start, and after each change."""
    if not plan.suite:
        raise Problem(
            f"There is nothing to play for {plan.agent}. Write a golden, or approve a case."
        )
    if any(golden.case for golden in plan.suite) and (session.env == PRODUCTION or plan.line):
        raise Problem(
            "Cases are played only in writing, in the sandbox. Add --files to play the files."
        )
    session.store.prepare()
    setup = _setup_of(session, plan, warn)
    # Every part names its version: a canary or a save would otherwise choose it.
    plan = replace(plan, version=setup.version or None)
    backlog = Backlog(
        [with_usual_spellings(golden.golden) for golden in plan.suite], setup.models, plan.repeat
    )
    run: Run | None = None
    with _Follower(session, progress, stop) as follower:
        while backlog:
            if run and is_no_free_line(busy := run.parts[-1].get("error")):
                on_wait(f"Waiting for a call to end: {busy}.")
                follower.await_free_line(run)
            part = backlog.next_part()
            parts = (*(run.parts if run else ()), follower.start(plan, part, run))
            setup = replace(setup, part_count=len(parts) + backlog.goes_beyond(part))
            so_far = run or Run(follower.env, parts, has_more=True)
            run = follower.follow(replace(so_far, parts=parts, setup=setup))
            backlog.record(part, run.parts[-1])
            if (part_count := len(parts) + bool(backlog)) != setup.part_count:
                follower.report(run := replace(run, setup=replace(setup, part_count=part_count)))
            # Someone may start a run between two of our parts.
            plan = replace(plan, waits=True)
    assert run
    return replace(run, has_more=False)


def follow(
    session: Session, run_id: str, progress: Progress, stop: threading.Event | None = None
) -> Run:
    """A run that is going already."""

    session.store.prepare()
    with _Follower(session, progress, stop) as follower:
        return follower.follow(Run(follower.env, (gateway.runs.read_run(session.gateway, run_id),)))


def follow_again(session: Session, run: Run, stop: threading.Event) -> Run:
    """A stored run that we stopped following, until the part that it had reached ends."""
    # By its age, or behind a newer run, the stored one would pass for lost and not be read.
    now = gateway.runs.read_run(session.gateway, run.parts[-1]["id"])
    with _Follower(session, lambda run: None, stop) as follower:
        return follower.follow(replace(run, parts=(*run.parts[:-1], now)))


def _setup_of(session: Session, plan: Plan, warn: Callable[[str], object]) -> RunSetup:
    versions = versions_to_play(
        session, plan.agent, plan.process.corner, plan.version, is_spoken=bool(plan.line)
    )
    for warning in versions.warnings:
        warn(warning)
    return RunSetup(
        goldens=tuple(golden.name for golden in plan.suite),
        models=tuple(dict.fromkeys(plan.models)) or (DECLARED,),
        process=plan.process,
        cases={golden.name: golden.case.id for golden in plan.suite if golden.case},
        repaired=tuple(golden.name for golden in plan.suite if golden.is_repaired),
        repeat=plan.repeat,
        is_spoken=bool(plan.line),
        version=versions.own,
        team_version=versions.team,
        purpose=plan.purpose,
        proof=plan.proof,
        asked=tuple(_asked_by(golden, plan) for golden in plan.suite),
        min_held=plan.min_held,
    )


def _asked_by(golden: Playable, plan: Plan) -> Asked:
    asked = Asked.of(golden.golden, golden.source_call)
    if not golden.source_call:
        return asked
    # These only look for the fault. Leaving out plays without it would make it seem more common.
    if plan.purpose in (PROOF_BEFORE, SHRINK):
        return replace(asked, may_fail=None)
    return replace(asked, may_fail=plan.failed_before.get(golden.name, ()))


class _Follower:
    """Reads a run again when the feed says that it changed, and every few seconds regardless."""

    def __init__(self, session: Session, progress: Progress, stop: threading.Event | None) -> None:

        # The app may turn to the other environment while this goes on.
        self.env, self._gateway, self._context = session.env, session.gateway, session.sync_context
        self._progress, self._stop = progress, stop or threading.Event()
        self._changed, self._finished = threading.Event(), threading.Event()
        self._feed = gateway.stream.open_feed(self._gateway, ["run.changed"])

    def __enter__(self) -> "_Follower":
        threading.Thread(target=self._listen, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._feed.close()

    def _listen(self) -> None:
        with contextlib.suppress(Problem):
            for entry in self._feed:
                has_finished = (entry.get("data") or {}).get("finished")
                (self._finished if has_finished else self._changed).set()

    def _await_change(self, coalesce_s: float = _POLL_S) -> None:
        """A run's end is never kept waiting."""
        since = time.monotonic()
        while not self._stop.wait(_STEP_S):
            patience = min(coalesce_s, _POLL_S) if self._changed.is_set() else _POLL_S
            if self._finished.is_set() or time.monotonic() - since > patience:
                self._changed.clear()
                self._finished.clear()
                return
        raise StoppedFollowing("Stopped following. The gateway plays the run to its end.")

    def start(self, plan: Plan, part: Part, so_far: Run | None) -> RunRow:
        """Only a refusal is tried again: after a lost reply the run may be going, and paid for."""
        body = {"agent": plan.agent, "goldens": part.goldens, "version": plan.version, **plan.line}
        while True:
            try:
                return gateway.runs.start_run(
                    self._gateway, part.models, app=plan.process.app, **body
                )
            except Refused as refusal:
                if (blocking_run := gateway.runs.run_in_the_way(refusal)) is None:
                    raise
                if not plan.waits:
                    raise RunInTheWay(plan.agent, blocking_run) from None
            # The gateway says that a part has ended just before it lets go of the agent.
            is_our_last = so_far and blocking_run == so_far.parts[-1]["id"]
            if not is_our_last or self._stop.wait(_LET_GO_S):
                self._wait_between_parts(so_far)

    def await_free_line(self, so_far: Run) -> None:
        """The gateway dials a run's calls, so there is nothing to do but wait."""
        self._wait_between_parts(so_far)
        gateway.limits.dial_in_turn(
            self._gateway, lambda: None, lambda _: self._wait_between_parts(so_far), is_busy=True
        )

    def _wait_between_parts(self, so_far: Run | None) -> None:
        if so_far and so_far.setup:
            self.report(replace(so_far, setup=replace(so_far.setup, waited_at=time.time())))
        self._await_change()

    def follow(self, run: Run) -> Run:

        self.report(run)
        answered_at = time.monotonic()
        while True:
            try:
                if _is_going(run):
                    self._await_change(_COALESCE_S_A_CALL * len(run.parts[-1].get("calls") or ()))
                    now = gateway.runs.read_run(self._gateway, run.parts[-1]["id"])
                    run = replace(run, parts=(*run.parts[:-1], now))
                run = sync.runs.with_calls_read(self._context, run)
                answered_at = time.monotonic()
            except Unreachable as problem:
                wait_s = retry_after_of(problem)
                if time.monotonic() - answered_at + wait_s > _GIVE_UP_OFFLINE_S:
                    raise Problem(f"{problem} `runs show {run.id}` has its result later.") from None
                self._stop.wait(wait_s)
                self._await_change()
                continue
            self.report(run)
            if not _is_going(run):
                return run

    def report(self, run: Run) -> None:

        store.run_writes.save_run(self._context.store, run)
        self._progress(run)


def _is_going(run: Run) -> bool:
    return bool(run.parts[-1]["status"] == RUNNING and run.status == RUNNING)
