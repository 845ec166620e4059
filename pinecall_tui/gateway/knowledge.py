"""Knowledge bases, which an agent searches during a call."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.knowledge import BaseFile, BaseFiles, RetrievalScore

FILES = Route("GET", "/v1/knowledge/{base}", BaseFiles)
EVALUATE = Route(
    "POST", "/v1/knowledge/{base}/eval", RetrievalScore, body=("questions", "k"), timeout_s=600
)


def list_files(gateway: Gateway, base: str) -> list[BaseFile]:
    """Empty for a base of which the gateway kept only the passages."""
    return gateway.ask(FILES, base=base)["files"]


def score_retrieval(
    gateway: Gateway, base: str, questions: list[Json], k: int | None
) -> RetrievalScore:
    return gateway.ask(EVALUATE, base=base, questions=questions, k=k)
