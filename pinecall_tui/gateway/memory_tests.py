"""Memory put to the test: what is recalled for a question, and what is kept of a call."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire

MOST_CASES = 50


class Miss(Wire):
    asks: str
    missing: list[str]
    found: list[str]


class RecallScore(Wire):
    model: str
    questions: int
    k: int
    recall_at_k: float
    ndcg_at_10: float
    took_ms: float
    misses: list[Miss]


class BrokenCheck(Wire):
    check: str
    detail: str


class ExtractionResult(Wire):
    name: str
    held: bool
    wrote: list[str] = []
    refused: list[str] = []
    broke: list[BrokenCheck] = []


class ExtractionRun(Wire):
    agent: str
    model: str
    cases: int
    held: int
    took_ms: float
    results: list[ExtractionResult]


RECALL = Route(
    "POST", "/v1/contacts/memory/eval", RecallScore, body=("questions", "k"), timeout_s=600
)
# The gateway asks the model about one case after another.
EXTRACT = Route(
    "POST", "/v1/agents/{slug}/memory/extraction", ExtractionRun, body=("cases",), timeout_s=900
)


def score_recall(gateway: Gateway, questions: list[Json], k: int | None) -> Json:
    score: Json = gateway.ask(RECALL, questions=questions, k=k)
    return score


def run_extraction(gateway: Gateway, agent: str, cases: list[Json]) -> Json:
    """One model call for each of at most MOST_CASES cases."""
    run: Json = gateway.ask(EXTRACT, slug=agent, cases=cases)
    return run
