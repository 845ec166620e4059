"""The scripted judge on loopback, in each provider's wire format and with its refusals."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pinecall_tui.core.text import Json
from pinecall_tui.demo.judge_script import Move, next_move

ROUTES = {
    "/anthropic/v1/messages": "anthropic",
    "/openai/v1/chat/completions": "openai",
    "/openai/v1/responses": "openai",
    "/deepseek/chat/completions": "deepseek",
    "/ollama/v1/chat/completions": "ollama",
}
KEYS = {name: f"scripted-{name}-key" for name in ("anthropic", "openai", "deepseek")}
THOUGHT = "Which step comes next?"
SIGNATURE = "signed-by-the-script"
_SIGNED = {"google": {"thought_signature": SIGNATURE}}


@dataclass(frozen=True)
class Request:
    provider: str
    # With names in lower case.
    headers: dict[str, str]
    body: Json
    is_responses: bool = False


class Refusal(Exception):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class JudgeServer(ThreadingHTTPServer):
    """Serves from the moment it is made until `close`."""

    request_queue_size = 64

    def __init__(self, *, keeps_requests: bool = False) -> None:
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.keeps_requests = keeps_requests
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def variables(self) -> dict[str, str]:
        """The environment in which every provider is this server."""
        return {
            "ANTHROPIC_BASE_URL": f"{self.url}/anthropic",
            "OPENAI_BASE_URL": f"{self.url}/openai/v1",
            "DEEPSEEK_BASE_URL": f"{self.url}/deepseek",
            "OLLAMA_HOST": f"{self.url}/ollama",
            **{f"{name.upper()}_API_KEY": key for name, key in KEYS.items()},
        }

    def answer(self, request: Request) -> Json:
        if self.keeps_requests:
            self.requests.append(request)
        _check_key(request)
        _check_model(request)
        if request.is_responses:
            return _respond(request)
        return _answer_messages(request) if request.provider == "anthropic" else _complete(request)

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Exchange(BaseHTTPRequestHandler):
    server: JudgeServer

    def do_POST(self) -> None:
        try:
            self._send(200, self.server.answer(self._read_request()))
        except Refusal as refusal:
            self._refuse(refusal)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            self._refuse(Refusal(f"the request has the wrong shape: {error!r}"))

    def _read_request(self) -> Request:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))))
        if self.path not in ROUTES:
            raise Refusal("no such route", 404)
        headers = {name.lower(): value for name, value in self.headers.items()}
        return Request(ROUTES[self.path], headers, body, self.path.endswith("/responses"))

    def _refuse(self, refusal: Refusal) -> None:
        kinds = {400: "invalid_request_error", 401: "authentication_error"}
        error = {"type": kinds.get(refusal.status, "api_error"), "message": str(refusal)}
        self._send(refusal.status, {"type": "error", "error": error})

    def _send(self, status: int, reply: Json) -> None:
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        if status >= 500:
            self.send_header("retry-after", "0")
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_: object, **__: object) -> None:
        """Nothing is printed: the app may own the terminal."""


def _require(condition: object, message: str, status: int = 400) -> None:
    if not condition:
        raise Refusal(message, status)


def _check_key(request: Request) -> None:
    key = request.headers.get("authorization", "").removeprefix("Bearer ")
    if request.provider == "anthropic":
        key = request.headers.get("x-api-key", key)  # its SDK has used both headers
        _require(request.headers.get("anthropic-version"), "anthropic-version is required")
    if request.provider in KEYS:
        _require(key == KEYS[request.provider], f"incorrect API key: {key}", 401)


def _check_model(request: Request) -> None:
    model = request.body["model"]
    _require(model != "overloaded", "overloaded", 529 if request.provider == "anthropic" else 503)
    _require(model != "unknown", f"model {model} not found", 404)
    lacks_tools = model == "no-tools" or (request.provider, model[:7]) == ("ollama", "gemma3:")
    _require(not (lacks_tools and request.body.get("tools")), f"{model} does not support tools")
    _require(
        request.body["input" if request.is_responses else "messages"],
        "at least one message is required",
    )


def _check_tool(name: str, schema: Json) -> None:
    _require(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII), "a tool's name is not valid")
    _require(schema.get("type") == "object", f"the schema of {name} must be of type object")
    _require(isinstance(schema.get("required", []), list), f"the schema of {name} is not valid")


def _count_tokens(value: object) -> int:
    return len(json.dumps(value)) // 4


def _blocks_of(content: str | list[Json] | None) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _texts_of(messages: list[Json], *roles: str) -> list[str]:
    contents = (
        _blocks_of(message.get("content")) for message in messages if message["role"] in roles
    )
    return [block["text"] for blocks in contents for block in blocks if block["type"] == "text"]


def _answer_messages(request: Request) -> Json:
    body, messages = request.body, request.body["messages"]
    _require(isinstance(body.get("max_tokens"), int), "max_tokens is required")
    for tool in body.get("tools", ()):
        _check_tool(tool["name"], tool["input_schema"])
    _check_messages(messages, thinks=body["model"] == "thinking")
    system = "".join(block["text"] for block in _blocks_of(body.get("system")))
    told = [
        block["content" if block["type"] == "tool_result" else "text"]
        for message in messages
        if message["role"] == "user"
        for block in _blocks_of(message["content"])
    ]
    move = next_move(body["model"], system, told)
    content: list[Json] = [{"type": "text", "text": move.text}] if move.text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{len(messages)}_{n}", "name": name, "input": given or {}}
        for n, (name, given) in enumerate(move.calls)
    ]
    if body["model"] == "thinking":
        content.insert(0, {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE})
    ending = "refusal" if move.is_filtered else "tool_use" if move.calls else "end_turn"
    return {
        "id": "msg_scripted",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": content,
        "stop_reason": "max_tokens" if move.is_cut_short else ending,
        "usage": {"input_tokens": _count_tokens(body), "output_tokens": _count_tokens(content)},
    }


def _check_messages(messages: list[Json], *, thinks: bool) -> None:
    asked: set[str] = set()
    for message in messages:
        blocks = _blocks_of(message["content"])
        _require(message["role"] in ("user", "assistant"), "a role is user or assistant")
        texts = [block["text"].strip() for block in blocks if block["type"] == "text"]
        _require(blocks and all(texts), "a message's content must not be empty")
        answered = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}
        _require(answered == asked, "each tool_use needs its tool_result in the next message")
        asked = {block["id"] for block in blocks if block["type"] == "tool_use"}
        if thinks and asked:
            _require(blocks[0].get("signature") == SIGNATURE, "the thinking block must come back")
    _require(not asked, "each tool_use needs its tool_result in the next message")


def _complete(request: Request) -> Json:
    body, messages = request.body, request.body["messages"]
    if request.provider == "openai" and re.match(r"o\d|gpt-[56]", body["model"]):
        _require("max_tokens" not in body, "this model takes max_completion_tokens")
    if re.match(r"gpt-(5\.6|6)", body["model"]) and body.get("tools"):
        is_off = body.get("reasoning_effort") == "none" and "astra" not in body["model"]
        _require(is_off, "function tools need /v1/responses, or a reasoning_effort of none")
    for tool in body.get("tools", ()):
        _require(tool["type"] == "function", "a tool's type must be function")
        _check_tool(tool["function"]["name"], tool["function"]["parameters"])
    _check_chat(messages, request.provider, body["model"])
    system = "".join(_texts_of(messages, "system", "developer"))
    move = next_move(body["model"], system, _texts_of(messages, "user", "tool"))
    message = _write_chat_message(move, request)
    ending = "length" if move.is_cut_short else "tool_calls" if move.calls else "stop"
    ending = "content_filter" if move.is_filtered else ending
    read, wrote = _count_tokens(body), _count_tokens(message)
    return {
        "id": "chatcmpl-scripted",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote},
    }


def _check_chat(messages: list[Json], provider: str, model: str) -> None:
    asked: set[str] = set()
    for message in messages:
        if message["role"] == "tool":
            _require(message["tool_call_id"] in asked, "a tool message must answer a tool call")
            asked.remove(message["tool_call_id"])
            continue
        _require(not asked, "each tool call needs a tool message after it")
        calls = message.get("tool_calls")
        _require(calls != [], "tool_calls must not be empty")
        _require(message.get("content") or calls, "a message's content must not be empty")
        asked = {call["id"] for call in calls or ()}
        if calls and provider == "deepseek":
            _require("reasoning_content" in message, "reasoning_content must be passed back")
        if calls and model.startswith("gemini"):
            _require(calls[0].get("extra_content") == _SIGNED, "a thought_signature is missing")
        if calls and provider == "ollama":
            for call in calls:
                json.loads(call["function"]["arguments"])
    _require(not asked, "each tool call needs a tool message after it")


def _write_chat_message(move: Move, request: Request) -> Json:
    message: Json = {"role": "assistant", "content": move.text or None}
    if request.provider == "deepseek":
        message["reasoning_content"] = THOUGHT
    elif request.body["model"] == "thinking":
        message["content"] = f"<think>\n{THOUGHT}\n</think>\n\n{move.text}"
    if move.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{len(request.body['messages'])}_{n}",
                "type": "function",
                "function": {"name": name, "arguments": _as_arguments(given)},
            }
            for n, (name, given) in enumerate(move.calls)
        ]
        if request.body["model"].startswith("gemini"):
            message["tool_calls"][0]["extra_content"] = _SIGNED
    return message


def _as_arguments(given: Json | None) -> str:
    return json.dumps(given) if given else '{"su'


def _respond(request: Request) -> Json:
    body, items = request.body, request.body["input"]
    for tool in body.get("tools", ()):
        _check_tool(tool["name"], tool["parameters"])
    asked, answered = (
        [item["call_id"] for item in items if item.get("type") == kind]
        for kind in ("function_call", "function_call_output")
    )
    _require(asked == answered, "each function call needs its output")
    thoughts = [item["encrypted_content"] for item in items if item.get("type") == "reasoning"]
    _require(thoughts or not asked, "a function call needs its reasoning item")
    told = [item.get("output") or item["content"] for item in items if _is_told(item)]
    move = next_move(body["model"], body["instructions"], told)
    output: list[Json] = [{"type": "reasoning", "summary": [], "encrypted_content": SIGNATURE}]
    if move.text:
        parts = [{"type": "output_text", "text": move.text, "annotations": []}]
        output.append({"type": "message", "role": "assistant", "content": parts})
    output += [
        {
            "type": "function_call",
            "call_id": f"call_{len(items)}_{n}",
            "name": name,
            "arguments": _as_arguments(given),
        }
        for n, (name, given) in enumerate(move.calls)
    ]
    cut = "content_filter" if move.is_filtered else "max_output_tokens" * move.is_cut_short
    return {
        "object": "response",
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": cut} if cut else None,
        "output": output,
        "usage": {"input_tokens": _count_tokens(body), "output_tokens": _count_tokens(output)},
    }


def _is_told(item: Json) -> bool:
    return item.get("role") == "user" or item.get("type") == "function_call_output"
