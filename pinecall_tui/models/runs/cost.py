"""What a run is likely to cost, by what earlier plays cost."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pinecall_tui.models.runs.run import DECLARED
from pinecall_tui.models.runs.summary import CellKey


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    # For the agent's model, on all but the `unpriced` calls.
    usd: float = 0.0
    # On a model with no earlier play that the gateway priced.
    unpriced: int = 0

    def times(self, repeat: int) -> "Cost":
        return Cost(self.calls * repeat, self.usd * repeat, self.unpriced * repeat)


def total_cost(costs: Iterable[Cost]) -> Cost:
    total = Cost()
    for cost in costs:
        total = Cost(total.calls + cost.calls, total.usd + cost.usd, total.unpriced + cost.unpriced)
    return total


def estimate(goldens: Sequence[str], models: Sequence[str], paid: Mapping[CellKey, float]) -> Cost:
    """Of one play of each. A golden that was never played counts as its model's average."""

    def on_model(model: str) -> Cost:
        if not (known := [usd for (_, name), usd in paid.items() if name == model]):
            return Cost(len(goldens), unpriced=len(goldens))
        usual = statistics.fmean(known)
        return Cost(len(goldens), sum(paid.get((golden, model), usual) for golden in goldens))

    return total_cost(map(on_model, models or [DECLARED]))
