"""The words for what a run is about to cost."""

from pinecall_tui.core.text import count
from pinecall_tui.models.runs.cost import Cost


def cost_words(cost: Cost) -> str:
    calls = count(cost.calls, "call")
    if cost.unpriced == cost.calls:
        return f"{calls}, with no earlier play to price them by" if cost.calls else calls
    digits = 2 if cost.usd >= 0.1 else 4
    price = f"about ${cost.usd:,.{digits}f} for the agent's model"
    if cost.unpriced:
        return f"{calls}: {price} on {cost.calls - cost.unpriced:,} of them"
    return f"{calls}, {price}"
