"""Knowledge bases: their files, and how well they answer questions."""

from typing_extensions import TypedDict


class BaseFile(TypedDict):
    path: str
    chunks: int


class BaseFiles(TypedDict):
    files: list[BaseFile]


class RetrievalMiss(TypedDict):
    asks: str
    expects: list[str]
    # Each is a file, and then its headings.
    found: list[str]


class RetrievalScore(TypedDict):
    base: str
    model: str
    questions: int
    k: int
    recall_at_k: float
    ndcg_at_10: float
    took_ms: float
    misses: list[RetrievalMiss]
