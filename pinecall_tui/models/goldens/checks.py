"""A golden's checks one by one: listing, adding and removing them, and whether any can fail."""

import difflib
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from pinecall_tui.core.text import Json, compact
from pinecall_tui.models.goldens.preflight import ONLY_FOR, AgentParts, faults_against

STEP = "then"
# Each item of these fields of `expect` is a check of its own. Any other field is one check.
LISTS = ("tools", "not_tools", "judges", "says", "not")


@dataclass(frozen=True)
class GoldenCheck:
    # A field of `expect`, or STEP.
    field: str
    value: Any
    # For a step, the index of its turn.
    turn: int | None = None

    @property
    def as_golden(self) -> Json:
        """A golden that has only this check."""
        if self.turn is not None:
            return {"turns": [{STEP: [self.value]}]}
        return {"expect": {self.field: [self.value] if self.field in LISTS else self.value}}

    @property
    def tool(self) -> str | None:
        """The tool that a step must call."""
        return self.value.get("tool") if self.turn is not None else None


def checks_of(golden: Json) -> list[GoldenCheck]:
    checks = [
        GoldenCheck(STEP, step, index)
        for index, turn in enumerate(golden.get("turns") or ())
        for step in turn.get(STEP) or ()
    ]
    for field, value in (golden.get("expect") or {}).items():
        if value:
            checks += [GoldenCheck(field, item) for item in (value if field in LISTS else [value])]
    return checks


def with_check(golden: Json, check: GoldenCheck, position: int | None = None) -> Json:
    """A step goes to `position` in its turn. By default a tool comes before the reply."""
    golden = deepcopy(golden)
    if check.turn is not None:
        steps = golden["turns"][check.turn].setdefault(STEP, [])
        steps.insert(_usual_position(steps, check) if position is None else position, check.value)
        return golden
    expect = golden["expect"] = golden.get("expect") or {}
    if check.field not in LISTS:
        expect[check.field] = check.value
    elif check.value not in (items := expect.setdefault(check.field, [])):
        items.insert(len(items) if position is None else position, check.value)
    return golden


def _usual_position(steps: Sequence[Json], check: GoldenCheck) -> int:
    later = ("end", "nothing_else", *["reply"] * ("reply" not in check.value))
    found = (at for at, step in enumerate(steps) if any(kind in step for kind in later))
    return next(found, len(steps))


def without_check(golden: Json, check: GoldenCheck, position: int | None = None) -> Json:
    """`position` tells two equal steps apart."""
    return with_check_replaced(golden, check, None, position)


def with_check_replaced(
    golden: Json, check: GoldenCheck, value: Any, position: int | None = None
) -> Json:
    """It keeps its place. With None it is removed, and so is a list that is left empty."""
    golden = deepcopy(golden)
    owner = golden["expect"] if check.turn is None else golden["turns"][check.turn]
    if check.field in (*LISTS, STEP):
        items = owner[check.field]
        at = items.index(check.value) if position is None else position
        items[at : at + 1] = [] if value is None else [value]
    else:
        owner[check.field] = value
    if not owner[check.field]:
        del owner[check.field]
    return golden


def can_fail(check: GoldenCheck, parts: AgentParts | None) -> bool:
    """Without `parts`, as far as the check itself shows."""
    if check.field == "judges" and parts is None:
        return check.value not in ONLY_FOR
    if check.field == STEP and (reply := check.value.get("reply")) is not None:
        return any(reply.values())
    return parts is None or not faults_against(check.as_golden, parts)


def has_check_that_can_fail(golden: Json, parts: AgentParts | None = None) -> bool:
    return any(can_fail(check, parts) for check in checks_of(golden))


def inputs_of(golden: Json) -> list[str]:
    """What each turn says or sends."""
    return [turn.get("say") or compact(turn["event"]["name"]) for turn in golden.get("turns") or ()]


def matching_turns(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """The index that each input has now, for those that are still there."""
    if list(after) == list(before[len(before) - len(after) :]):
        return {len(before) - len(after) + at: at for at in range(len(after))}
    blocks = difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return {old + step: new + step for old, new, size in blocks for step in range(size)}
