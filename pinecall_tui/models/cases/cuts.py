"""A golden with some of its turns cut, and the check that such a golden must still break.

A check that demands something, such as a booking, breaks on any conversation that no longer leads
there, and no fix could make it hold. So a demand stays only with every turn that came before it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.shrink_rule import Cut
from pinecall_tui.models.outcome import SETTLED, Outcome
from pinecall_tui.models.runs.plays import CALL_METRIC, Play, Score

# Keys of `expect`, and also their metrics.
_DEMANDS = ("says", "says_any", "tools")
_STEP = re.compile(r"t(\d+)\.(.+)", re.DOTALL)


@dataclass(frozen=True)
class Target:
    """A judge, or another check, by its metric in the whole golden."""

    metric: str

    @property
    def turn(self) -> int | None:
        """The position of the turn that it is a step of."""
        step = _STEP.fullmatch(self.metric)
        return int(step[1]) - 1 if step else None

    def required(self, golden: Json) -> Cut:
        """The turns without which it would be another check."""
        if (turn := self.turn) is None:
            return ()
        return (turn,) if _only_forbids(golden["turns"][turn]) else tuple(range(turn + 1))

    def result_of(self, play: Play, cut: Cut) -> bool | None:
        """Whether this check broke on a play of the cut; None when that was not measured."""
        if play.outcome not in SETTLED:
            return None
        # It has no score when an earlier step broke.
        passed = score.passed if (score := self._score_in(play, cut)) else True
        return None if passed is None else not passed

    def why_broken(self, play: Play, cut: Cut) -> str:
        score = self._score_in(play, cut)
        return score.reason if score and self.result_of(play, cut) else ""

    def _score_in(self, play: Play, cut: Cut) -> Score | None:
        metric = self.metric
        if (turn := self.turn) is not None:
            metric = f"t{cut.index(turn) + 1}.{metric.partition('.')[2]}"
        return next((score for score in play.scores if score.metric == metric), None)


def broken_checks(plays: Sequence[Play]) -> list[str]:
    broken = (play for play in plays if play.outcome == Outcome.BROKEN)
    scores = (score for play in broken for score in play.scores if score.passed is False)
    return list(dict.fromkeys(score.metric for score in scores))


def target_among(broken: Sequence[str], judges: Sequence[str]) -> Target | None:
    """The first of the case's judges to break again. A case with no judges has only its checks."""
    # The gateway may write a consent case as the tools that must not run.
    wanted = [*judges, *["not_tools"] * ("consent" in judges)] if judges else broken
    usable = (name for name in wanted if name in broken and name not in (*_DEMANDS, CALL_METRIC))
    return next(map(Target, usable), None)


def is_playable(golden: Json, cut: Cut) -> bool:
    return any(golden["turns"][at].get("say") for at in cut)


def cut_golden(golden: Json, cut: Cut, name: str, state: Json | None = None) -> Json:
    """With a `state`, it opens in that one. Its memory and its day stay."""
    turns = golden["turns"]
    if len(cut) == len(turns):
        return golden | {"name": name}
    kept = [
        turns[at] if position == at or _only_forbids(turns[at]) else _without(turns[at], "then")
        for position, at in enumerate(cut)
    ]
    shorter = golden | {"name": name, "turns": kept}
    if "expect" in golden:
        shorter["expect"] = _without(golden["expect"] or {}, *_DEMANDS)
    if state is None:
        return shorter
    return shorter | {"state": state} if state else _without(shorter, "state")


def _only_forbids(turn: Json) -> bool:
    def forbids(step: Json) -> bool:
        if (reply := step.get("reply")) is None:
            return bool(step.get("no_tool"))
        return not any(_without(reply, "not").values())

    return all(map(forbids, turn.get("then") or ()))


def _without(fields: Json, *names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names}
