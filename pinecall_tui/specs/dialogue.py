"""What a judge's conversation looks like, whichever wire format carries it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pinecall_tui import core
from pinecall_tui.core.text import Json
from pinecall_tui.models.specs.spec import Tokens
from pinecall_tui.specs.providers import Endpoint

SAY_TOOL, PASS_TOOL, FAIL_TOOL = "say", "test_passed", "test_failed"
CONNECT_WITHIN_S = 10.0
RETRIES = 2
LONGEST_RETRY_WAIT_S = 30.0
# A judge writes a line or two, but a model that thinks spends its thoughts from the same limit.
MAX_TOKENS = 4096


@dataclass(frozen=True)
class Tool:
    purpose: str
    argument: str
    meaning: str

    @property
    def schema(self) -> Json:
        words = {"type": "string", "description": self.meaning}
        return {"type": "object", "properties": {self.argument: words}, "required": [self.argument]}

    def as_function(self, name: str) -> Json:
        return {"name": name, "description": self.purpose, "parameters": self.schema}


TOOLS = {
    SAY_TOOL: Tool(
        "Say the caller's next line to the agent. The result is the agent's turn.",
        "line",
        "The caller's words, and nothing else.",
    ),
    PASS_TOOL: Tool(
        "End the test as passed, once every step was played and every check held.",
        "summary",
        "What the agent did right, in a sentence or two.",
    ),
    FAIL_TOOL: Tool(
        "End the test as failed, as soon as a check does not hold.",
        "reason",
        "Which check failed, and what the agent did.",
    ),
}


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # None when what the model wrote is not a JSON object.
    arguments: Json | None


@dataclass(frozen=True)
class Answer:
    text: str
    calls: tuple[ToolCall, ...]
    tokens: Tokens
    is_cut_short: bool
    # The provider's words or code, when the model refused or a filter cut its answer.
    refusal: str = ""


class Dialogue(Protocol):
    """One conversation, on one SDK."""

    # The SDK's module, whose errors have the same names in both.
    sdk: Any

    def answer_calls(self, calls: Sequence[ToolCall], text: str) -> None: ...

    def add_text(self, text: str) -> None: ...

    def ask(self) -> Answer:
        """Send the conversation, and add the answer. ValueError if it is not a model's."""

    def close(self) -> None: ...


def parse_arguments(written: object) -> Json | None:
    try:
        arguments = json.loads(written) if isinstance(written, str) else written
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def client_options(sdk: Any, endpoint: Endpoint) -> Json:
    """No redirect takes a key elsewhere, and the proxy and certificates are the gateway's."""
    proxy = core.network.proxy_for(endpoint.url)
    http_client = sdk.DefaultHttpxClient(
        follow_redirects=False,
        trust_env=False,
        proxy=proxy.url if proxy else None,
        verify=core.network.context_for(endpoint.url) or False,
        event_hooks={"response": [_refuse_long_wait]},
    )
    return {
        "http_client": http_client,
        "timeout": sdk.Timeout(endpoint.timeout_s, connect=CONNECT_WITHIN_S),
        "max_retries": RETRIES,
    }


def _refuse_long_wait(response: Any) -> None:
    """An SDK sleeps for as long as Retry-After asks, even hours. Both obey `x-should-retry`."""
    try:
        is_short = float(response.headers.get("retry-after", 0)) <= LONGEST_RETRY_WAIT_S
    except ValueError:  # a date
        is_short = False
    if not is_short:
        response.headers["x-should-retry"] = "false"
