"""A judge's conversation in OpenAI's Responses format, where its models can think and use tools."""

from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, ConfigDict

from pinecall_tui.models.specs.spec import Tokens
from pinecall_tui.specs.dialogue import (
    MAX_TOKENS,
    TOOLS,
    Answer,
    ToolCall,
    client_options,
    parse_arguments,
)
from pinecall_tui.specs.providers import Endpoint


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str
    text: str = ""
    refusal: str = ""


class _Item(BaseModel):
    # Reasoning is encrypted, so every item goes back exactly as it came.
    model_config = ConfigDict(extra="allow")

    type: str
    content: list[_Part] | None = None
    call_id: str = ""
    name: str = ""
    arguments: Any = None


class _Incomplete(BaseModel):
    reason: str | None = None


class _Usage(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Response(BaseModel):
    output: list[_Item]
    status: str = "completed"
    incomplete_details: _Incomplete | None = None
    usage: _Usage | None = None


class ResponsesDialogue:
    sdk: Any = openai

    def __init__(self, endpoint: Endpoint, instructions: str) -> None:
        options = client_options(openai, endpoint)
        self._client = openai.OpenAI(api_key=endpoint.key, base_url=endpoint.url, **options)
        self._model = endpoint.model
        self._instructions = instructions
        self._items: list[Any] = []

    def answer_calls(self, calls: Sequence[ToolCall], text: str) -> None:
        self._items += [
            {"type": "function_call_output", "call_id": call.id, "output": text} for call in calls
        ]

    def add_text(self, text: str) -> None:
        self._items.append({"role": "user", "content": text})

    def ask(self) -> Answer:
        raw = self._client.responses.with_raw_response.create(
            model=self._model,
            instructions=self._instructions,
            input=self._items,
            tools=[
                {"type": "function", "strict": False, **tool.as_function(name)}
                for name, tool in TOOLS.items()
            ],
            max_output_tokens=MAX_TOKENS,
            # OpenAI would otherwise keep the conversation.
            store=False,
            include=["reasoning.encrypted_content"] if _can_think(self._model) else [],
        )
        response = _Response.model_validate_json(raw.http_response.read())
        parts = [part for item in response.output for part in item.content or ()]
        text = "\n".join(part.text for part in parts if part.type == "output_text")
        refusal = next((part.refusal or "refusal" for part in parts if part.type == "refusal"), "")
        if (response.incomplete_details or _Incomplete()).reason == "content_filter":
            refusal = "content_filter"
        calls = tuple(
            ToolCall(item.call_id, item.name, parse_arguments(item.arguments))
            for item in response.output
            if item.type == "function_call"
        )
        if text or calls:  # the service refuses reasoning that nothing follows
            self._items += [item.model_dump(exclude_unset=True) for item in response.output]
        usage = response.usage or _Usage()
        tokens = Tokens(usage.input_tokens or 0, usage.output_tokens or 0)
        return Answer(text, calls, tokens, response.status != "completed", refusal)

    def close(self) -> None:
        self._client.close()


def _can_think(model: str) -> bool:
    """The others refuse to be asked for their reasoning."""
    return not model.removeprefix("ft:").startswith(("gpt-3", "gpt-4"))
