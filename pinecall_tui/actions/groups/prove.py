"""Proving a fix: the one action behind `prove`, the proof screen and MCP."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from pinecall_tui.actions.agents.pool import AgentPool, PoolOptions
from pinecall_tui.actions.cases.decide_now import decide_each_now
from pinecall_tui.actions.groups.prove_player import GatewayPlayer, SideChanged
from pinecall_tui.actions.groups.prove_subject import find_subject, line_up, with_base_goldens
from pinecall_tui.actions.groups.sides import Side, Sides, fingerprints, open_sides
from pinecall_tui.actions.runs.play import StoppedFollowing
from pinecall_tui.actions.runs.preflight import check_goldens
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count
from pinecall_tui.models.cases.case import APPROVED, Case
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.proofs.evidence import Stage
from pinecall_tui.models.proofs.loop import play_until_known
from pinecall_tui.models.proofs.proof import Proof, ProofSide
from pinecall_tui.models.proofs.rule import default_max_plays
from pinecall_tui.store import proofs

STOPPED = "It was stopped."


@dataclass(frozen=True)
class ProofRequest:
    # A case's name or a group's id.
    subject: str
    # A git ref, and a version of the user's corner. None is what everybody else has.
    base: str | None = None
    before_version: int | None = None
    max_plays: int | None = None
    min_held: float = 1.0
    repeat: int = 1
    # If it is proven already, leave out the cases that have joined the group since.
    skips_newcomers: bool = False


def prove(
    pool: AgentPool,
    request: ProofRequest,
    on_progress: Callable[[Proof], object] = lambda proof: None,
    stop: threading.Event | None = None,
) -> Proof:
    """Blocks, and continues what was played on the same two sides before.

    A Problem is raised only before anything is spent. After that, and when `stop` is set, it
    returns the proof so far with an `interruption`.
    """
    # The app may turn to the other environment meanwhile.
    session = pool.session.pinned_to(pool.session.env)
    subject = find_subject(session, request.subject)
    session.store.prepare()
    lineup = line_up(session, subject)
    proof = Proof(
        subject=subject.name,
        subject_id=subject.id,
        agent=subject.agent,
        judge=subject.judge,
        cases=lineup.cases,
        others=lineup.others,
        left_out=lineup.left_out,
        base=request.base,
        before_version=request.before_version,
        max_plays=request.max_plays or default_max_plays(len(lineup.cases)),
        min_held=request.min_held,
        repeat=request.repeat,
        asked_at=time.time(),
    ).with_notes(*lineup.notes)
    on_progress(proof)
    with open_sides(
        pool, subject.agent, base=request.base, before_version=request.before_version
    ) as sides:
        proof = _on_sides(proof, sides)
        if request.skips_newcomers:
            proof = _without_newcomers(session, proof)
        if sides.are_same:
            return replace(proof, stage=Stage.DONE)
        goldens = [lineup.goldens[digest] for digest in proof.trials]
        proof = proof.with_notes(*check_goldens(session, subject.agent, goldens))
        if sides.base:
            lineup = with_base_goldens(session, subject.agent, lineup, sides.base)
            proof = replace(proof, others=lineup.others).with_notes(*lineup.notes)
        proof = proofs.with_kept_plays(session.store, proof)
        proof = replace(proof, earlier_plays=len(proof.plays))
        proofs.save_proof(session.store, proof)
        player = GatewayPlayer(
            session,
            proof,
            lineup.goldens,
            sides,
            why_out_of_date=lambda proof: why_out_of_date(session, proof, options=pool.options),
            on_progress=on_progress,
            stop=stop or pool.closed,
        )
        return _play_to_the_end(player)


def _on_sides(proof: Proof, sides: Sides) -> Proof:
    def described(side: Side) -> ProofSide:
        return ProofSide(side.words, side.fingerprint, side.version, side.process.app)

    return replace(
        proof,
        before=described(sides.before),
        after=described(sides.after),
        has_same_code=sides.has_same_code,
        why_no_base=sides.why_no_base,
        has_same_settings=sides.before.version == sides.after.version,
    ).with_notes(*sides.notes)


def _without_newcomers(session: Session, proof: Proof) -> Proof:
    kept = proofs.proof_by_id(session.store, proof.id)
    if kept is None or not kept.is_proven:
        return proof
    seen = {trial.case_id for trial in kept.cases}
    cases = tuple(trial for trial in proof.cases if trial.case_id in seen)
    newcomers = tuple(trial for trial in proof.cases if trial.case_id not in seen)
    if not (cases and newcomers):
        return proof
    note = f"{count(len(newcomers), 'case')} joined after the proof, and stayed out of it."
    return replace(proof, cases=cases, left_out=(*proof.left_out, *newcomers)).with_notes(note)


def _play_to_the_end(player: GatewayPlayer) -> Proof:
    try:
        player.collect_unfinished()
        return play_until_known(player.proof, player.play)
    except SideChanged as change:
        proof = replace(player.proof, out_of_date=str(change))
    except StoppedFollowing:
        proof = replace(player.proof, interruption=STOPPED)
    except Problem as problem:
        proof = replace(player.proof, interruption=str(problem))
    return replace(proof, stage=Stage.DONE, playing_side=None, playing={})


def why_out_of_date(
    session: Session, proof: Proof, *, offline: bool = False, options: PoolOptions | None = None
) -> str | None:
    """It reads the project's files and the settings, and starts nothing."""
    before, after = fingerprints(
        session.pinned_to(SANDBOX),
        proof.agent,
        base=proof.base,
        before_version=proof.before_version,
        offline=offline,
        options=options,
    )
    if before != proof.before.fingerprint:
        return "What it was compared with has changed: the team's settings, or the base's code."
    return None if after == proof.after.fingerprint else "Your code or settings have changed."


def kept_proof(session: Session, *subject_ids: str, offline: bool) -> Proof | None:
    """The latest of a case's id or a group's `ids`, with `out_of_date` filled in."""
    if (proof := proofs.latest_proof(session.store, *subject_ids)) is None:
        return None
    try:
        return replace(proof, out_of_date=why_out_of_date(session, proof, offline=offline))
    except Problem as problem:
        return replace(proof, out_of_date=f"Its two sides could not be read again. {problem}")


def approve_proven(session: Session, proof: Proof) -> list[Case]:
    """Those that it proved and that still wait. One that a colleague has decided stays theirs."""
    if proof.cases_to_approve and (why := why_out_of_date(session, proof)):
        raise Problem(f"Nothing was approved. {why} Prove it again.")
    return decide_each_now(session, proof.cases_to_approve, Verdict(APPROVED))
