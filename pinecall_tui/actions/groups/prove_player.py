"""Playing a proof's batches on the gateway, and keeping each play as it ends."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from http import HTTPStatus
from itertools import product

from pinecall_tui.actions.groups.sides import Sides
from pinecall_tui.actions.runs.play import Plan, StoppedFollowing, follow_again, play
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem, Refused
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.runs.run import DECLARED, PROOF_AFTER, PROOF_BEFORE, Run
from pinecall_tui.store import proofs, runs

# By the golden's digest, and which of its plays in the run it is.
_Plays = dict[tuple[str, int], ProofPlay]


class SideChanged(Problem):
    """The code or the settings of a side are no longer those that the proof began with."""


class GatewayPlayer:
    """`proof` is the newest snapshot, for when a batch is cut short."""

    def __init__(
        self,
        session: Session,
        proof: Proof,
        goldens: Mapping[str, Playable],
        sides: Sides,
        *,
        why_out_of_date: Callable[[Proof], str | None],
        on_progress: Callable[[Proof], object],
        stop: threading.Event,
    ) -> None:
        self.proof = proof
        self._session, self._goldens = session, goldens
        self._sides = {BEFORE: sides.before, AFTER: sides.after}
        self._why_out_of_date, self._on_progress, self._stop = why_out_of_date, on_progress, stop

    def play(self, proof: Proof, side: str, times: Mapping[str, int]) -> Proof:
        self._show(replace(proof, playing_side=side, playing=dict(times)))
        for repeat, digests in self._runs_for(times):
            if self._stop.is_set():
                raise StoppedFollowing("Stopped.")
            self._play_run(side, digests, repeat)
        return replace(self.proof, playing_side=None, playing={})

    def collect_unfinished(self) -> None:
        """The gateway plays on after a stop, and stopping must not be a way to lose a bad play."""
        store = self._session.store
        for (run_id, side), wanted in proofs.unfinished_plays(store, self.proof).items():
            if run := self._ended_run(run_id):
                digests = [digest for digest, _ in wanted if self._is_in(run, digest)]
                found = self._plays_in(run, side, digests, 0)
                kept = {key: self._after_a_stop(run, found[key]) for key in found.keys() & wanted}
                self._keep(run, kept)
            proofs.drop_unfinished_plays(store, run_id)
            proof = proofs.with_kept_plays(store, self.proof)
            self._show(replace(proof, earlier_plays=len(proof.plays)))

    def _ended_run(self, run_id: str) -> Run | None:
        """None when the cache or the gateway no longer has it."""
        run = runs.run_by_id(self._session.store, run_id)
        try:
            return run and follow_again(self._session, run, self._stop)
        except Refused as refusal:
            if refusal.status != HTTPStatus.NOT_FOUND:
                raise
            return None

    def _after_a_stop(self, run: Run, played: ProofPlay) -> ProofPlay:
        """The process's end may be what broke the last call. It lived through the others."""
        process = run.setup.process if run.setup else None
        has_ended = not process or process.app != self._sides[played.side].process.app
        last = [opened["call"] for opened in run.parts[-1].get("calls") or ()][-1:]
        if has_ended and played.call in last and played.outcome == Outcome.BROKEN:
            return replace(played, outcome=Outcome.STOPPED, checks={})
        return played

    def _is_in(self, run: Run, digest: str) -> bool:
        return digest in self._goldens and (self._goldens[digest].name, DECLARED) in run.cells

    def _keep(self, run: Run, plays: _Plays) -> None:
        if why := self._why_out_of_date(self.proof):
            proofs.drop_unfinished_plays(self._session.store, run.id)
            raise SideChanged(why)
        proofs.save_plays(self._session.store, self.proof, plays)

    def _runs_for(self, times: Mapping[str, int]) -> list[tuple[int, list[str]]]:
        """A run repeats all its goldens alike, and cannot tell two of one name apart."""
        batches: list[tuple[int, dict[str, str]]] = []
        for digest, repeat in times.items():
            name = self._goldens[digest].name
            fitting = (named for same, named in batches if same == repeat and name not in named)
            if (named := next(fitting, None)) is None:
                batches.append((repeat, named := {}))
            named[name] = digest
        return [(repeat, list(named.values())) for repeat, named in batches]

    def _play_run(self, side: str, digests: list[str], repeat: int) -> None:
        proof, goldens = self.proof, [self._goldens[digest] for digest in digests]
        kept: _Plays = {}
        awaited: _Plays = {}

        def keep(run: Run, *, has_ended: bool = False) -> None:
            if not awaited:
                to_play = ProofPlay(side, Outcome.PLAYING, run=run.id)
                awaited.update(dict.fromkeys(product(digests, range(repeat)), to_play))
                proofs.save_plays(self._session.store, proof, awaited)
            found = self._plays_in(run, side, digests, repeat if has_ended else 0)
            if not (new := {key: play for key, play in found.items() if kept.get(key) != play}):
                return
            # Before a play is shown, so that no edit made in answer to it can undo it.
            self._keep(run, new)
            kept.update(new)
            to_come = {
                digest: number
                for digest, asked in proof.playing.items()
                if (number := asked - sum(key[0] == digest for key in kept))
            }
            # From the store, where another proof of these two sides may be adding plays too.
            now = proofs.with_kept_plays(self._session.store, self.proof)
            self._show(replace(now, playing=to_come))

        plan = Plan(
            proof.agent,
            goldens,
            self._sides[side].process,
            version=self._sides[side].version,
            repeat=repeat,
            waits=True,
            purpose=PROOF_BEFORE if side == BEFORE else PROOF_AFTER,
            proof=proof.tag,
            failed_before=self._tools_failed_before(digests) if side == AFTER else {},
        )
        keep(play(self._session, plan, keep, self._stop, self._note, self._note), has_ended=True)

    def _tools_failed_before(self, digests: list[str]) -> dict[str, tuple[str, ...]]:
        """By golden. A sandbox may lack the record that a real call's tool found."""
        before = {digest: self.proof.trials[digest].plays_on(BEFORE) for digest in digests}
        run_ids = {played.run for plays in before.values() for played in plays if played.run}
        stored = (runs.run_by_id(self._session.store, run_id) for run_id in run_ids)
        failed: dict[str | None, set[str]] = {
            call: {tool.code for tool in evidence.failed_tools}
            for run in filter(None, stored)
            for call, evidence in run.evidence.items()
        }
        return {
            self._goldens[digest].name: tuple(
                sorted({tool for played in plays for tool in failed.get(played.call, ())})
            )
            for digest, plays in before.items()
        }

    def _plays_in(self, run: Run, side: str, digests: list[str], expected: int) -> _Plays:
        """Those whose logs were asked for, and a "not played" for each that is still missing."""
        found: _Plays = {}
        for digest in digests:
            plays = run.cells[self._goldens[digest].name, DECLARED].plays
            for number, played in enumerate(plays):
                if expected or played.evidence:
                    found[digest, number] = ProofPlay.of(side, run.id, played)
            for number in range(len(plays), expected):
                found[digest, number] = ProofPlay(side, Outcome.NOT_PLAYED, run=run.id)
        return found

    def _note(self, note: str) -> None:
        self._show(self.proof.with_notes(note))

    def _show(self, proof: Proof) -> None:
        self.proof = proof
        self._on_progress(proof)
