"""How each check of a golden last fared, and which red ones an edit would weaken."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import Broke
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.goldens.checks import (
    STEP,
    GoldenCheck,
    checks_of,
    inputs_of,
    matching_turns,
)
from pinecall_tui.models.goldens.suggest import CONSENT, GROUNDED, judge_check
from pinecall_tui.models.runs.plays import Score
from pinecall_tui.models.verdict import Verdict

# Between the tools that a reason says were asked for, and those that ran.
_RAN = ", and this call ran "


@dataclass(frozen=True)
class Result:
    # As it was played.
    golden: Json
    scores: Sequence[Score]
    # None where it was not played, and the scores are the verdicts of the call that it came from.
    verdict: Verdict | None = None

    @classmethod
    def of_faults(cls, golden: Json, faults: Sequence[Broke]) -> "Result":
        scores = [Score(judge, False, reason) for judge, reason in faults]
        # The forbidden tool of a consent case is the same fault, checked without a model.
        forbidden = [Score("not_tools", False, why) for judge, why in faults if judge == CONSENT]
        return cls(golden, scores + forbidden)

    @cached_property
    def outcomes(self) -> list[tuple[GoldenCheck, bool | None]]:
        """Each check with whether it passed. None when it was not made."""
        scores = {score.metric: score for score in self.scores}
        checks = checks_of(self.golden)
        outcomes: list[tuple[GoldenCheck, bool | None]] = []
        for check, metrics in zip(checks, _metrics(checks), strict=True):
            made = [scores[metric] for metric in metrics if metric in scores]
            if failed := next((score for score in made if score.passed is False), None):
                others = [other for other in checks if other.field == check.field]
                blamed = [other for other in others if _is_named(other, failed.reason)]
                outcomes.append((check, bool(blamed) and check not in blamed))
            else:
                is_whole = len(made) == len(metrics) and all(score.passed for score in made)
                outcomes.append((check, True if is_whole else None))
        return outcomes

    @property
    def red(self) -> list[GoldenCheck]:
        return [check for check, passed in self.outcomes if passed is False]

    def has_passed(self, check: GoldenCheck, golden: Json) -> bool | None:
        """Of a check of the golden as it is now. Other lines would have made another call."""
        if not self.is_of_same_call(golden):
            return None
        return next((passed for played, passed in self.outcomes if played == check), None)

    def is_of_same_call(self, golden: Json) -> bool:
        return _script(golden) == _script(self.golden)

    def weakened_by(self, golden: Json) -> list[GoldenCheck]:
        """The red checks that the golden no longer makes, or makes of an easier conversation."""
        *opening, turns = _script(self.golden)
        *opening_now, turns_now = _script(golden)
        if opening != opening_now or turns != turns_now[: len(turns)]:
            return self.red
        checks = checks_of(golden)
        return [red for red in self.red if not any(_implies(check, red) for check in checks)]


def moved_to(check: GoldenCheck, before: Json, after: Json) -> GoldenCheck | None:
    """None when its turn is gone."""
    if check.turn is None:
        return check
    turn = matching_turns(inputs_of(before), inputs_of(after)).get(check.turn)
    return None if turn is None else replace(check, turn=turn)


def _script(golden: Json) -> tuple[Json, list[str], str | None, list[object]]:
    turns = [turn.get("say") or turn.get("event") for turn in golden.get("turns") or ()]
    return golden.get("state") or {}, golden.get("memory") or [], golden.get("today"), turns


def _metrics(checks: Sequence[GoldenCheck]) -> list[tuple[str, ...]]:
    """The names of each one's scores. A step's depend on the steps before it."""
    found, steps = [], dict[int, list[Json]]()
    for check in checks:
        if check.turn is None:
            found.append(Asked.of(check.as_golden).metrics)
            continue
        earlier = steps.setdefault(check.turn, [])
        before, after = (
            Asked.of({"turns": [*[{}] * check.turn, {STEP: taken}]}).metrics
            for taken in (earlier, [*earlier, check.value])
        )
        found.append(after[len(before) :])
        earlier.append(check.value)
    return found


def _is_named(check: GoldenCheck, reason: str) -> bool:
    """One score covers a whole list, and its reason says which items failed."""
    asked, _, ran = reason.partition(_RAN)
    match check.field:
        case "tools":
            return check.value in asked.replace(",", " ").split()
        case "not_tools":
            return check.value in (ran or asked).split()
    return check.field in ("says", "not") and repr(check.value) in reason


def _implies(check: GoldenCheck, red: GoldenCheck) -> bool:
    """Whatever passes `check` would pass `red`."""
    check, red = (
        judge_check(GROUNDED) if (own.field, own.value) == ("judges", GROUNDED) else own
        for own in (check, red)
    )
    return (check.field, check.turn) == (red.field, red.turn) and _is_as_strict(
        check.field, check.value, red.value
    )


def _is_as_strict(field: str, now: object, before: object) -> bool:
    if isinstance(now, dict) and isinstance(before, dict):
        if field == "args":
            return all(name in now and now[name] == value for name, value in before.items())
        asked = (name for name in before if before[name])
        return all(_is_as_strict(name, now.get(name), before[name]) for name in asked)
    if isinstance(now, list) and isinstance(before, list):
        return bool(now) and (
            set(now) <= set(before) if field == "says_any" else set(now) >= set(before)
        )
    if field == "within_ms" and isinstance(now, int) and isinstance(before, int):
        return now <= before
    if field == "says" and isinstance(now, str) and isinstance(before, str):
        return before.casefold() in now.casefold()
    return now == before
