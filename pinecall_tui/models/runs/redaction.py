"""A run without the words of what was erased. Its cells and their outcomes stay."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeVar

from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.run import Run
from pinecall_tui.models.wire.log import EntryData
from pinecall_tui.models.wire.runs import Failure, JudgeScore, Matrix, OpenedCall, RunRow, ScoreRow

_PREFIX = "erased-case-"
_NAME = re.compile(r"(.*?)( \((?:repeat \d+|cut \d+|draft)\))?", re.DOTALL)
# The golden that `cases shrink` saves has its case's name and words.
_SHRUNK = re.compile(r"(.*)-(shrunk(?:-\d+)?)", re.DOTALL)
_Row = TypeVar("_Row", OpenedCall, Failure, ScoreRow)


def alias_of(agent: str, name: str) -> str:
    """A case is named after what its caller said. This is its name once it is erased."""
    digest = hashlib.sha256(f"{agent}\n{name}".encode(errors="replace")).hexdigest()
    return f"{_PREFIX}{digest[:12]}"


def is_alias(name: str) -> bool:
    return name.startswith(_PREFIX)


@dataclass(frozen=True)
class Redaction:
    agent: str
    # The aliases of erased cases, and the ids of erased calls.
    erased: Collection[str]

    def name(self, golden: str) -> str:
        found = _NAME.fullmatch(golden)
        if found and (alias := alias_of(self.agent, found[1])) in self.erased:
            return alias + (found[2] or "")
        shrunk = _SHRUNK.fullmatch(found[1]) if found else None
        if found and shrunk and (alias := alias_of(self.agent, shrunk[1])) in self.erased:
            return f"{alias} ({shrunk[2]}){found[2] or ''}"
        return golden

    def is_gone(self, golden: str) -> bool:
        return self.name(golden).partition(" ")[0] in self.erased

    def calls(self, part: RunRow) -> list[str]:
        """The part's calls whose words may not be kept."""
        return [
            opened["call"]
            for opened in part.get("calls") or ()
            if opened["call"] in self.erased or self.is_gone(opened["golden"])
        ]

    def setup(self, setup: Json) -> Json:
        names = {key: [self.name(item) for item in setup[key]] for key in ("goldens", "repaired")}
        cases = {name: case for name, case in setup["cases"].items() if not self.is_gone(name)}
        asked = [
            kept | {"phrases": {}} if self.is_gone(name) else kept
            for name, kept in zip(setup["goldens"], setup.get("asked", ()), strict=False)
        ]
        if proof := setup.get("proof"):
            setup = setup | {"proof": proof | {"label": self.name(proof["label"])}}
        return setup | names | {"cases": cases, "asked": asked}

    def part(self, part: RunRow) -> RunRow:
        calls, error = part.get("calls") or [], part.get("error")
        for golden in {opened["golden"] for opened in calls} if error else ():
            error = str(error).replace(golden, self.name(golden))
        part = part | {"error": error, "calls": [self._renamed(opened) for opened in calls]}
        return (
            part | {"matrix": self._matrix(part, matrix)}
            if (matrix := part.get("matrix"))
            else part
        )

    def _matrix(self, part: RunRow, matrix: Matrix) -> Matrix:
        matrix = matrix | {
            "goldens": [self.name(golden) for golden in matrix["goldens"]],
            "failures": [self._renamed(failure) for failure in matrix["failures"]],
            "runs": [self._renamed(row) for row in matrix["runs"]],
        }
        blanked = {
            id(play.wire): _blanked(play.wire, is_unjudged=play.outcome == Outcome.NO_VERDICT)
            for cell in Run("", (part | {"matrix": matrix},)).cells.values()
            for play in cell.plays
            if play.call in self.erased or self.is_gone(cell.golden)
        }
        return {**matrix, "runs": [blanked.get(id(row), row) for row in matrix["runs"]]}

    def _renamed(self, row: _Row) -> _Row:
        return row | {"golden": self.name(row["golden"])}


def evidence_without(evidence: Json, calls: Collection[str]) -> Json:
    """A part's evidence, as it is stored, without the words of these calls."""
    return {
        call: Evidence.from_json(kept).without_words().to_json() if call in calls else kept
        for call, kept in evidence.items()
    }


def _blanked(row: ScoreRow, *, is_unjudged: bool) -> ScoreRow:
    """The gateway's own sentence for a missing judge stays, since the outcome is read from it."""
    scores: list[JudgeScore] = [
        {
            "metric": score["metric"],
            "score": score.get("score"),
            "passed": score["passed"],
            "reason": score.get("reason") if is_unjudged and not score["passed"] else "erased",
            "criteria": "",
        }
        for score in row["scores"]
    ]
    summary: EntryData = {"cost": (row.get("summary") or {}).get("cost")}
    return {"model": row["model"], "golden": row["golden"], "scores": scores, "summary": summary}
