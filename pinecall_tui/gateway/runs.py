"""Runs of goldens, and the prompts that their calls were given."""

import re
from collections.abc import Sequence
from typing import Any

from pinecall_tui.core.errors import Refused
from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire
from pinecall_tui.models.runs import DECLARED

MOST_CALLS = 200
MOST_MODELS = 8
MOST_LISTED = 200


class OpenedCall(Wire):
    golden: str
    model: str
    call: str


class JudgeScore(Wire):
    metric: str
    passed: bool
    reason: str | None = None
    criteria: str | None = None


class ScoreRow(Wire):
    golden: str
    model: str
    scores: list[JudgeScore]
    summary: dict[str, Any] | None = None
    asked: list[Any] | None = None


class Matrix(Wire):
    models: list[str]
    goldens: list[str]
    metrics: list[str]
    failures: list[Any]
    runs: list[ScoreRow]


class RunRow(Wire):
    id: str
    agent: str
    status: str
    started_at: float
    finished_at: float | None = None
    error: str | None = None
    calls: list[OpenedCall] = []
    matrix: Matrix | None = None


class RunList(Wire):
    runs: list[RunRow]


class PromptBlock(Wire):
    seq: int
    name: str
    text: str | None = None


class Prompt(Wire):
    blocks: list[PromptBlock]


_LINE = ("voice", "interferer_db", "packet_loss", "ambience")
START = Route(
    "POST", "/v1/evals/run", RunRow, body=("agent", "goldens", "models", "version", "app", *_LINE)
)
READ = Route("GET", "/v1/evals/runs/{id}", RunRow, timeout_s=60)
LIST = Route("GET", "/v1/evals/runs", RunList, query=("agent", "since", "limit"), timeout_s=60)
PROMPT = Route("GET", "/v1/calls/{call}/prompt", Prompt)


def start_run(gateway: Gateway, models: Sequence[str], **body: Any) -> Json:
    """It answers at once, and cannot be stopped. 409 while the agent has another."""
    named = [column.split("/", 1) for column in models if column != DECLARED]
    columns = [{"provider": provider, "model": model} for provider, model in named]
    reply: Json = gateway.ask(START, models=columns or None, **body)
    return reply


def run_in_the_way(refusal: Refused) -> str | None:
    """The gateway names it only in its sentence."""
    found = re.search(r"\brun_\w+", refusal.detail) if refusal.status == 409 else None
    return found[0] if found else None


def read_run(gateway: Gateway, run_id: str) -> Json:
    """404 from the other environment."""
    reply: Json = gateway.ask(READ, id=run_id)
    return reply


def list_runs(gateway: Gateway, **query: str | float | None) -> list[Json]:
    """Whole runs, newest first. Older than the newest 200 is out of reach."""
    runs: list[Json] = gateway.ask(LIST, **query)["runs"]
    return runs


def read_prompt(gateway: Gateway, call: str) -> list[Json]:
    """Each block as often as it changed during the call."""
    blocks: list[Json] = gateway.ask(PROMPT, call=call)["blocks"]
    return blocks
