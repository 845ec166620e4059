"""Memory put to the test: what is recalled for a question, and what is kept of a call."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.memory_tests import ExtractionRun, RecallScore

MOST_CASES = 50


RECALL = Route(
    "POST", "/v1/contacts/memory/eval", RecallScore, body=("questions", "k"), timeout_s=600
)
# The gateway asks the model about one case after another.
EXTRACT = Route(
    "POST", "/v1/agents/{slug}/memory/extraction", ExtractionRun, body=("cases",), timeout_s=900
)


def score_recall(gateway: Gateway, questions: list[Json], k: int | None) -> RecallScore:
    return gateway.ask(RECALL, questions=questions, k=k)


def run_extraction(gateway: Gateway, agent: str, cases: list[Json]) -> ExtractionRun:
    """One model call for each of at most MOST_CASES cases."""
    return gateway.ask(EXTRACT, slug=agent, cases=cases)
