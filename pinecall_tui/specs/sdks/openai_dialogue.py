"""A judge's conversation in Chat Completions, which OpenAI, DeepSeek and Ollama all speak."""

import json
from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, Field

from pinecall_tui.core.text import Json, compact
from pinecall_tui.models.specs import Tokens
from pinecall_tui.specs.dialogue import MAX_TOKENS, TOOLS, Answer, ToolCall, client_options
from pinecall_tui.specs.providers import OPENAI, Endpoint

NEUTRAL_HEADERS = ("accept", "content-type", "user-agent")


class _Function(BaseModel):
    name: str = ""
    arguments: Any = None


class _Call(BaseModel):
    id: str | None = None
    function: _Function = _Function()


class _Message(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAIDialogue:
    sdk: Any = openai

    def __init__(self, endpoint: Endpoint, instructions: str) -> None:
        # Given no key, the SDK would read OPENAI_API_KEY. A local Ollama takes any.
        key = endpoint.key or "none"
        options = client_options(openai, endpoint.url)
        self._client = openai.OpenAI(api_key=key, base_url=endpoint.url, **options)
        self._messages: list[Any] = [{"role": "system", "content": instructions}]
        self._request: Json = {"model": endpoint.model, "tools": _describe_tools()}
        if endpoint.provider == OPENAI:
            # Its reasoning models refuse `max_tokens`, the only limit that the others read.
            self._request["max_completion_tokens"] = MAX_TOKENS
        else:
            self._request |= {"max_tokens": MAX_TOKENS, "extra_headers": self._own_headers(key)}

    def _own_headers(self, key: str) -> Json:
        """Without what the SDK takes from OPENAI_* variables, which is for OpenAI alone."""
        names = self._client.default_headers
        omitted = {name: openai.Omit() for name in names if name.lower() not in NEUTRAL_HEADERS}
        return {**omitted, "Authorization": f"Bearer {key}"}

    def refuse_calls(self, calls: Sequence[ToolCall], why: str) -> None:
        self._messages += [
            {"role": "tool", "tool_call_id": call.id, "content": why} for call in calls
        ]

    def add_text(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def ask(self) -> Answer:
        completions = self._client.chat.completions.with_raw_response
        response = completions.create(messages=self._messages, **self._request)
        completion = _Completion.model_validate_json(response.http_response.read())
        choice, usage = completion.choices[0], completion.usage or _Usage()
        calls = tuple(
            ToolCall(
                call.id or f"call_{len(self._messages)}_{place}",
                call.function.name,
                _parse_arguments(call.function.arguments),
            )
            for place, call in enumerate(choice.message.tool_calls or ())
        )
        text = choice.message.content or ""
        if text.strip() or calls:
            self._messages.append(_as_history(choice.message, calls))
        tokens = Tokens(usage.prompt_tokens or 0, usage.completion_tokens or 0)
        return Answer(text, calls, tokens, choice.finish_reason == "length")

    def close(self) -> None:
        self._client.close()


def _describe_tools() -> list[Json]:
    functions = (
        {"name": name, "description": tool.purpose, "parameters": tool.schema}
        for name, tool in TOOLS.items()
    )
    return [{"type": "function", "function": function} for function in functions]


def _parse_arguments(written: object) -> Json | None:
    try:
        arguments = json.loads(written) if isinstance(written, str) else written
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _as_history(message: _Message, calls: Sequence[ToolCall]) -> Json:
    """The model's turn as the next request must carry it."""
    turn: Json = {"role": "assistant", "content": message.content or ""}
    if message.reasoning_content is not None:  # DeepSeek refuses a tool call without its thoughts
        turn["reasoning_content"] = message.reasoning_content
    if calls:
        turn["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                # Ollama parses the history's arguments, so broken ones cannot go back.
                "function": {"name": call.name, "arguments": compact(call.arguments or {})},
            }
            for call in calls
        ]
    return turn
