"""Runs of goldens. One of ours may be several of the gateway's, its parts, read as one."""

import re
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property

from pinecall_tui.core.text import Json
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.plays import Play, Score
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.stats import wilson_interval
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.models.wire.runs import Matrix, RunRow, ScoreRow

# A run's status. LOST is ours: a gateway that is killed leaves its run running for good.
RUNNING, DONE, FAILED, LOST = "running", "done", "failed", "lost"
LOST_AFTER_S = 16 * 60
_BETWEEN_PARTS_S = 10

PROOF_BEFORE, PROOF_AFTER = "proof, before", "proof, after"
SHRINK = "shrink"
DRAFT = "draft"

# The column of a run that named no model.
DECLARED = "declared"
_REPEAT = re.compile(r"(.+) \(repeat \d+\)", re.DOTALL)


def repeat_name(golden: str, number: int) -> str:
    """The gateway tells plays apart by name alone."""
    return golden if number == 1 else f"{golden} (repeat {number})"


def draft_name(source: str) -> str:
    """For a play of the editor's draft. Erasure knows its case's name or its call's id by it."""
    return f"{source} (draft)"


def cut_name(case: str, number: int) -> str:
    """For one play of a case that has lost some turns. Erasure knows the case by it."""
    return f"{case} (cut {number})"


@dataclass(frozen=True)
class AgentProcess:
    """The process that answers a run. A run plays on its corner's settings, not on the caller's."""

    app: str
    # "yours", "team", "production" or "colleague".
    corner: str
    # For a person: "your process on laptop", "the team's process on ci-1".
    words: str
    # Whether we started it, from the user's project.
    is_local: bool = False


@dataclass(frozen=True)
class ProofTag:
    """The proof that a run was played for, or the shrinking if its purpose is SHRINK."""

    # `Proof.id`, which all of its runs share.
    id: str
    # The id of the case or the group.
    subject: str
    # "grounded on front-desk", or the case's name.
    label: str


@dataclass(frozen=True)
class RunSetup:
    """What a run was asked. The gateway keeps none of this."""

    goldens: tuple[str, ...]
    # Columns, as the gateway names them: `provider/model`, or DECLARED.
    models: tuple[str, ...]
    process: AgentProcess
    # The goldens that are cases, each with the case's id.
    cases: dict[str, str] = field(default_factory=dict)
    repaired: tuple[str, ...] = ()
    repeat: int = 1
    is_spoken: bool = False
    # The version of the process's corner that was played: 0 when it is empty, None when unknown.
    version: int | None = None
    # The team's version under it, for telling later whether the settings have changed.
    team_version: int | None = None
    # The parts so far, and one more while calls are left to play.
    part_count: int = 1
    # When we last waited to start the next part.
    waited_at: float = 0.0
    # PROOF_BEFORE or PROOF_AFTER, for a run that a proof played; or SHRINK, or DRAFT.
    purpose: str = ""
    proof: ProofTag | None = None
    # What each of `goldens` asks to be checked, in their order.
    asked: tuple[Asked, ...] = ()
    # The share of a cell's plays that must hold.
    min_held: float = 1.0

    @classmethod
    def from_json(cls, kept: Json) -> "RunSetup":
        lists = {name: tuple(kept[name]) for name in ("goldens", "models", "repaired")}
        asked = tuple(map(Asked.from_json, kept.get("asked", ())))
        proof = ProofTag(**kept["proof"]) if kept.get("proof") else None
        fields: Json = kept | lists | {"asked": asked, "proof": proof}
        return cls(process=AgentProcess(**fields.pop("holder")), **fields)

    def to_json(self) -> Json:
        """As state.db keeps it, where the process is under `holder`."""
        fields = asdict(self) | {"asked": [asked.to_json() for asked in self.asked]}
        return {"holder": fields.pop("process"), **fields}


@dataclass(frozen=True)
class Cell:
    """One golden on one model, with its repeats folded in."""

    golden: str
    model: str
    plays: tuple[Play, ...] = ()
    # The outcome of the plays that have no result: PLAYING, QUEUED or NOT_PLAYED.
    missing: Outcome | None = None
    repeat: int = 1
    min_held: float = 1.0

    @cached_property
    def repeats(self) -> Repeats:
        outcomes = tuple(play.outcome for play in self.plays)
        return Repeats(outcomes, self.repeat, self.min_held, self.missing)

    @property
    def held(self) -> int:
        return self.repeats.held

    @property
    def measured(self) -> int:
        return self.repeats.measured

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.held, self.measured)

    @property
    def outcome(self) -> Outcome:
        return self.repeats.outcome

    @property
    def play_to_show(self) -> Play | None:
        """The one to read: one that explains the outcome, else one that broke or did not hold."""
        order = {self.outcome: -1, Outcome.BROKEN: 0, Outcome.HELD: 2}
        return min(self.plays, key=lambda play: order.get(play.outcome, 1), default=None)

    @property
    def failures(self) -> list[Score]:
        """The checks that failed in the play that tells most."""
        play = self.play_to_show
        return [score for score in play.scores if not score.has_passed] if play else []


@dataclass(frozen=True)
class Run:
    env: str
    # The gateway's runs, oldest first. There is at least one.
    parts: tuple[RunRow, ...] = field(repr=False)
    # None for a run that another client started.
    setup: RunSetup | None = None
    # For each call whose log was read: its median latencies in seconds, by the gateway's names.
    latencies: dict[str, dict[str, float]] = field(default_factory=dict, repr=False)
    # We have more parts to start.
    has_more: bool = False
    # A newer run of the agent exists, so this one cannot still be going.
    is_superseded: bool = False
    # For each call whose log was asked for: what it showed.
    evidence: dict[str, Evidence] = field(default_factory=dict, repr=False)

    @property
    def id(self) -> str:
        return self.parts[0]["id"]

    @property
    def agent(self) -> str:
        return self.parts[0]["agent"]

    @property
    def purpose(self) -> str:
        return self.setup.purpose if self.setup else ""

    @property
    def repeat(self) -> int:
        return self.setup.repeat if self.setup else 1

    @property
    def min_held(self) -> float:
        return self.setup.min_held if self.setup else 1.0

    @property
    def started_at(self) -> float:
        return float(self.parts[0]["started_at"])

    @property
    def status(self) -> str:
        last = self.parts[-1]
        if last["status"] == RUNNING:
            is_lost = self.is_superseded or time.time() - last["started_at"] > LOST_AFTER_S
            return LOST if is_lost else RUNNING
        if self.setup and len(self.parts) < self.setup.part_count:
            # Read from the store, only its age says whether the next part is about to start.
            active_at = max(last.get("finished_at") or 0, self.setup.waited_at)
            is_between = time.time() - active_at < _BETWEEN_PARTS_S
            return RUNNING if self.has_more or (is_between and not self.is_superseded) else FAILED
        # What an earlier part left unplayed went into a later one.
        return DONE if last["status"] == DONE and not last.get("error") else FAILED

    @property
    def error(self) -> str | None:
        if self.status == LOST:
            return "The gateway never finished this run. It may have been restarted."
        if self.status != FAILED:
            return None
        if (status := self.parts[-1]["status"]) not in (DONE, FAILED):
            return f'Its status is "{status}", which this version of pinecall-tui does not know.'
        return self.parts[-1].get("error") or "It was left before its last part."

    @cached_property
    def cells(self) -> dict[tuple[str, str], Cell]:
        """By golden and model. A cell that was asked for is there before it is played."""
        setup, is_running = self.setup, self.status == RUNNING
        plays: dict[tuple[str, str], list[Play]] = (
            {(golden, model): [] for golden in setup.goldens for model in setup.models}
            if setup
            else {}
        )
        asked = dict(zip(setup.goldens, setup.asked, strict=False)) if setup else {}
        playing = set[tuple[str, str]]()
        for part in self.parts:
            playing.clear()  # A call that an earlier part left open is played again.
            calls: dict[tuple[str, str], list[str]] = {}
            for opened in part.get("calls") or ():
                calls.setdefault((opened["golden"], opened["model"]), []).append(opened["call"])
            for row in score_rows(part):
                unclaimed = calls.get((row["golden"], row["model"]))
                call = unclaimed.pop(0) if unclaimed else None
                key = _folded(row["golden"], row["model"], plays)
                play = Play(call, row, asked.get(key[0]), self.evidence.get(call or ""))
                plays.setdefault(key, []).append(play)
            for golden, model in (key for key, left in calls.items() if left):
                playing.add(key := _folded(golden, model, plays))
                plays.setdefault(key, [])

        def missing(key: tuple[str, str]) -> Outcome | None:
            if key not in playing and len(plays[key]) >= self.repeat:
                return None
            return (
                (Outcome.PLAYING if key in playing else Outcome.QUEUED)
                if is_running
                else Outcome.NOT_PLAYED
            )

        return {
            key: Cell(*key, tuple(plays[key]), missing(key), self.repeat, self.min_held)
            for key in plays
        }

    @property
    def unread_calls(self) -> list[str]:
        """Those of finished plays whose logs were never asked for."""
        plays = (play for cell in self.cells.values() for play in cell.plays)
        return [play.call for play in plays if play.call and play.evidence is None]

    @cached_property
    def goldens(self) -> list[str]:
        return list(dict.fromkeys(golden for golden, _ in self.cells))

    @cached_property
    def models(self) -> list[str]:
        return list(dict.fromkeys(model for _, model in self.cells))

    @cached_property
    def tally(self) -> Counter[Outcome]:
        return Counter(cell.outcome for cell in self.cells.values())

    @property
    def has_broken(self) -> bool:
        return any(outcome.is_fault for outcome in self.tally)

    @property
    def has_held(self) -> bool:
        """Everything that was asked was checked, and held. An empty run has not."""
        return self.exit_code == 0

    @property
    def exit_code(self) -> int:
        return exit_code([*self.tally, *([] if self.status == DONE else [Outcome.UNFINISHED])])

    @property
    def wire(self) -> RunRow:
        """In the gateway's shape, with the parts joined."""
        first = self.parts[0]
        if len(self.parts) == 1 and first["status"] == self.status:
            return first
        matrices = [matrix for part in self.parts if (matrix := part.get("matrix"))]
        joined: _JoinedRun = {
            **first,
            "status": FAILED if self.status == LOST else self.status,
            "error": self.error,
            "finished_at": self.parts[-1].get("finished_at"),
            "calls": [call for part in self.parts for call in part.get("calls") or ()],
            "matrix": _joined_matrix(matrices) if matrices else None,
            "parts": [part["id"] for part in self.parts],
        }
        return joined


class _JoinedRun(RunRow):
    parts: list[str]


def _joined_matrix(matrices: list[Matrix]) -> Matrix:
    return {
        "judge_calls": sum(matrix.get("judge_calls", 0) for matrix in matrices),
        "models": _unique(matrix["models"] for matrix in matrices),
        "goldens": _unique(matrix["goldens"] for matrix in matrices),
        "metrics": _unique(matrix["metrics"] for matrix in matrices),
        "runs": [row for matrix in matrices for row in matrix["runs"]],
        "failures": [failure for matrix in matrices for failure in matrix["failures"]],
    }


def _unique(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))


def score_rows(part: RunRow) -> list[ScoreRow]:
    """One for each play that has finished."""
    matrix = part.get("matrix")
    return matrix.get("runs", []) if matrix else []


def _folded(golden: str, model: str, known: dict[tuple[str, str], list[Play]]) -> tuple[str, str]:
    repeated = _REPEAT.fullmatch(golden)
    is_repeat = repeated and (golden, model) not in known and (repeated[1], model) in known
    return (repeated[1] if repeated and is_repeat else golden, model)
