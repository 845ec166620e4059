"""The results of recall and extraction tests."""

from typing import NotRequired

from typing_extensions import TypedDict


class Miss(TypedDict):
    asks: str
    missing: list[str]
    found: list[str]


class RecallScore(TypedDict):
    model: str
    questions: int
    k: int
    recall_at_k: float
    ndcg_at_10: float
    took_ms: float
    misses: list[Miss]


class BrokenCheck(TypedDict):
    check: str
    detail: str


class ExtractionResult(TypedDict):
    name: str
    held: bool
    wrote: NotRequired[list[str]]
    refused: NotRequired[list[str]]
    broke: NotRequired[list[BrokenCheck]]


class ExtractionRun(TypedDict):
    agent: str
    model: str
    cases: int
    held: int
    took_ms: float
    results: list[ExtractionResult]
