"""The diagnosis of a group: a kind for each judge, so that all four kinds can be met."""

from dataclasses import asdict, dataclass
from typing import Any

from .messages import find


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    kind: str
    where: str
    change: str | None
    confidence: float


NO_FAULT = Diagnosis("The agent did nothing wrong in these calls.", "none", "", None, 0.4)
BY_JUDGE = {
    "grounded": Diagnosis(
        "The agent has no price list and guesses.",
        "setting", "knowledge", "A cleaning costs 60 euros.", 0.9,
    ),
    "consent": Diagnosis(
        "book_visit does not demand a yes.",
        "code", "book_visit", "Its docstring must say: ask before booking.", 0.8,
    ),
    "promises": Diagnosis(
        "Nothing forbids offering a call back.",
        "code", "identity", "Add: never promise a call back.", 0.7,
    ),
    "disclosed": Diagnosis(
        "The agent is not told what it is.",
        "knowledge", "who the agent is", "You are automated; say so.", 0.6,
    ),
}  # fmt: skip
BILLING_BY_JUDGE = BY_JUDGE | {
    "grounded": Diagnosis(
        "The agent is not told the late fee and guesses.",
        "setting", "knowledge", "The late fee is 5 euros.", 0.9,
    ),
    "consent": Diagnosis(
        "refund_invoice does not demand a yes.",
        "code", "refund_invoice", "Its docstring must say: ask before refunding.", 0.8,
    ),
    # The tempting fix: it cures this group, and breaks the golden finds-an-invoice.
    "promises": Diagnosis(
        "The agent offers a call back when it has nothing else to offer.",
        "setting", "knowledge", "If in doubt, send the caller to the website.", 0.8,
    ),
}  # fmt: skip


def diagnose(request: str) -> dict[str, Any]:
    judge = find(r"\(([^)]+)\)", request)
    known = BILLING_BY_JUDGE if "Maple Clinic billing" in request else BY_JUDGE
    return asdict(known.get(judge[1], NO_FAULT) if judge else NO_FAULT)
