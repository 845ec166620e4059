"""How a suite is cut into parts, each of which is one run on the gateway.

The gateway stops a run after 15 minutes, cannot cancel one, and plays one at a time for an agent.
So a part is kept to a minute or two, by the pace of the part before it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice

from pinecall_tui.core.text import Json
from pinecall_tui.models.runs.run import DONE, repeat_name, score_rows
from pinecall_tui.models.wire.runs import RunRow

MOST_CALLS = 200
MOST_MODELS = 8
PILOT_CALLS = 10
PART_S = 90.0
# A few quick goldens say little of those that follow.
_GROWTH = 4
_MOST_ENDLESS_CALLS = 2
# The gateway has no error codes, only these sentences. With a limit of 0, no turn ever comes.
_NO_FREE_LINE = re.compile(r"of its [1-9]\d* concurrent calls")
_DEADLINE = re.compile(r"passed its \d+ minute deadline")


def is_no_free_line(sentence: str | None) -> bool:
    """The org has as many calls going as it may have at once. Unlike other quotas, that passes."""
    return bool(_NO_FREE_LINE.search(sentence or ""))


@dataclass(frozen=True)
class Part:
    """Each of the goldens is played on each of the models."""

    goldens: list[Json]
    models: list[str]


class Backlog:
    """The calls that a suite has yet to play."""

    def __init__(self, goldens: Sequence[Json], models: Sequence[str], repeat: int) -> None:
        self._goldens = {golden["name"]: golden for golden in _repeated(goldens, repeat)}
        self._models_left = {name: list(models) for name in self._goldens}
        self._most_calls = PILOT_CALLS
        self._most_turns = float("inf")
        self._endless_calls = 0

    def __bool__(self) -> bool:
        return any(self._models_left.values())

    def next_part(self) -> Part:
        """It has one call at least."""
        left = {name: models for name, models in self._models_left.items() if models}
        first, models = next(iter(left.items()))
        most_calls = min(self._most_calls, MOST_CALLS)
        fitting = min(MOST_MODELS, most_calls, self._most_turns / self._turns(first))
        models = models[: max(1, int(fitting))]
        names, turns = list[str](), 0
        for name in (name for name in left if set(models) <= set(left[name])):
            turns += self._turns(name) * len(models)
            if names and (turns > self._most_turns or (len(names) + 1) * len(models) > most_calls):
                break
            names.append(name)
        return Part([self._goldens[name] for name in names], models)

    def goes_beyond(self, part: Part) -> bool:
        return sum(map(len, self._models_left.values())) > len(part.goldens) * len(part.models)

    def record(self, part: Part, ended: RunRow) -> None:
        """What a deadline or a busy line left unplayed stays. Any other failure ends the suite."""
        played = [(row["golden"], row["model"]) for row in score_rows(ended)]
        seconds = (ended.get("finished_at") or 0) - ended["started_at"]
        if played and seconds > 0:
            self._most_turns = PART_S * sum(self._turns(name) for name, _ in played) / seconds
            self._most_calls = _GROWTH * max(len(played), PILOT_CALLS)
        asked = [(golden["name"], model) for model in part.models for golden in part.goldens]
        is_late = _DEADLINE.search(ended.get("error") or "")
        if ended["status"] == DONE:
            played = asked
        elif is_late and not played:
            # One call took all of the time, and would do so again.
            played = asked[:1]
            self._endless_calls += 1
        elif not (is_late or is_no_free_line(ended.get("error"))):
            self._models_left.clear()
        if self._endless_calls == _MOST_ENDLESS_CALLS:
            self._models_left.clear()
        for name, model in played:
            if model in self._models_left.get(name, ()):
                self._models_left[name].remove(model)

    def _turns(self, name: str) -> int:
        """Opening and judging a call count as one more."""
        return 1 + len(self._goldens.get(name, {}).get("turns") or ())


def _repeated(goldens: Sequence[Json], repeat: int) -> list[Json]:
    """Round by round, so that slow goldens do not bunch up. No repeat takes a golden's name."""
    taken = {golden["name"] for golden in goldens}

    def plays_of(golden: Json) -> list[Json]:
        names = (repeat_name(golden["name"], number) for number in count(2))
        free = islice((name for name in names if name not in taken), repeat - 1)
        return [golden, *(golden | {"name": name} for name in free)]

    return [play for plays in zip(*map(plays_of, goldens), strict=True) for play in plays]
