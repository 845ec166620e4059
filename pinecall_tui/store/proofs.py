"""Proofs and their plays. Only ids, digests and outcomes are kept, so an erasure leaves no words.

A case's name is read from the cache, and a play's reasons from its stored run.
"""

import functools
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, replace

from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.evidence import Stage
from pinecall_tui.models.proofs.plays import AFTER, ProofPlay
from pinecall_tui.models.proofs.proof import Proof, ProofSide
from pinecall_tui.models.proofs.trial import Trial
from pinecall_tui.models.runs.plays import Play
from pinecall_tui.store import inbox, runs
from pinecall_tui.store.database import IN_LIST
from pinecall_tui.store.files import Store

# A run's plays by call, and its error.
_Played = tuple[dict[str, Play], str | None]
_KEPT_FIELDS = (
    *("subject_id", "agent", "judge", "has_same_code", "why_no_base", "has_same_settings"),
    *("base", "before_version", "max_plays", "min_held", "repeat", "asked_at"),
)


def latest_proof(store: Store, *subject_ids: str) -> Proof | None:
    """The one last asked for, of a case's id or a group's `ids`. It may be out of date."""
    sql = f"select body from proofs where subject_id {IN_LIST} order by asked_at desc limit 1"
    return _proof_of(store, store.state.value(sql, [json.dumps(subject_ids)]))


def proofs_of_groups(store: Store, agent: str, versions: Collection[int]) -> list[Proof]:
    """The latest of each group, if it played one of these versions of the user's as "after"."""
    sql = "select body, max(asked_at) from proofs group by subject_id"
    found = (
        _proof_of(store, body)
        for body, _ in store.state.rows(sql)
        if (kept := store.state.parsed(body))
        and kept["judge"]
        and kept["agent"] == agent
        and kept["after"]["version"] in versions
    )
    return [proof for proof in found if proof]


def proof_by_id(store: Store, proof_id: str) -> Proof | None:
    return _proof_of(store, store.state.value("select body from proofs where id = ?", [proof_id]))


def with_kept_plays(store: Store, proof: Proof) -> Proof:
    """Whichever proof played them. Choosing another before does not undo what after did."""
    sql = (
        "select golden, side, outcome, checks, run, call, cost_usd from proof_plays"
        " where agent = ?1 and (before = ?2 or side = ?4) and after = ?3 and outcome != ?5"
        " order by id"
    )
    wanted = {*proof.trials, *(trial.digest for trial in proof.left_out)}
    rows = store.state.rows(sql, [*_sides_of(proof), AFTER, Outcome.PLAYING])
    plays: dict[str, list[ProofPlay]] = {}
    read_run = functools.cache(functools.partial(_plays_and_error, store))
    for digest, side, outcome, checks, *rest in rows:
        if digest in wanted:
            play = ProofPlay(side, Outcome(outcome), store.state.parsed(checks), *rest)
            plays.setdefault(digest, []).append(_with_reasons(read_run, play))
    return replace(proof.with_plays(plays), other_tries=_other_tries(store, proof))


def _other_tries(store: Store, proof: Proof) -> int:
    sql = (
        "select count(distinct after) from proof_plays where agent = ? and before = ?"
        f" and after != ? and side = ? and golden {IN_LIST}"
    )
    cases = json.dumps([trial.digest for trial in proof.cases])
    return int(store.state.value(sql, [*_sides_of(proof), AFTER, cases]))


def unfinished_plays(store: Store, proof: Proof) -> dict[tuple[str, str], set[tuple[str, int]]]:
    """By run and side, those that were still to come when a proof stopped following it."""
    sql = (
        "select run, side, golden, number from proof_plays"
        " where agent = ?1 and (before = ?2 or side = ?4) and after = ?3 and outcome = ?5"
        " order by id"
    )
    found: dict[tuple[str, str], set[tuple[str, int]]] = {}
    rows = store.state.rows(sql, [*_sides_of(proof), AFTER, Outcome.PLAYING])
    for run, side, digest, number in rows:
        found.setdefault((run, side), set()).add((digest, number))
    return found


def drop_unfinished_plays(store: Store, run_id: str) -> None:
    with store.state.transaction() as connection:
        sql = "delete from proof_plays where run = ? and outcome = ?"
        connection.execute(sql, [run_id, Outcome.PLAYING])


def save_proof(store: Store, proof: Proof) -> None:
    """What it is about. Its answers follow from its plays, whenever it is read."""
    body = {name: getattr(proof, name) for name in _KEPT_FIELDS} | {
        "before": asdict(proof.before),
        "after": asdict(proof.after),
        "cases": [_kept_trial(trial) for trial in proof.cases],
        "others": [_kept_trial(trial) for trial in proof.others],
        "left_out": [_kept_trial(trial) for trial in proof.left_out],
    }
    store.prepare_state()
    with store.state.transaction() as connection:
        connection.execute(
            "insert or replace into proofs (id, subject_id, asked_at, body) values (?, ?, ?, ?)",
            [proof.id, proof.subject_id, proof.asked_at, json.dumps(body)],
        )


def save_plays(store: Store, proof: Proof, plays: Mapping[tuple[str, int], ProofPlay]) -> None:
    """By the golden's digest, and which of its plays in that run it is."""
    sql = (
        "insert into proof_plays"
        " (agent, before, after, golden, number, side, run, call, outcome, checks, cost_usd)"
        " values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict (run, golden, number) do update"
        " set outcome = excluded.outcome, checks = excluded.checks, cost_usd = excluded.cost_usd,"
        " call = excluded.call"
    )
    with store.state.transaction() as connection:
        for key, play in plays.items():
            result = (play.outcome, json.dumps(play.checks), play.cost_usd)
            row = (*_sides_of(proof), *key, play.side, play.run, play.call, *result)
            connection.execute(sql, row)


def _sides_of(proof: Proof) -> tuple[str, str, str]:
    return proof.agent, proof.before.fingerprint, proof.after.fingerprint


def _plays_and_error(store: Store, run_id: str) -> _Played:
    if not (run := runs.run_by_id(store, run_id)):
        return {}, None
    plays = (play for cell in run.cells.values() for play in cell.plays)
    return {play.call: play for play in plays if play.call}, run.error


def _with_reasons(read_run: Callable[[str], _Played], play: ProofPlay) -> ProofPlay:
    if play.outcome == Outcome.HELD:
        return play
    by_call, error = read_run(play.run or "")
    if (found := by_call.get(play.call or "")) is None:
        return replace(play, reasons=(error,) if error else ())
    unpassed = (score for score in found.scores if not score.has_passed)
    return replace(play, reasons=tuple(f"{score.metric}: {score.reason}" for score in unpassed))


def _kept_trial(trial: Trial) -> Json:
    # A case is named after what its caller said.
    named = {"case": trial.case_id} if trial.case_id else {"name": trial.name}
    return named | {"digest": trial.digest, "checks": trial.judge_checks, "unread": trial.is_unread}


def _trial_of(store: Store, kept: Json) -> Trial:
    case = inbox.case_by_id(store, kept["case"]) if "case" in kept else None
    name = case.name if case else kept.get("name") or kept["case"]
    return Trial(
        name, kept["digest"], kept.get("case"), case, tuple(kept["checks"]), kept["unread"]
    )


def _proof_of(store: Store, body: str | None) -> Proof | None:
    if (kept := store.state.parsed(body)) is None:
        return None
    cases = tuple(_trial_of(store, trial) for trial in kept["cases"])
    proof = Proof(
        **{name: kept[name] for name in _KEPT_FIELDS},
        subject=kept["subject_id"] if kept["judge"] else cases[0].name,
        before=ProofSide(**kept["before"]),
        after=ProofSide(**kept["after"]),
        cases=cases,
        others=tuple(_trial_of(store, trial) for trial in kept["others"]),
        left_out=tuple(_trial_of(store, trial) for trial in kept["left_out"]),
        stage=Stage.DONE,
    )
    return with_kept_plays(store, proof)
