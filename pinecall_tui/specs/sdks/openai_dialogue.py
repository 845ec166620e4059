"""A judge's conversation in Chat Completions, which DeepSeek, Ollama and most others speak."""

from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, ConfigDict, Field

from pinecall_tui.core.text import Json, compact
from pinecall_tui.models.specs.spec import Tokens
from pinecall_tui.specs.dialogue import (
    MAX_TOKENS,
    TOOLS,
    Answer,
    ToolCall,
    client_options,
    parse_arguments,
)
from pinecall_tui.specs.providers import OPENAI, Endpoint

NEUTRAL_HEADERS = ("accept", "content-type", "user-agent")
_CUT_SHORT = ("length", "model_length", "insufficient_system_resource", "aborted", "error")
# A service refuses a tool call that comes back without its thoughts or their signature:
# DeepSeek's field, Gemini's and OpenRouter's.
_THOUGHT_FIELDS = {"reasoning_content", "extra_content", "reasoning_details"}


class _Function(BaseModel):
    name: str = ""
    arguments: Any = None


class _Call(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str | None = None
    function: _Function = _Function()


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class _Message(BaseModel):
    model_config = ConfigDict(extra="allow")

    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None

    @property
    def parts(self) -> list[_Part]:
        return self.content if isinstance(self.content, list) else [_Part(text=self.content)]

    @property
    def text(self) -> str:
        return "".join(part.text or "" for part in self.parts if part.type == "text")


class _Choice(BaseModel):
    # Gemini leaves it out when its filter takes the whole answer.
    message: _Message = _Message()
    finish_reason: str | None = None

    @property
    def refusal(self) -> str:
        words = [self.message.refusal, *(part.refusal for part in self.message.parts)]
        if (self.finish_reason or "").startswith("content_filter"):
            words.append(self.finish_reason)
        return next(filter(None, words), "")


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
        options = client_options(openai, endpoint)
        self._client = openai.OpenAI(api_key=key, base_url=endpoint.url, **options)
        self._messages: list[Any] = [{"role": "system", "content": instructions}]
        tools = [
            {"type": "function", "function": tool.as_function(name)} for name, tool in TOOLS.items()
        ]
        self._request: Json = {"model": endpoint.model, "tools": tools}
        if endpoint.must_not_think:
            self._request["reasoning_effort"] = "none"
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

    def answer_calls(self, calls: Sequence[ToolCall], text: str) -> None:
        self._messages += [
            {"role": "tool", "tool_call_id": call.id, "content": text} for call in calls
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
                parse_arguments(call.function.arguments),
            )
            for place, call in enumerate(choice.message.tool_calls or ())
        )
        text = choice.message.text
        if text.strip() or calls:
            self._messages.append(_as_history(choice.message, calls))
        tokens = Tokens(usage.prompt_tokens or 0, usage.completion_tokens or 0)
        return Answer(text, calls, tokens, choice.finish_reason in _CUT_SHORT, choice.refusal)

    def close(self) -> None:
        self._client.close()


def _as_history(message: _Message, calls: Sequence[ToolCall]) -> Json:
    """The model's turn as the next request must carry it."""
    turn: Json = {"role": "assistant", "content": message.text, **_thoughts_of(message)}
    if calls:
        turn["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                # Ollama parses the history's arguments, so broken ones cannot go back.
                "function": {"name": call.name, "arguments": compact(call.arguments or {})},
                **_thoughts_of(written),
            }
            for call, written in zip(calls, message.tool_calls or (), strict=True)
        ]
    return turn


def _thoughts_of(written: BaseModel) -> Json:
    return written.model_dump(include=_THOUGHT_FIELDS, exclude_none=True)
