"""Runs of goldens, and the prompts that their calls were given."""

import re
from collections.abc import Iterator, Sequence

from pinecall_tui.core.errors import Refused
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.runs.run import DECLARED
from pinecall_tui.models.wire.runs import Prompt, PromptBlock, RunList, RunRow

MOST_LISTED = 200


_LINE = ("voice", "interferer_db", "packet_loss", "ambience")
START = Route(
    "POST", "/v1/evals/run", RunRow, body=("agent", "goldens", "models", "version", "app", *_LINE)
)
READ = Route("GET", "/v1/evals/runs/{id}", RunRow, timeout_s=60)
LIST = Route("GET", "/v1/evals/runs", RunList, query=("agent", "since", "limit"), timeout_s=60)
PROMPT = Route("GET", "/v1/calls/{call}/prompt", Prompt)


def start_run(gateway: Gateway, models: Sequence[str], **body: object) -> RunRow:
    """It answers at once, and cannot be stopped. 409 while the agent has another."""
    named = [column.split("/", 1) for column in models if column != DECLARED]
    columns = [{"provider": provider, "model": model} for provider, model in named]
    return gateway.ask(START, models=columns or None, **body)


def run_in_the_way(refusal: Refused) -> str | None:
    """The gateway names it only in its sentence, and not at all if it has just ended."""
    found = re.search(r"eval run (.+?) is running on agent", refusal.detail)
    return found[1] if found and refusal.status == 409 else None


def read_run(gateway: Gateway, run_id: str) -> RunRow:
    """404 from the other environment."""
    return gateway.ask(READ, id=run_id)


def list_runs(gateway: Gateway, **query: str | float | None) -> Iterator[RunRow]:
    """Whole runs, newest first. Older than the newest 200 is out of reach."""
    return (run for reply in gateway.ask_each(LIST, "runs", **query) for run in reply["runs"])


def read_prompt(gateway: Gateway, call: str) -> list[PromptBlock]:
    """Each block as often as it changed during the call."""
    return gateway.ask(PROMPT, call=call)["blocks"]
