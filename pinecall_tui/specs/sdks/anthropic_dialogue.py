"""A judge's conversation in Anthropic's Messages format."""

from collections.abc import Sequence
from typing import Any

import anthropic
from pydantic import BaseModel, ConfigDict

from pinecall_tui.models.specs.spec import Tokens
from pinecall_tui.specs.dialogue import MAX_TOKENS, TOOLS, Answer, ToolCall, client_options
from pinecall_tui.specs.providers import Endpoint

_WHOLE = (None, "end_turn", "tool_use", "stop_sequence")


class _Block(BaseModel):
    # A thinking block is signed, so it goes back exactly as it came.
    model_config = ConfigDict(extra="allow")

    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None

    @property
    def is_blank(self) -> bool:
        return self.type == "text" and not self.text.strip()


class _Usage(BaseModel):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def tokens(self) -> Tokens:
        read = (self.input_tokens, self.cache_creation_input_tokens, self.cache_read_input_tokens)
        return Tokens(sum(filter(None, read)), self.output_tokens or 0)


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None


class AnthropicDialogue:
    sdk: Any = anthropic

    def __init__(self, endpoint: Endpoint, instructions: str) -> None:
        options = client_options(anthropic, endpoint)
        self._client = anthropic.Anthropic(api_key=endpoint.key, base_url=endpoint.url, **options)
        self._model = endpoint.model
        self._instructions = instructions
        self._messages: list[Any] = []

    def answer_calls(self, calls: Sequence[ToolCall], text: str) -> None:
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": text} for call in calls
        ]
        self._messages.append({"role": "user", "content": results})

    def add_text(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def ask(self) -> Answer:
        response = self._client.messages.with_raw_response.create(
            model=self._model,
            max_tokens=MAX_TOKENS,
            system=self._instructions,
            messages=self._messages,
            tools=[
                {"name": name, "description": tool.purpose, "input_schema": tool.schema}
                for name, tool in TOOLS.items()
            ],
        )
        message = _Message.model_validate_json(response.http_response.read())
        blocks = [block for block in message.content if not block.is_blank]
        text = "\n".join(block.text for block in blocks if block.type == "text")
        calls = tuple(
            ToolCall(block.id, block.name, block.input if isinstance(block.input, dict) else None)
            for block in blocks
            if block.type == "tool_use"
        )
        if text or calls:  # the service refuses an empty message, even one of its own
            content = [block.model_dump(exclude_unset=True) for block in blocks]
            self._messages.append({"role": "assistant", "content": content})
        refusal = "refusal" if message.stop_reason == "refusal" else ""
        tokens = (message.usage or _Usage()).tokens
        return Answer(text, calls, tokens, message.stop_reason not in _WHOLE, refusal)

    def close(self) -> None:
        self._client.close()
